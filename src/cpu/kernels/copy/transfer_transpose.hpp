// Transfers that transpose, in the largest squares that fit. The last square of a row or column
// overlaps the one before it. Loops take the transfer by value, so that stores cannot alias it.
#pragma once

#include "cpu/kernels/copy/transfer_copy.hpp"
#include "cpu/kernels/simd/transpose.hpp"

POOL_BEGIN_VECTOR_CODE

// The shuffles are done in the narrower type.
template <class From, class To, int Side, class Load, class Store>
POOL_INLINE void move_square(const Load& load, const Store& store) {
  using Square = Mover<From, To, Side>;
  constexpr bool converts_first = sizeof(To) < sizeof(From);
  using Tag = std::conditional_t<converts_first, typename Square::ToTag, typename Square::FromTag>;
  hn::Vec<Tag> rows[Side];
#pragma GCC unroll 16
  for (int row = 0; row < Side; ++row) {
    if constexpr (converts_first) {
      rows[row] = Square::convert(load(row));
    } else {
      rows[row] = load(row);
    }
  }
  transpose_square(Tag(), rows);
#pragma GCC unroll 16
  for (int row = 0; row < Side; ++row) {
    if constexpr (converts_first) {
      store(row, rows[row]);
    } else {
      store(row, Square::convert(rows[row]));
    }
  }
}

// Row `step` of a square, asked for in order. Four rows share each advance of the address.
template <class T>
POOL_INLINE T* square_row(T*& at, int64_t stride, int step) {
  return (step % 4 == 3 ? next_row(at, 4 * stride) : at) + step % 4 * stride;
}

// For at least `Side` rows and columns; writes no zeros. The inner loop goes across the shorter
// side, so that its cache lines are used up at once, unless that is a single square.
template <class From, class To, int Side>
[[gnu::noinline]] void transpose_squares(const Transfer transfer) {
  using Square = Mover<From, To, Side>;
  const Square mover(transfer);
  const int64_t shorter = smaller(transfer.rows, transfer.columns);
  const bool inner_goes_down = (transfer.rows == shorter) == (shorter > Side);
  const int64_t inner_last = (inner_goes_down ? transfer.rows : transfer.columns) - Side;
  const int64_t outer_last = (inner_goes_down ? transfer.columns : transfer.rows) - Side;
  const int64_t from_step = inner_goes_down ? transfer.source_stride : 1;
  const int64_t to_step = inner_goes_down ? 1 : transfer.destination_stride;
  for (int64_t outer = 0; outer < outer_last + Side; outer += Side) {
    const int64_t line = smaller(outer, outer_last);
    const Lane<From>* const from_line =
        mover.source + line * (inner_goes_down ? 1 : transfer.source_stride);
    Lane<To>* const to_line =
        mover.destination + line * (inner_goes_down ? transfer.destination_stride : 1);
    for (int64_t inner = 0; inner < inner_last + Side; inner += Side) {
      const Lane<From>* from = from_line + smaller(inner, inner_last) * from_step;
      Lane<To>* to = to_line + smaller(inner, inner_last) * to_step;
      move_square<From, To, Side>(
          [&](int step) POOL_INLINE_LAMBDA {
            return hn::LoadU(typename Square::FromTag(),
                             square_row(from, transfer.source_stride, step));
          },
          [&](int step, auto vector) POOL_INLINE_LAMBDA {
            hn::StoreU(vector, typename Square::ToTag(),
                       square_row(to, transfer.destination_stride, step));
          });
    }
  }
}

// Many long rows that are written in parts of lines would evict each other, so go a few at a time.
template <class From, class To, int Side>
POOL_INLINE void transpose_stripes(const Transfer& transfer) {
  constexpr int stripe_columns = 16;
  if (Side * sizeof(To) >= 64 || transfer.columns >= transfer.rows ||
      transfer.columns < 2 * stripe_columns) {
    return transpose_squares<From, To, Side>(transfer);
  }
  Transfer stripe = transfer;
  stripe.columns = stripe_columns;
  for (int64_t step = 0; step < transfer.columns; step += stripe_columns) {
    const int64_t column = pulled_back<stripe_columns>(step, transfer.columns);
    stripe.source = static_cast<const From*>(transfer.source) + column;
    stripe.destination =
        static_cast<To*>(transfer.destination) + column * transfer.destination_stride;
    transpose_squares<From, To, Side>(stripe);
  }
}

