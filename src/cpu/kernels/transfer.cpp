// Lanes are neighbouring elements of a row. A row's last vector overlaps the one before it, so only
// rows shorter than a vector, and those that end in zeros, take the slower edge loops.
#include "cpu/kernels/transfer.hpp"

#include "cpu/kernels/elements.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// The side of the squares that are transposed: the smallest usual block, if floats fit.
constexpr int side = vector_bytes >= 32 ? 8 : 4;

POOL_INLINE int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

// Where the vector for `position` starts so as to end within `length`, if one fits at all.
template <int Lanes>
POOL_INLINE int64_t pulled_back(int64_t position, int64_t length) {
  return length < Lanes ? position : smaller(position, length - Lanes);
}

template <class From, class To, int Lanes>
struct Mover {
  using FromTag = hn::CappedTag<Lane<From>, Lanes>;
  using ToTag = hn::CappedTag<Lane<To>, Lanes>;

  POOL_INLINE explicit Mover(const Transfer& transfer, int64_t destination_rows)
      : source(static_cast<const Lane<From>*>(transfer.source)),
        destination(static_cast<Lane<To>*>(transfer.destination)),
        readable((static_cast<const char*>(transfer.source_end) -
                  static_cast<const char*>(transfer.source)) /
                 int64_t{sizeof(From)}),
        writable(transfer.destination_stride == transfer.width ? destination_rows * transfer.width
                                                               : 0) {}

  POOL_INLINE static hn::Vec<ToTag> convert(hn::Vec<FromTag> vector) {
    if constexpr (std::is_same_v<From, To>) {
      return vector;
    } else {
      const hn::CappedTag<float, Lanes> floats;
      return narrow<To>(floats, widen<From>(floats, vector));
    }
  }

  POOL_INLINE hn::Vec<FromTag> load(int64_t at) const { return hn::LoadU(FromTag(), source + at); }
  POOL_INLINE void store(hn::Vec<ToTag> vector, int64_t at) const {
    hn::StoreU(vector, ToTag(), destination + at);
  }

  // Lanes from `count` on are junk.
  POOL_INLINE hn::Vec<FromTag> load_edge(int64_t at, int64_t count) const {
    return at + Lanes <= readable ? load(at)
                                  : load_first(FromTag(), source + at, smaller(count, Lanes));
  }
  // Lanes from `count` on may spill into the rows that follow, so those must be stored later.
  POOL_INLINE void store_edge(hn::Vec<ToTag> vector, int64_t at, int64_t count) const {
    if (count >= Lanes || at + Lanes <= writable) return store(vector, at);
    store_first(vector, ToTag(), destination + at, count);
  }

  const Lane<From>* source;
  Lane<To>* destination;
  int64_t readable;
  int64_t writable;
};

template <class From, class To, int Lanes>
POOL_INLINE void copy_whole_vectors(const Transfer transfer) {
  const Mover<From, To, Lanes> mover(transfer, transfer.rows);
  const int64_t last = transfer.columns - Lanes;
  const auto move = [&](int64_t row, int64_t column) POOL_INLINE_LAMBDA {
    mover.store(mover.convert(mover.load(row * transfer.source_stride + column)),
                row * transfer.destination_stride + column);
  };
  if (last == 0) {
#pragma GCC unroll 4
    for (int64_t row = 0; row < transfer.rows; ++row) move(row, 0);
    return;
  }
  for (int64_t row = 0; row < transfer.rows; ++row) {
    for (int64_t column = 0; column < last; column += Lanes) move(row, column);
    move(row, last);
  }
}

template <class From, class To>
POOL_INLINE void copy_edges(const Transfer transfer) {
  const Mover<From, To, side> mover(transfer, transfer.rows);
  const typename Mover<From, To, side>::FromTag tag;
  for (int64_t step = 0; step < transfer.width; step += side) {
    const int64_t column = pulled_back<side>(step, transfer.width);
    const int64_t real = smaller(transfer.columns - column, side);
    const auto is_real = hn::FirstN(tag, real > 0 ? real : 0);
    for (int64_t row = 0; row < transfer.rows; ++row) {
      auto vector = hn::Zero(tag);
      if (real > 0) {
        vector = hn::IfThenElseZero(is_real,
                                    mover.load_edge(row * transfer.source_stride + column, real));
      }
      mover.store_edge(mover.convert(vector), row * transfer.destination_stride + column,
                       transfer.width);
    }
  }
}

template <class From, class To>
void copy(const Transfer& transfer) {
  constexpr int full = vector_bytes / (sizeof(From) > sizeof(To) ? sizeof(From) : sizeof(To));
  if (transfer.columns != transfer.width || transfer.columns < side) {
    return copy_edges<From, To>(transfer);
  }
  if constexpr (full > 2 * side) {
    if (transfer.columns >= full) return copy_whole_vectors<From, To, full>(transfer);
  }
  if constexpr (full > side) {
    if (transfer.columns >= 2 * side) return copy_whole_vectors<From, To, 2 * side>(transfer);
  }
  copy_whole_vectors<From, To, side>(transfer);
}

// Interleaving the first half of the rows with the second, log2(Count) times, transposes them.
template <int Count, class D>
POOL_INLINE void transpose_within_blocks(D d, hn::Vec<D>* rows) {
#pragma GCC unroll 3
  for (int round = 0; round < __builtin_ctz(Count); ++round) {
    hn::Vec<D> mixed[Count];
#pragma GCC unroll 4
    for (int row = 0; row < Count / 2; ++row) {
      mixed[2 * row] = hn::InterleaveLower(d, rows[row], rows[row + Count / 2]);
      mixed[2 * row + 1] = hn::InterleaveUpper(d, rows[row], rows[row + Count / 2]);
    }
#pragma GCC unroll 8
    for (int row = 0; row < Count; ++row) rows[row] = mixed[row];
  }
}

