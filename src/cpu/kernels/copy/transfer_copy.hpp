// Transfers that keep the rows. Lanes are neighbouring elements of a row. A row's last vector
// overlaps the one before it, so only rows shorter than a vector, and those that end in zeros, take
// the slower edge loop. Loops take the transfer by value, so that their stores cannot alias it.
#pragma once

#include "cpu/kernels/copy/transfer_mover.hpp"
#include "cpu/kernels/simd/packing.hpp"

POOL_BEGIN_VECTOR_CODE

// These, and f32 with itself, get the loops that are only faster than another.
template <class T>
inline constexpr bool is_usual = std::is_enum_v<T> ? sizeof(T) == 2 && isa != Isa::sse42
                                                   : sizeof(T) == 1;
template <class From, class To>
inline constexpr bool is_usual_pair = std::is_same_v<From, To> ? sizeof(To) <= 4
                                                               : is_usual<From> || is_usual<To>;

// Elements `first` onwards of a sequence of runs of `Run`, each of which starts at
// `run_at(number)`.
template <int Run, class D, class RunAt>
POOL_INLINE hn::Vec<D> load_runs(D d, const RunAt& run_at, int first) {
  if constexpr (lanes_of<D> <= Run) {
    return hn::LoadU(d, run_at(first / Run) + first % Run);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_runs<Run>(half, run_at, first + lanes_of<D> / 2),
                       load_runs<Run>(half, run_at, first));
  }
}

// Joins `Count` runs. Few wide stores in ascending order are faster than many narrow ones.
template <class From, class To, int Run, int Count, class RunAt>
POOL_INLINE void join_runs(const RunAt& run_at, Lane<To>* to) {
  constexpr int packed_lanes = vector_bytes / sizeof(To);
  if constexpr (sizeof(To) < sizeof(From) && can_pack<To> && Count * Run >= packed_lanes) {
    constexpr int part_count = sizeof(From) / sizeof(To);
#pragma GCC unroll 4
    for (int at = 0; at < Count * Run; at += packed_lanes) {
      FullFloats parts[part_count];
#pragma GCC unroll 4
      for (int part = 0; part < part_count; ++part) {
        parts[part] =
            load_runs<Run>(FullTag<float>(), run_at, at + part * packed_lanes / part_count);
      }
      hn::StoreU(pack<To>(parts), FullTag<Lane<To>>(), to + at);
    }
  } else {
    constexpr int lanes = fitting_lanes<From, To, std::min(Count, 2) * Run>;
    using Step = Mover<From, To, lanes>;
#pragma GCC unroll 16
    for (int at = 0; at < Count * Run; at += lanes) {
      hn::StoreU(Step::convert(load_runs<Run>(typename Step::FromTag(), run_at, at)),
                 typename Step::ToTag(), to + at);
    }
  }
}

template <class From, class To, int Length>
POOL_INLINE void move_run(const Lane<From>* from, Lane<To>* to) {
  join_runs<From, To, Length, 1>([&](int) POOL_INLINE_LAMBDA { return from; }, to);
}

// Moves `Rows` rows of `Depth` layers at a time, which must be neighbours in the destination.
// Returns the row at which fewer are left.
template <class From, class To, int Run, int Rows, int Depth>
POOL_INLINE int64_t sweep(const Transfer& transfer, const Layers& layers, int64_t layer,
                          int64_t row, int64_t end) {
  const auto* from = static_cast<const Lane<From>*>(transfer.source) +
                     row * transfer.source_stride + layer * layers.source_stride;
  auto* to = static_cast<Lane<To>*>(transfer.destination) + row * transfer.destination_stride +
             layer * layers.destination_stride;
  for (; row + Rows <= end; row += Rows) {
    const auto* const first = next_row(from, Rows * transfer.source_stride);
    const auto run_at = [&](int number) POOL_INLINE_LAMBDA {
      return first + number / Depth * transfer.source_stride +
             number % Depth * layers.source_stride;
    };
    join_runs<From, To, Run, Rows * Depth>(run_at,
                                           next_row(to, Rows * transfer.destination_stride));
  }
  return row;
}

// For rows of `Run` elements.
template <class From, class To, int Run>
[[gnu::noinline]] void copy_blocks(const Transfer transfer, const Layers layers) {
  constexpr int batch =
      std::max<int>(4, sizeof(To) < sizeof(From) ? vector_bytes / sizeof(To) / Run : 0);
  const bool layers_adjoin = is_usual_pair<From, To> && layers.destination_stride == Run;
  // Sweeps that share cache lines go in bands that fit the first cache.
  const int64_t band_rows =
      layers.count <= (layers_adjoin ? 2 : 1) ? transfer.rows : 256 / smaller(layers.count, 4);
  for (int64_t begin = 0; begin < transfer.rows; begin += band_rows) {
    const int64_t end = smaller(begin + band_rows, transfer.rows);
    int64_t layer = 0;
    for (; layers_adjoin && layer + batch <= layers.count; layer += batch) {
      sweep<From, To, Run, 1, batch>(transfer, layers, layer, begin, end);
    }
    for (; layers_adjoin && layer + 2 <= layers.count; layer += 2) {
      int64_t row = begin;
      if (transfer.destination_stride == 2 * Run) {
        row = sweep<From, To, Run, batch / 2, 2>(transfer, layers, layer, row, end);
      }
      sweep<From, To, Run, 1, 2>(transfer, layers, layer, row, end);
    }
    for (; layer < layers.count; ++layer) {
      int64_t row = begin;
      if (is_usual_pair<From, To> && transfer.destination_stride == Run) {
        row = sweep<From, To, Run, batch, 1>(transfer, layers, layer, row, end);
      }
      sweep<From, To, Run, 1, 1>(transfer, layers, layer, row, end);
    }
  }
}

