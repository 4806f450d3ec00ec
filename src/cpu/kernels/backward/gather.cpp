// Gathers gradients at any stride, a period of the width at a time. Of a mean, a period gets only
// two values: its first `kernel % stride` positions lie in one more window than the rest. A
// maximum's windows must not overlap, so that a period reads one.
#include "cpu/kernels/interface/gather.hpp"
#include "cpu/kernels/backward/shares.hpp"
#include "cpu/kernels/loops/compile.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class Shares>
struct Period {
  // `read(n)` gives the weighted gradients of the window n periods back.
  template <class Read>
  POOL_INLINE void sum_windows(int64_t whole_periods, int64_t rest, const Read& read) {
    late = hn::Zero(typename Shares::Tag());
    for (int64_t back = 0; back < whole_periods; ++back) late = hn::Add(late, read(back));
    early = rest == 0 ? late : hn::Add(late, read(whole_periods));
  }

  typename Shares::Vector early;  // of a maximum, its gradients
  typename Shares::Vector late;
  typename Shares::Indices indices;
};

template <class Shares, class AmountOf>
POOL_INLINE auto sum_rows(const Shares& shares, const RowJob& row, int64_t at,
                          const AmountOf& amount) {
  auto sum = hn::Zero(typename Shares::Tag());
  for (const RowShare* share = row.shares; share != row.shares + row.count; ++share) {
    sum = hn::MulAdd(shares.gradients(at + share->offset, amount(*share)),
                     Shares::weight_of(*share), sum);
  }
  return sum;
}

// Lanes are channels. A pixel has `Count` vectors, or any number for 0.
template <class Shares, class Vectors, int Count>
[[gnu::noinline]] void gather_pixels(const GatherArguments& arguments) {
  constexpr int lanes = Shares::lanes;
  constexpr int capacity = Count > 0 ? Count : 4096 / vector_bytes;
  const Shares shares(arguments, arguments.column_weights);
  const Vectors vectors(arguments, arguments.channels);
  const GatherLine& line = arguments.line;
  const int64_t last = Count == 1 ? 0 : arguments.channels - lanes;
  const int64_t whole_periods = line.kernel / line.stride;
  const int64_t rest = line.kernel % line.stride;
  const int64_t first_phase = line.first_phase();
  const int64_t first_window = line.first_window();
  const int64_t to_step = line.step.to;
  const auto zero = hn::Zero(typename Shares::Tag());
  const auto is_real = [&](int64_t window) POOL_INLINE_LAMBDA {
    return static_cast<uint64_t>(window) < static_cast<uint64_t>(line.windows);
  };

  // Of a mean. Several vectors share the loops over the windows and the rows.
  constexpr int together = Count > 0 ? Count : 4;
  static_assert(capacity % together == 0);
  const auto sum_periods = [&](const RowJob& row, int64_t window, int64_t first_lane,
                               Period<Shares>* periods) POOL_INLINE_LAMBDA {
    const auto each = [&](const auto& visit) POOL_INLINE_LAMBDA { unrolled<together>(visit); };
    typename Shares::Vector totals[together];
    const auto add_window = [&](int64_t read) POOL_INLINE_LAMBDA {
      if (!is_real(read)) return;
      typename Shares::Vector sums[together];
      each([&](int number) POOL_INLINE_LAMBDA { sums[number] = zero; });
      for (const RowShare* share = row.shares; share != row.shares + row.count; ++share) {
        const int64_t pixel = row.from + read * line.step.from + share->offset;
        each([&](int number) POOL_INLINE_LAMBDA {
          const int64_t at = pixel + smaller(first_lane + number * lanes, last);
          sums[number] = hn::MulAdd(shares.gradients(at, vectors.to_read(at)),
                                    Shares::weight_of(*share), sums[number]);
        });
      }
      const auto weight = shares.weight_of(read);
      each([&](int number) POOL_INLINE_LAMBDA {
        totals[number] = hn::Add(totals[number], hn::Mul(sums[number], weight));
      });
    };
    each([&](int number) POOL_INLINE_LAMBDA { totals[number] = zero; });
    for (int64_t back = 0; back < whole_periods; ++back) add_window(window - back);
    each([&](int number) POOL_INLINE_LAMBDA { periods[number].late = totals[number]; });
    if (rest != 0) add_window(window - whole_periods);
    each([&](int number) POOL_INLINE_LAMBDA { periods[number].early = totals[number]; });
  };

  const auto run_strip = [&](const RowJob& row, int64_t first_lane, int count) POOL_INLINE_LAMBDA {
    const auto for_each_lane = [&](const auto& visit) POOL_INLINE_LAMBDA {
      repeat<Count>(count, [&](int number) POOL_INLINE_LAMBDA {
        visit(number, Count > 0 && number == 0 ? 0 : smaller(first_lane + number * lanes, last));
      });
    };
    Period<Shares> periods[capacity];
    int64_t to = row.to;
    int64_t phase = first_phase;
    for (int64_t window = first_window, left = line.positions; left > 0; ++window, phase = 0) {
      const int64_t end = smaller(line.stride, phase + left);
      left -= end - phase;
      const auto write_until = [&](int64_t stop, const auto& value) POOL_INLINE_LAMBDA {
#pragma GCC unroll 2
        for (; phase < stop; ++phase, to += to_step) {
          for_each_lane([&](int number, int64_t lane) POOL_INLINE_LAMBDA {
            store(value(periods[number]), shares.results, to + lane,
                  vectors.to_write(row.to + row.room - to));
          });
        }
      };
      if constexpr (Shares::is_maximum) {
        if (row.count > 0 && is_real(window)) {
          for_each_lane([&](int number, int64_t lane) POOL_INLINE_LAMBDA {
            const int64_t at = row.from + row.shares->offset + window * line.step.from + lane;
            periods[number].early = shares.gradients(at, vectors.to_read(at));
            periods[number].indices = shares.indices(at, vectors.to_read(at));
          });
          const int64_t index = row.shares->index;
          write_until(smaller(end, line.kernel),
                      [&](const Period<Shares>& period) POOL_INLINE_LAMBDA {
                        return Shares::matching(period.early, period.indices,
                                                Shares::Folds::indices_of(index + phase));
                      });
        }
        write_until(end, [&](const Period<Shares>&) POOL_INLINE_LAMBDA { return zero; });
      } else {
        for (int first = 0; first < count; first += together)
          sum_periods(row, window, first_lane + first * lanes, periods + first);
        write_until(smaller(end, rest),
                    [](const Period<Shares>& period) POOL_INLINE_LAMBDA { return period.early; });
        write_until(end,
                    [](const Period<Shares>& period) POOL_INLINE_LAMBDA { return period.late; });
      }
    }
  };

  const int64_t all = (arguments.channels + lanes - 1) / lanes;
  for_each_gather_row(arguments, 0, 1, [&](const RowJob& row) POOL_INLINE_LAMBDA {
    if constexpr (Count > 0) return run_strip(row, 0, Count);
    for (int64_t first = 0; first < all; first += capacity) {
      run_strip(row, first * lanes, static_cast<int>(smaller(capacity, all - first)));
    }
  });
}

