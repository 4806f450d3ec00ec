// The separable kernel's first pass: reducing a tile's source rows onto lines in scratch.
#pragma once

#include "cpu/kernels/tuned/separable_tiles.hpp"

POOL_BEGIN_VECTOR_CODE

// States in memory, addressed in lanes.
template <class Reduction>
struct Lines {
  using State = typename Reduction::State;
  using Tag = typename Reduction::Tag;
  static constexpr int parts = Reduction::has_taps ? 2 : 1;
  static constexpr int capacity =
      separable_scratch_bytes / sizeof(typename Reduction::Work) / parts;

  POOL_INLINE State load(int64_t at) const {
    if constexpr (Reduction::has_taps) {
      return {hn::LoadU(Tag(), cells + at), hn::LoadU(Tag(), cells + capacity + at)};
    } else {
      return hn::LoadU(Tag(), cells + at);
    }
  }

  POOL_INLINE void store(const State& state, int64_t at) {
    if constexpr (Reduction::has_taps) {
      hn::StoreU(state.value, Tag(), cells + at);
      hn::StoreU(state.tap, Tag(), cells + capacity + at);
    } else {
      hn::StoreU(state, Tag(), cells + at);
    }
  }

  alignas(64) typename Reduction::Work cells[capacity * parts];
};

// The part of each source row that a tile reads: runs that lie side by side in a line.
struct Pieces {
  int64_t count;
  int64_t length;  // whole vectors, unless there is one piece
  int64_t step;    // from piece to piece in the source
};

template <class Reduction>
class DownPass {
  using T = typename Reduction::Element;
  using State = typename Reduction::State;
  static constexpr int lanes = Reduction::lanes;

 public:
  POOL_INLINE DownPass(const Reduction& reduction, Lines<Reduction>& lines, const Pieces& pieces)
      : reduction_(reduction),
        lines_(lines),
        pieces_(pieces),
        tail_(hn::FirstN(typename Reduction::Tag(), pieces.length % lanes)) {}

  // Fills one line. `Rows` is the number of rows in the window, or 0 for any. Unless `is_exact`, up
  // to a vector past each row is read.
  template <int Rows>
  POOL_INLINE void one_line(const T* source, const WindowRows& window, int64_t line,
                            bool is_exact) const {
    const int count = window.count;
    for_each_vector(source, line, [&](const T* from, int64_t at, bool is_tail) POOL_INLINE_LAMBDA {
      State state = reduction_.start;
      repeat<Rows>(count, [&](int row) POOL_INLINE_LAMBDA {
        const T* tap = from + window.offsets[row];
        state =
            reduction_.take(state, read(tap, Rows == 0 && is_tail && is_exact), window.taps[row]);
      });
      write(state, at, is_tail);
    });
  }

  // Fills `sliding_rows` lines whose windows start on consecutive rows, reading each row once: the
  // rows that all windows share, then those before and after. `source` is the first of the `real`
  // rows, which are counted from the first window's start. `Kernel` is the height, or 0 for any.
  template <int Kernel>
  POOL_INLINE void sliding_lines(const T* source, int64_t row_size, int kernel, int kernel_width,
                                 Range real, int64_t line, int64_t pitch, bool is_exact) const {
    constexpr int edge = sliding_rows - 1;
    const int height = Kernel > 0 ? Kernel : kernel;
    const int shared_begin = std::max<int>(edge, real.begin);
    const int shared_end = std::min<int>(height, real.end);
    for_each_vector(source, line, [&](const T* from, int64_t at, bool is_tail) POOL_INLINE_LAMBDA {
      const auto value = [&](int row) POOL_INLINE_LAMBDA {
        return read(from + (row - real.begin) * row_size, Kernel == 0 && is_tail && is_exact);
      };
      State states[sliding_rows];
      State state = reduction_.start;
      for (int row = shared_begin; row < shared_end; ++row) {
        state = reduction_.take(state, value(row), row * kernel_width);
      }
      states[edge] = state;
      unrolled<edge>([&](int step) POOL_INLINE_LAMBDA {
        const int row = edge - 1 - step;
        if (contains(real, row)) state = reduction_.prepend(state, value(row), row * kernel_width);
        states[row] = state;
      });
      State after = reduction_.start;
      unrolled<sliding_rows>([&](int output) POOL_INLINE_LAMBDA {
        if (output > 0) {
          const int row = height - 1 + output;
          if (row < real.end) after = reduction_.take(after, value(row), row * kernel_width);
          states[output] = Reduction::merge(states[output], after);
        }
        write(reduction_.renumber(states[output], output * kernel_width), at + output * pitch,
              is_tail);
      });
    });
  }

 private:
  template <class Body>
  POOL_INLINE void for_each_vector(const T* source, int64_t line, const Body& body) const {
    const int64_t whole = pieces_.length / lanes * lanes;
    int64_t piece = 0;
    do {
      const T* from = source + piece * pieces_.step;
      for (int64_t lane = 0; lane < whole; lane += lanes, line += lanes) {
        body(from + lane, line, false);
      }
    } while (++piece < pieces_.count);
    if (whole != pieces_.length) body(source + whole, line, true);
  }

  POOL_INLINE auto read(const T* from, bool is_partial) const {
    if (is_partial) [[unlikely]]
      return load(reduction_, from, pieces_.length % lanes);
    return load(reduction_, from);
  }

  POOL_INLINE void write(const State& state, int64_t at, bool is_tail) const {
    lines_.store(is_tail ? keep_lanes(reduction_, state, tail_) : state, at);
  }

  const Reduction reduction_;
  Lines<Reduction>& lines_;
  const Pieces pieces_;
  const hn::Mask<typename Reduction::Tag> tail_;
};

POOL_END_VECTOR_CODE