// Makes the destination's columns from `first` on, zeros included. Both `columns` and `width` are
// at least `Side`.
template <class From, class To, int Side>
[[gnu::noinline]] void transpose_padded(const Transfer transfer, int64_t first) {
  using Square = Mover<From, To, Side>;
  const Square mover(transfer);
  for (int64_t outer = 0; outer < transfer.columns; outer += Side) {
    const int64_t column = smaller(outer, transfer.columns - Side);
    for (int64_t inner = first; inner < transfer.width; inner += Side) {
      const int64_t row = smaller(inner, transfer.width - Side);
      Lane<To>* to = mover.destination + column * transfer.destination_stride + row;
      const auto store = [&](int step, auto vector) POOL_INLINE_LAMBDA {
        // With AVX2, on Zen 3, the prefetches cost more than they save.
        if (vector_bytes != 32 && step % 2 == 0) Square::prefetch_after(to);
        hn::StoreU(vector, typename Square::ToTag(), next_row(to, transfer.destination_stride));
      };
      const int64_t real = transfer.rows - row;
      if (real <= 0) {
#pragma GCC unroll 8
        for (int step = 0; step < Side; ++step) store(step, hn::Zero(typename Square::ToTag()));
        continue;
      }
      const Lane<From>* from = mover.source + row * transfer.source_stride + column;
      const auto load = [&](int step) POOL_INLINE_LAMBDA {
        const typename Square::FromTag tag;
        return step < real ? hn::LoadU(tag, next_row(from, transfer.source_stride)) : hn::Zero(tag);
      };
      move_square<From, To, Side>(load, store);
    }
  }
}

// For any sizes.
template <class From, class To, int Side>
[[gnu::noinline]] void transpose_edges(const Transfer transfer) {
  using Square = Mover<From, To, Side>;
  const Square mover(transfer, transfer.columns);
  const int64_t real_columns = smaller(transfer.columns, Side);
  for (int64_t outer = 0; outer < transfer.columns; outer += Side) {
    const int64_t column = pulled_back<Side>(outer, transfer.columns);
    for (int64_t inner = 0; inner < transfer.width; inner += Side) {
      const int64_t row = pulled_back<Side>(inner, transfer.width);
      const auto load = [&](int step) POOL_INLINE_LAMBDA {
        if (row + step >= transfer.rows) return hn::Zero(typename Square::FromTag());
        return mover.load_edge((row + step) * transfer.source_stride + column, real_columns);
      };
      const auto store = [&](int step, auto vector) POOL_INLINE_LAMBDA {
        if (step >= real_columns) return;
        mover.store_edge(vector, (column + step) * transfer.destination_stride + row,
                         transfer.width);
      };
      move_square<From, To, Side>(load, store);
    }
  }
}

// Longer vectors of bytes would leave more short rows to the squares, and gain little.
template <class From, class To>
inline constexpr int weave_lanes = fitting_lanes<From, To, 32>;

// For a destination whose rows are `Count` elements long and apart.
template <class From, class To, int Count>
[[gnu::noinline]] void interleave(const Transfer transfer) {
  constexpr int lanes = weave_lanes<From, To>;
  const Mover<From, To, lanes> mover(transfer);
  const typename Mover<From, To, lanes>::ToTag tag;
  for (int64_t step = 0; step < transfer.columns; step += lanes) {
    const int64_t column = smaller(step, transfer.columns - lanes);
    const auto row = [&](int number) POOL_INLINE_LAMBDA {
      if (number >= transfer.rows) return hn::Zero(tag);
      return mover.convert(mover.load(number * transfer.source_stride + column));
    };
    Lane<To>* const to = mover.destination + column * Count;
    if constexpr (Count == 2) hn::StoreInterleaved2(row(0), row(1), tag, to);
    if constexpr (Count == 3) hn::StoreInterleaved3(row(0), row(1), row(2), tag, to);
    if constexpr (Count == 4) hn::StoreInterleaved4(row(0), row(1), row(2), row(3), tag, to);
  }
}