// Lanes lie along the row. A step reads one vector of windows, and permutes it into several of
// results.
template <class Shares>
[[gnu::noinline]] void gather_packed(const GatherArguments& arguments) {
  using Tag = typename Shares::Tag;
  using IndexTag = typename Shares::Folds::IndexTag;
  using Source = hwy::MakeSigned<typename Shares::T>;
  constexpr int lanes = Shares::lanes;
  const Shares shares(arguments, arguments.column_weights);
  const GatherLine& line = arguments.line;
  const int64_t pixel = arguments.channels;
  const int64_t inputs = line.windows * pixel;
  const int64_t outputs = line.positions * pixel;
  const int64_t whole_periods = line.kernel / line.stride;
  const int64_t rest = line.kernel % line.stride;
  const int64_t first_phase = line.first_phase();
  const int64_t first_element = line.first_window() * pixel;
  const int64_t from_step = (lanes / pixel - (first_phase > 0 ? 1 : 0)) * pixel;
  const int64_t to_step = smaller(from_step * line.stride, outputs);

  assert(line.stride <= longest_row_gather_stride);
  alignas(vector_bytes) Source sources[longest_row_gather_stride * lanes];
  alignas(vector_bytes) typename Shares::Folds::Index phases[longest_row_gather_stride * lanes];
  for (int64_t done = 0, lane = 0, window = 0, phase = first_phase;
       done < to_step || done % lanes != 0; ++done) {
    sources[done] = static_cast<Source>(smaller(window + lane, lanes - 1));
    phases[done] = static_cast<typename Shares::Folds::Index>(phase);
    if (++lane < pixel) continue;
    lane = 0;
    if (++phase == line.stride) phase = 0, window += pixel;
  }
  // Phases below this are early for a mean, and in the window for a maximum.
  const auto threshold = Shares::Folds::indices_of(Shares::is_maximum ? line.kernel : rest);

  const int64_t margin = lanes + std::abs(first_element) + (whole_periods + 1) * pixel +
                         larger(outputs / line.stride - inputs, 0);
  const auto run_row = [&](const RowJob& row, int64_t periods,
                           const auto& amount) POOL_INLINE_LAMBDA {
    const auto keep_real = [&](typename Shares::Vector value, int64_t first) POOL_INLINE_LAMBDA {
      if (first >= 0 && first + lanes <= inputs) return value;
      return hn::IfThenElseZero(lanes_between(Tag(), -first, inputs - first), value);
    };
    for (int64_t done = 0, element = first_element; done < outputs;
         done += to_step, element += from_step) {
      Period<Shares> period = {hn::Zero(Tag()), hn::Zero(Tag()), hn::Zero(IndexTag())};
      if constexpr (!Shares::is_maximum) {
        period.sum_windows(periods, rest, [&](int64_t back) POOL_INLINE_LAMBDA {
          const int64_t first = element - back * pixel;
          const auto weights = shares.weights_from(clamped(first, -lanes, inputs));
          return keep_real(hn::Mul(sum_rows(shares, row, row.from + first, amount), weights),
                           first);
        });
      } else if (row.count > 0) {
        const int64_t at = row.from + row.shares->offset + element;
        period.early = keep_real(shares.gradients(at, amount(*row.shares)), element);
        period.indices = hn::Sub(shares.indices(at, amount(*row.shares)),
                                 Shares::Folds::indices_of(row.shares->index));
        period.early = hn::IfThenElseZero(hn::RebindMask(Tag(), hn::Lt(period.indices, threshold)),
                                          period.early);
      }
      const int64_t size = smaller(to_step, outputs - done);
      for (int64_t part = 0; part < size; part += lanes) {
        const auto permute = [&](auto vector) POOL_INLINE_LAMBDA {
          const auto indices = hn::Load(hn::RebindToSigned<Tag>(), sources + part);
          return hn::TableLookupLanes(vector,
                                      hn::IndicesFromVec(hn::DFromV<decltype(vector)>(), indices));
        };
        const auto phase = hn::Load(IndexTag(), phases + part);
        auto value = permute(period.early);
        if constexpr (Shares::is_maximum) {
          value = Shares::matching(value, permute(period.indices), phase);
        } else if (rest != 0) {
          value = hn::IfThenElse(hn::RebindMask(Tag(), hn::Lt(phase, threshold)), value,
                                 permute(period.late));
        }
        const int64_t to = row.to + done + part;
        store(value, shares.results, to, AtMost{row.room - done - part});
      }
    }
  };
  for_each_gather_row(arguments, margin, 1, [&](const RowJob& row) POOL_INLINE_LAMBDA {
    const auto whole = [](const RowShare&) POOL_INLINE_LAMBDA { return Whole(); };
    // Constants take two inner loops out of the usual case, which gains a quarter.
    constexpr bool is_f32_mean = !Shares::is_maximum && sizeof(typename Shares::T) == 4;
    if (is_f32_mean && row.is_safe && row.count == 1 && whole_periods == 1) {
      const RowShare share = *row.shares;
      return run_row({row.from, row.to, 1, row.room, &share, 1, true}, 1, whole);
    }
    if (row.is_safe) return run_row(row, whole_periods, whole);
    run_row(row, whole_periods, [&](const RowShare& share) POOL_INLINE_LAMBDA {
      return Within{row.from + share.offset, row.from + share.offset + inputs};
    });
  });
}

template <Reducer R>
void gather(const GatherArguments& arguments) {
  using Full = Shares<R>;
  if (arguments.channels < Full::lanes) return gather_pixels<Full, PartialVectors, 1>(arguments);
  if (arguments.channels == Full::lanes) return gather_pixels<Full, FullVectors, 1>(arguments);
  if (arguments.channels <= 2 * Full::lanes) return gather_pixels<Full, FullVectors, 2>(arguments);
  if constexpr (R.work == DataType::f32 && isa != Isa::sse42) {
    if (arguments.channels <= 3 * Full::lanes)
      return gather_pixels<Full, FullVectors, 3>(arguments);
    if (arguments.channels <= 4 * Full::lanes)
      return gather_pixels<Full, FullVectors, 4>(arguments);
  }
  gather_pixels<Full, FullVectors, 0>(arguments);
}

}  // namespace

constinit const KernelTable<GatherArguments> gather_table =
    compile_kernel<GatherArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::whole && is_for_gradients(R)) return gather<R>;
    });

constinit const KernelTable<GatherArguments> row_gather_table =
    compile_kernel<GatherArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::whole && is_for_gradients(R)) return gather_packed<Shares<R>>;
    });

POOL_END_VECTOR_CODE