template <class D>
POOL_INLINE void transpose_square(D d, hn::Vec<D>* rows) {
  if constexpr (sizeof(hn::TFromD<D>) * side <= 16) {
    transpose_within_blocks<side>(d, rows);
  } else {
    // Interleaving stays within 128-bit blocks, so the off-diagonal quarters are swapped first.
#pragma GCC unroll 4
    for (int row = 0; row < side / 2; ++row) {
      const auto top = rows[row];
      rows[row] = hn::ConcatLowerLower(d, rows[row + side / 2], top);
      rows[row + side / 2] = hn::ConcatUpperUpper(d, rows[row + side / 2], top);
    }
    transpose_within_blocks<side / 2>(d, rows);
    transpose_within_blocks<side / 2>(d, rows + side / 2);
  }
}

// The shuffles are done in the narrower type.
template <class From, class To, class Load, class Store>
POOL_INLINE void move_square(const Load& load, const Store& store) {
  using Square = Mover<From, To, side>;
  constexpr bool converts_first = sizeof(To) < sizeof(From);
  using Tag = std::conditional_t<converts_first, typename Square::ToTag, typename Square::FromTag>;
  hn::Vec<Tag> rows[side];
#pragma GCC unroll 8
  for (int row = 0; row < side; ++row) {
    if constexpr (converts_first) {
      rows[row] = Square::convert(load(row));
    } else {
      rows[row] = load(row);
    }
  }
  transpose_square(Tag(), rows);
#pragma GCC unroll 8
  for (int row = 0; row < side; ++row) {
    if constexpr (converts_first) {
      store(row, rows[row]);
    } else {
      store(row, Square::convert(rows[row]));
    }
  }
}

// Calls visit(row, column) for each square, in pairs so that cache lines are used up at once.
template <class Visit>
POOL_INLINE void for_each_square(const Transfer& transfer, const Visit& visit) {
  for (int64_t stripe = 0; stripe < transfer.columns; stripe += 2 * side) {
    const int64_t end = smaller(stripe + 2 * side, transfer.columns);
    for (int64_t row = 0; row < transfer.width; row += side) {
      for (int64_t column = stripe; column < end; column += side) {
        visit(pulled_back<side>(row, transfer.width), pulled_back<side>(column, transfer.columns));
      }
    }
  }
}

template <class From, class To>
void transpose(const Transfer& original) {
  const Transfer transfer = original;  // a copy that the stores cannot alias
  const Mover<From, To, side> mover(transfer, transfer.columns);
  for_each_square(transfer, [&](int64_t row, int64_t column) POOL_INLINE_LAMBDA {
    const auto from = [&](int step) POOL_INLINE_LAMBDA {
      return (row + step) * transfer.source_stride + column;
    };
    const auto to = [&](int step) POOL_INLINE_LAMBDA {
      return (column + step) * transfer.destination_stride + row;
    };
    if (row + side <= transfer.rows && side <= transfer.columns) {
      return move_square<From, To>(
          [&](int step) POOL_INLINE_LAMBDA { return mover.load(from(step)); },
          [&](int step, auto vector) POOL_INLINE_LAMBDA { mover.store(vector, to(step)); });
    }
    move_square<From, To>(
        [&](int step) POOL_INLINE_LAMBDA {
          if (row + step < transfer.rows) return mover.load_edge(from(step), transfer.columns);
          return hn::Zero(typename Mover<From, To, side>::FromTag());
        },
        [&](int step, auto vector) POOL_INLINE_LAMBDA {
          if (step < transfer.columns) mover.store_edge(vector, to(step), transfer.width);
        });
  });
}

template <class From, class To>
TransferFunction function_for(bool transposes) {
  return transposes ? transpose<From, To> : copy<From, To>;
}

TransferFunction find(DataType from, DataType to, bool transposes) {
  if (from != to && from != DataType::f32 && to != DataType::f32) return nullptr;
  return visit_type(from == DataType::f32 ? to : from, [&]<class T>(T) -> TransferFunction {
    if constexpr (sizeof(T) > sizeof(float)) {
      return nullptr;
    } else {
      using Bits =
          std::conditional_t<sizeof(T) == sizeof(float), float, hwy::UnsignedFromSize<sizeof(T)>>;
      if (from == to) return function_for<Bits, Bits>(transposes);
      return from == DataType::f32 ? function_for<float, T>(transposes)
                                   : function_for<T, float>(transposes);
    }
  });
}

void rescale(const Rescaling& rescaling, float* values, int64_t count) {
  const FullTag<float> d;
  const auto source_zero_point = hn::Set(d, rescaling.source_zero_point);
  const auto source_scale = hn::Set(d, rescaling.source_scale);
  const auto destination_scale = hn::Set(d, rescaling.destination_scale);
  const auto destination_zero_point = hn::Set(d, rescaling.destination_zero_point);
  const bool divides = rescaling.destination_scale != 1;
  const auto apply = [&](auto vector) POOL_INLINE_LAMBDA {
    vector = hn::Mul(hn::Sub(vector, source_zero_point), source_scale);
    return hn::Add(divides ? hn::Div(vector, destination_scale) : vector, destination_zero_point);
  };
  constexpr int lanes = lanes_of<FullTag<float>>;
  for (; count >= lanes; count -= lanes, values += lanes) {
    hn::StoreU(apply(hn::LoadU(d, values)), d, values);
  }
  store_first(apply(load_first(d, values, count)), d, values, count);
}

}  // namespace

extern constinit const TransferKernels transfer_table = {POOL_KERNEL_NAME(reorder), find, rescale};

POOL_END_VECTOR_CODE
