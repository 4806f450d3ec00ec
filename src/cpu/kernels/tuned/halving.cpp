// Forward pooling of single-lane rows (NCHW) with a width of 2 or 3 at stride 2, or 4 at stride 4.
// Lanes are neighbouring columns: vectors are reduced down the window's rows, then split into even
// and odd columns until each holds one tap. The first of three taps is the odd column before.
#include "cpu/kernels/tuned/kernels.hpp"
#include "cpu/kernels/tuned/row_runs.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// `Rows` is the number of rows in the window, or 0 for any.
template <class Reduction, int Rows, int Columns>
class HalvingRows {
  using T = typename Reduction::Element;
  using Tag = typename Reduction::Tag;
  using State = typename Reduction::State;
  using Divisor = typename Reduction::Divisor;
  static constexpr int lanes = Reduction::lanes;
  static constexpr int stride = Columns == 4 ? 4 : 2;

 public:
  static void pool(const Problem& problem, const RowRunSettings& settings, const Buffers& buffers,
                   const RowRun& run) {
    const Axis& x = problem.axes[2];
    const HalvingRows kernel(problem, settings, buffers, run);
    const int64_t row_step = settings.images.axes[1].stride * x.input;
    const int64_t row_size = x.output;
    const int64_t limit = run.limit;
    const int64_t steps = (run.columns.end - run.columns.begin - 1) / lanes;  // before the last
    const int64_t first = stride * run.columns.begin + Columns - stride - x.pad_before;
    const int64_t last = first + steps * stride * lanes;
    const int64_t remaining = x.input - last;
    const auto is_real = hn::FirstN(Tag(), remaining % lanes);  // in the vector where the row ends
    const Divisor inner_divisor = Reduction::divisor(run.window.divisor * Columns);
    const Divisor first_divisor = divisors(problem, run, run.columns.begin);
    const Divisor last_divisor = divisors(problem, run, run.columns.begin + steps * lanes);
    const T* const source = input_of<T>(problem, buffers);
    // The last step reads past its row, which is harmless until the tensor's end comes near.
    const int64_t last_safe_row = settings.images.count * settings.images.source_size -
                                  run.window.offsets[run.window.count - 1] - last - stride * lanes;
    int64_t row = run.source;
    int64_t at = run.destination + run.columns.begin;
    for (int64_t rows = run.rows; rows > 0; --rows, row += row_step, at += row_size) {
      const T* from = source + row + first;
      State odd = kernel.results_.reduction.start;
      if (Columns == 3 && first > 0) odd = kernel.column_before(from);
      Divisor divisor = first_divisor;
      State parts[stride];
      for (int64_t step = 0; step < steps; ++step, from += stride * lanes) {
        unrolled<stride>(
            [&](int part) POOL_INLINE_LAMBDA { parts[part] = kernel.down(from + part * lanes); });
        kernel.results_.store(halve(parts, odd), divisor, at + step * lanes);
        divisor = inner_divisor;
      }
      unrolled<stride>([&](int part) POOL_INLINE_LAMBDA {
        const int64_t count = remaining - part * lanes;
        parts[part] = kernel.results_.reduction.start;
        if (count <= 0) return;
        parts[part] = row <= last_safe_row ? kernel.down(from + part * lanes)
                                           : kernel.down_first(from + part * lanes, count);
        if (count < lanes)
          parts[part] = keep_lanes(kernel.results_.reduction, parts[part], is_real);
      });
      kernel.results_.store(halve(parts, odd), last_divisor, at + steps * lanes, limit);
    }
  }

 private:
  POOL_INLINE HalvingRows(const Problem& problem, const RowRunSettings& settings,
                          const Buffers& buffers, const RowRun& run)
      : results_(results_of<Reduction>(problem, buffers, settings.reduction)), window_(run.window) {
    unrolled<Rows>([&](int row) POOL_INLINE_LAMBDA {
      offsets_[row] = window_.offsets[row];
      taps_[row] = window_.taps[row];
    });
  }

  // Of the outputs from `column` on. Only the first and the last of a row can be clipped.
  POOL_INLINE static Divisor divisors(const Problem& problem, const RowRun& run, int64_t column) {
    Divisor divisor = Reduction::divisor(run.window.divisor * Columns);
    if constexpr (Reduction::divides) {
      const Axis& x = problem.axes[2];
      for (const int64_t output : {int64_t{0}, x.output - 1}) {
        const int64_t factor = problem.divisor_factor(2, window_of(x, output));
        if (factor == Columns || !contains({column, column + lanes}, output)) continue;
        const auto is_output = hn::Eq(hn::Iota(Tag(), 0), hn::Set(Tag(), output - column));
        divisor =
            hn::IfThenElse(is_output, Reduction::divisor(run.window.divisor * factor), divisor);
      }
    }
    return divisor;
  }

