// Forward pooling of single-lane rows (NCHW) with a width of 2 or 3 at stride 2. Lanes are
// neighbouring columns: two vectors are reduced down the window's rows, then split into even and
// odd columns, which are the last two taps of each window. A third tap is the odd one before.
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

 public:
  static void pool(const Problem& problem, const RowRunSettings& settings, const Buffers& buffers,
                   const RowRun& run) {
    const Axis& x = problem.axes[2];
    const HalvingRows kernel(problem, settings, buffers, run);
    const int64_t row_step = problem.axes[1].stride * x.input;
    const int64_t row_size = x.output;
    const int64_t limit = run.limit;
    const int64_t steps = (run.columns.end - run.columns.begin - 1) / lanes;  // before the last
    const int64_t first = 2 * run.columns.begin + Columns - 2 - x.pad_before;
    const int64_t last = first + steps * 2 * lanes;
    const int64_t remaining = x.input - last;
    const auto real_low = hn::FirstN(Tag(), std::clamp<int64_t>(remaining, 0, lanes));
    const auto real_high = hn::FirstN(Tag(), std::clamp<int64_t>(remaining - lanes, 0, lanes));
    const Divisor inner_divisor = Reduction::divisor(run.window.divisor * Columns);
    const Divisor first_divisor = divisors(problem, run, run.columns.begin);
    const Divisor last_divisor = divisors(problem, run, run.columns.begin + steps * lanes);
    const T* const source = input_of<T>(problem, buffers);
    // The last step reads past its row, which is harmless until the tensor's end comes near.
    const int64_t last_safe_row = settings.images.count * settings.images.source_size -
                                  run.window.offsets[run.window.count - 1] - last - 2 * lanes;
    int64_t row = run.source;
    int64_t at = run.destination + run.columns.begin;
    for (int64_t rows = run.rows; rows > 0; --rows, row += row_step, at += row_size) {
      const T* from = source + row + first;
      State odd = kernel.results_.reduction.start;
      if (Columns == 3 && first > 0) odd = kernel.column_before(from);
      Divisor divisor = first_divisor;
      for (int64_t step = 0; step < steps; ++step, from += 2 * lanes) {
        kernel.results_.store(kernel.halve(kernel.down(from), kernel.down(from + lanes), odd),
                              divisor, at + step * lanes);
        divisor = inner_divisor;
      }
      const bool is_safe = row <= last_safe_row;
      const State low = is_safe ? kernel.down(from) : kernel.down_first(from, remaining);
      State high = kernel.results_.reduction.start;
      if (remaining > lanes) {
        high = is_safe ? kernel.down(from + lanes)
                       : kernel.down_first(from + lanes, remaining - lanes);
        high = keep_lanes(kernel.results_.reduction, high, real_high);
      }
      kernel.results_.store(
          kernel.halve(keep_lanes(kernel.results_.reduction, low, real_low), high, odd),
          last_divisor, at + steps * lanes, limit);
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

  // `odd` carries the odd columns from one step to the next.
  POOL_INLINE State halve(const State& low, const State& high, State& odd) const {
    State columns[3] = {odd};
    columns[1] = Reduction::each_part(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
      return hn::ConcatEven(Tag(), second, first);
    });
    columns[2] = odd =
        Reduction::each_part(low, high, [](auto first, auto second) POOL_INLINE_LAMBDA {
          return hn::ConcatOdd(Tag(), second, first);
        });
    columns[0] =
        Reduction::each_part(columns[0], odd, [](auto first, auto second) POOL_INLINE_LAMBDA {
          return shift_in_one_lane(Tag(), first, second);
        });
    return Reduction::template across<Columns>(
        Columns, [&](int k) POOL_INLINE_LAMBDA { return columns[3 - Columns + k]; });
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
  if (x.stride != 2 || x.dilation != 1 || x.kernel > 3 || x.pad_before > x.kernel - 2) return false;
  RowRunSettings* settings = schedule_row_runs(problem, schedule);
  // Only the last output may be clipped on the right.
  if (settings == nullptr || settings->images.lanes != 1 ||
      2 * (x.output - 2) + x.kernel - x.pad_before > x.input) {
    return false;
  }
  return with_reduction<Mean>(problem, [&]<class Reduction>(Type<Reduction>) {
    settings->pool_rows = x.kernel == 2 ? pool_rows<Reduction, 2> : pool_rows<Reduction, 3>;
    return !sums_bytes(problem) || settings->images.taps <= largest_exact_divisor;
  });
}

POOL_END_VECTOR_CODE