inline constexpr int shortest_step = 4;

// For rows of at least `shortest_step` elements, in the longest steps up to `Step` that fit.
template <class From, class To, int Step>
POOL_INLINE void copy_long_rows(const Transfer transfer) {
  if constexpr (Step > shortest_step) {
    if (transfer.columns < Step) return copy_long_rows<From, To, Step / 2>(transfer);
  }
  const int64_t last = transfer.columns - Step;
  if (Step == shortest_step && last == 0) {
    sweep<From, To, shortest_step, 1, 1>(transfer, {}, 0, 0, transfer.rows);
    return;
  }
  for (int64_t row = 0; row < transfer.rows; ++row) {
    const auto* from =
        static_cast<const Lane<From>*>(transfer.source) + row * transfer.source_stride;
    auto* to = static_cast<Lane<To>*>(transfer.destination) + row * transfer.destination_stride;
    for (int64_t column = 0; column < last; column += Step) {
      move_run<From, To, Step>(from + column, to + column);
    }
    move_run<From, To, Step>(from + last, to + last);
  }
}

// Makes `Lanes` columns of every row, and if asked as many zeros after them.
template <class From, class To, int Lanes, bool AddsZeros = false>
POOL_INLINE void copy_edge(const Transfer transfer, int64_t column) {
  using Edge = Mover<From, To, Lanes>;
  const Edge mover(transfer, transfer.rows);
  const int64_t real = smaller(transfer.columns - column, Lanes);
  const auto zeros = hn::Zero(typename Edge::ToTag());
  // Not a mask, which would make the loads masked ones: those were half as fast from memory.
  const typename Edge::FromTag tag;
  const auto real_bits = hn::VecFromMask(tag, hn::FirstN(tag, real > 0 ? real : 0));
  const auto from = [&](int64_t row)
                        POOL_INLINE_LAMBDA { return row * transfer.source_stride + column; };
  const auto to = [&](int64_t row)
                      POOL_INLINE_LAMBDA { return row * transfer.destination_stride + column; };
  if (real <= 0) {
    for (int64_t row = 0; row < transfer.rows; ++row)
      mover.store_edge(zeros, to(row), transfer.width);
    return;
  }
  // Mostly, all rows but the last few have room for whole vectors.
  int64_t roomy = transfer.rows;
  if (transfer.width < Lanes) roomy = mover.writable == 0 ? 0 : roomy - Lanes;
  while (roomy > 0 && from(roomy - 1) + Lanes > mover.readable) --roomy;
  int64_t row = 0;
#pragma GCC unroll 2
  for (; row < roomy; ++row) {
    if (transfer.destination_stride > transfer.source_stride)
      mover.prefetch_after(mover.destination + to(row));
    mover.store(Edge::convert(hn::And(real_bits, mover.load(from(row)))), to(row));
    if constexpr (AddsZeros) mover.store(zeros, to(row) + Lanes);
  }
  for (; row < transfer.rows; ++row) {
    mover.store_edge(Edge::convert(hn::And(real_bits, mover.load_edge(from(row), real))), to(row),
                     transfer.width);
    if constexpr (AddsZeros) mover.store(zeros, to(row) + Lanes);
  }
}

template <class From, class To>
[[gnu::noinline]] void copy_edges(const Transfer transfer) {
  constexpr int lanes = fitting_lanes<From, To, small_block>;
  if constexpr (lanes > shortest_step) {
    if (transfer.width <= shortest_step) return copy_edge<From, To, shortest_step>(transfer, 0);
  }
  // A few channels in a wide block would otherwise visit each cache line twice.
  if (is_usual_pair<From, To> && transfer.columns <= lanes && transfer.width == 2 * lanes) {
    return copy_edge<From, To, lanes, true>(transfer, 0);
  }
  for (int64_t column = 0; column < transfer.width; column += lanes) {
    copy_edge<From, To, lanes>(transfer, pulled_back<lanes>(column, transfer.width));
  }
}

template <class From, class To>
[[gnu::noinline]] void copy(const Transfer& original) {
  Transfer transfer = original;
  if (transfer.columns != transfer.width) return copy_edges<From, To>(transfer);
  if (transfer.source_stride == transfer.width && transfer.destination_stride == transfer.width) {
    transfer.columns = transfer.width = transfer.rows * transfer.width;
    transfer.rows = 1;
  }
  if (transfer.columns < shortest_step) return copy_edges<From, To>(transfer);
  if (transfer.columns == small_block) return copy_blocks<From, To, small_block>(transfer, {});
  if (transfer.columns == 2 * small_block)
    return copy_blocks<From, To, 2 * small_block>(transfer, {});
  constexpr int bytes = (is_usual_pair<From, To> ? 2 : 1) * vector_bytes;
  copy_long_rows<From, To,
                 std::max<int>(bytes / std::min(sizeof(From), sizeof(To)), shortest_step)>(
      transfer);
}

template <class From, class To>
void copy_layers(const Transfer& transfer, const Layers& layers) {
  if (transfer.columns == small_block) return copy_blocks<From, To, small_block>(transfer, layers);
  copy_blocks<From, To, 2 * small_block>(transfer, layers);
}

POOL_END_VECTOR_CODE