// For a source whose rows are `Count` elements apart; writes no zeros.
template <class From, class To, int Count>
[[gnu::noinline]] void deinterleave(const Transfer transfer) {
  constexpr int lanes = weave_lanes<From, To>;
  const Mover<From, To, lanes> mover(transfer);
  const typename Mover<From, To, lanes>::FromTag tag;
  for (int64_t step = 0; step < transfer.rows; step += lanes) {
    const int64_t row = smaller(step, transfer.rows - lanes);
    const Lane<From>* const from = mover.source + row * Count;
    hn::Vec<decltype(tag)> parts[Count];
    if constexpr (Count == 2) hn::LoadInterleaved2(tag, from, parts[0], parts[1]);
    if constexpr (Count == 3) hn::LoadInterleaved3(tag, from, parts[0], parts[1], parts[2]);
    if constexpr (Count == 4)
      hn::LoadInterleaved4(tag, from, parts[0], parts[1], parts[2], parts[3]);
#pragma GCC unroll 4
    for (int column = 0; column < Count; ++column) {
      if (column >= transfer.columns) break;
      mover.store(mover.convert(parts[column]), column * transfer.destination_stride + row);
    }
  }
}

// Takes the matrices with up to four rows or columns that are packed on their narrow side.
template <class From, class To>
POOL_INLINE bool try_weave(const Transfer& transfer) {
  constexpr int lanes = weave_lanes<From, To>;
  if (transfer.destination_stride == transfer.width && transfer.columns >= lanes) {
    switch (transfer.width) {
      case 2: interleave<From, To, 2>(transfer); return true;
      case 3: interleave<From, To, 3>(transfer); return true;
      case 4: interleave<From, To, 4>(transfer); return true;
      default: break;
    }
  }
  if (transfer.rows == transfer.width && transfer.rows >= lanes &&
      transfer.columns <= transfer.source_stride &&
      transfer.rows * transfer.source_stride <= Mover<From, To, lanes>(transfer).readable) {
    switch (transfer.source_stride) {
      case 2: deinterleave<From, To, 2>(transfer); return true;
      case 3: deinterleave<From, To, 3>(transfer); return true;
      case 4: deinterleave<From, To, 4>(transfer); return true;
      default: break;
    }
  }
  return false;
}

template <class From, class To>
void transpose(const Transfer& transfer) {
  const bool is_row = transfer.rows == 1 && transfer.width == 1 && transfer.destination_stride == 1;
  if (is_row || (transfer.columns == 1 && transfer.source_stride == 1)) {
    const int64_t count = transfer.rows * transfer.columns;
    const int64_t width = is_row ? count : transfer.width;
    return copy<From, To>({transfer.source, transfer.source_end, count, transfer.destination, width,
                           1, count, width});
  }
  if (try_weave<From, To>(transfer)) return;
  // A square of more than 16 rows would not stay in registers.
  constexpr int large = fitting_lanes<From, To, 16>;
  constexpr int small = fitting_lanes<From, To, small_block>;
  const int64_t shorter = smaller(transfer.rows, transfer.columns);
  if (smaller(transfer.width, transfer.columns) < small) {
    if constexpr (small > shortest_step) {
      // Squares that fit need no partial loads and stores.
      if (shorter >= shortest_step && transfer.width == transfer.rows) {
        return transpose_squares<From, To, shortest_step>(transfer);
      }
    }
    return transpose_edges<From, To, small>(transfer);
  }
  // In a block that is not full, a second pass for the zeros would visit every cache line again.
  const bool is_partial_block = transfer.rows < transfer.width && transfer.width <= 2 * small_block;
  if (shorter < small || is_partial_block) return transpose_padded<From, To, small>(transfer, 0);
  if (shorter < large) {
    transpose_squares<From, To, small>(transfer);
  } else {
    transpose_stripes<From, To, large>(transfer);
  }
  if (transfer.width > transfer.rows) transpose_padded<From, To, small>(transfer, transfer.rows);
}

POOL_END_VECTOR_CODE