  POOL_INLINE State down(const T* from) const {
    const Reduction& reduction = results_.reduction;
    State state = reduction.start;
    repeat<Rows>(window_.count, [&](int row) POOL_INLINE_LAMBDA {
      const T* tap = from + (Rows > 0 ? offsets_[row] : window_.offsets[row]);
      state =
          reduction.take(state, load(reduction, tap), Rows > 0 ? taps_[row] : window_.taps[row]);
    });
    return state;
  }

  POOL_INLINE State down_first(const T* from, int64_t count) const {
    const Reduction& reduction = results_.reduction;
    State state = reduction.start;
    for (int row = 0; row < window_.count; ++row) {
      state = reduction.take(state, load(reduction, from + window_.offsets[row], count),
                             window_.taps[row]);
    }
    return state;
  }

  // Holds the column before `from` in its last lane.
  POOL_INLINE State column_before(const T* from) const {
    const Reduction& reduction = results_.reduction;
    State state = reduction.start;
    repeat<Rows>(window_.count, [&](int row) POOL_INLINE_LAMBDA {
      Lane<T> element;
      std::memcpy(&element, from + window_.offsets[row] - 1, sizeof(element));
      const auto value = reduction.decode(hn::Set(typename Reduction::Stored(), element));
      state = reduction.take(state, value, window_.taps[row]);
    });
    return state;
  }

  POOL_INLINE static State evens(const State& low, const State& high) {
    return Reduction::each_part(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
      return hn::ConcatEven(Tag(), second, first);
    });
  }

  POOL_INLINE static State odds(const State& low, const State& high) {
    return Reduction::each_part(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
      return hn::ConcatOdd(Tag(), second, first);
    });
  }

  // `odd` carries the odd columns from one step to the next.
  POOL_INLINE static State halve(const State (&parts)[stride], State& odd) {
    State taps[4];
    if constexpr (stride == 4) {
      const State even[2] = {evens(parts[0], parts[1]), evens(parts[2], parts[3])};
      const State other[2] = {odds(parts[0], parts[1]), odds(parts[2], parts[3])};
      taps[0] = evens(even[0], even[1]);
      taps[1] = evens(other[0], other[1]);
      taps[2] = odds(even[0], even[1]);
      taps[3] = odds(other[0], other[1]);
    } else {
      taps[2] = evens(parts[0], parts[1]);
      taps[3] = odds(parts[0], parts[1]);
      taps[1] =
          Reduction::each_part(odd, taps[3], [](auto previous, auto current) POOL_INLINE_LAMBDA {
            return shift_in_one_lane(Tag(), previous, current);
          });
      odd = taps[3];
    }
    return Reduction::template across<Columns>(
        Columns, [&](int k) POOL_INLINE_LAMBDA { return taps[4 - Columns + k]; });
  }

  const Results<Reduction> results_;
  const WindowRows& window_;
  // Copies that stay in registers.
  int64_t offsets_[std::max(Rows, 1)] = {};
  int32_t taps_[std::max(Rows, 1)] = {};
};

template <class Reduction, int Columns>
void pool_rows(const Problem& problem, const RowRunSettings& settings, const Buffers& buffers,
               const RowRun& run) {
  const auto pool = run.window.count == Columns ? HalvingRows<Reduction, Columns, Columns>::pool
                                                : HalvingRows<Reduction, 0, Columns>::pool;
  pool(problem, settings, buffers, run);
}

}  // namespace

bool prepare_halving(const Problem& problem, Schedule& schedule) {
  const Axis& x = problem.axes[2];
  const int64_t stride = x.kernel == 4 ? 4 : 2;
  if (x.stride != stride || x.dilation != 1 || x.kernel > 4 || x.pad_before > x.kernel - stride)
    return false;
  RowRunSettings* settings = schedule_row_runs(problem, schedule, false);
  // Only the last output may be clipped on the right.
  if (settings == nullptr || settings->images.lanes != 1 ||
      stride * (x.output - 2) + x.kernel - x.pad_before > x.input) {
    return false;
  }
  return with_reduction<Mean>(problem, [&]<class Reduction>(Type<Reduction>) {
    settings->pool_rows = x.kernel == 2   ? pool_rows<Reduction, 2>
                          : x.kernel == 3 ? pool_rows<Reduction, 3>
                                          : HalvingRows<Reduction, 0, 4>::pool;
    return !sums_bytes(problem) || settings->images.taps <= largest_exact_divisor;
  });
}

POOL_END_VECTOR_CODE
