// Gathers the gradients of windows 3 wide at stride 1 or 2, or 2 wide at stride 2. A step writes
// one period from each of a vector's windows. Lanes are channels of one pixel, or they lie along
// the row.
#include "cpu/kernels/backward/shares.hpp"
#include "cpu/kernels/interface/gather.hpp"
#include "cpu/kernels/loops/compile.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// `Phase` is the first written position's place in its period.
template <class Shares, int Kernel, int Stride, int Phase, bool IsAlongRow>
class ShortGather {
  using T = typename Shares::T;
  using Tag = typename Shares::Tag;
  using Vector = typename Shares::Vector;
  static constexpr int lanes = Shares::lanes;
  // A step reads this many neighbouring windows. Its first position is the earliest one's
  // `first_tap`.
  static constexpr int earlier = (Kernel - 1 - Phase) / Stride;
  static constexpr int windows = earlier + 1 + (Phase + Stride - 1) / Stride;
  static constexpr int first_tap = Phase + earlier * Stride;

  // Of a step at the end of a row: which lanes of each window are real, and their weights.
  struct Edge {
    Vector masks[windows];
    Vector weights[windows];
  };
  // The windows reach no further into the padding than Kernel - 1.
  static constexpr int most_edges = IsAlongRow ? 12 : 1;

 public:
  [[gnu::noinline]] static void run(const GatherArguments& arguments) {
    const ShortGather kernel(arguments);
    Edge edges[most_edges];
    if constexpr (IsAlongRow) kernel.find_edges(edges);
    const int64_t margin = IsAlongRow ? 2 * lanes + 2 * Kernel * arguments.channels : 0;
    const int64_t turn_bytes = arguments.row_count * arguments.line.positions * arguments.channels *
                               sizeof(typename Shares::T);
    for_each_gather_row(arguments, margin, larger((IsAlongRow ? 16384 : 8192) / turn_bytes, 1),
                        [&](const RowJob& row) POOL_INLINE_LAMBDA {
                          if (IsAlongRow && !row.is_safe)
                            return kernel.run_row<0, IsAlongRow>(row, edges);
                          if constexpr (sizeof(T) == 8)
                            return kernel.run_row<0, false>(row, edges);
                          else if (Kernel > 2 * Stride && row.count == 3)
                            return kernel.run_row<Kernel / Stride / 3 * 3, false>(row, edges);
                          else if (holds_two_rows && row.count == 2)
                            return kernel.run_row<(holds_two_rows ? 2 : 0), false>(row, edges);
                          else
                            row.count == 1 ? kernel.run_row<1, false>(row, edges)
                                           : kernel.run_row<0, false>(row, edges);
                        });
  }

 private:
  // Rows are written out of order, which the hardware cannot prefetch.
  static constexpr int64_t ahead = 2048 / sizeof(T);
  // Steps that are taken at once away from the edges, so as to share their loads.
  static constexpr int together = Stride == 1 && !IsAlongRow ? 4 : 1;
  // Windows may overlap down the rows even if they do not along them.
  static constexpr bool holds_two_rows = Kernel > Stride ||
                                         (!Shares::is_maximum && isa != Isa::sse42);
  static constexpr int advance = IsAlongRow ? lanes : 1;

  // Along a row, windows and steps are counted in elements.
  POOL_INLINE explicit ShortGather(const GatherArguments& arguments)
      : shares_(arguments, arguments.column_weights),
        turn_(arguments.loops[0]),
        length_(IsAlongRow && Stride > 1 ? 1 : arguments.channels),
        unit_(IsAlongRow ? length_ : 1),
        from_step_(IsAlongRow ? length_ : arguments.line.step.from),
        to_step_(arguments.line.step.to),
        inputs_(arguments.line.windows * unit_),
        outputs_(arguments.line.positions * unit_),
        first_window_((arguments.line.first_position - Phase) / Stride - earlier),
        steps_end_((outputs_ + Stride - 1) / Stride) {
    const auto whole_steps = [&](int64_t end) {
      return (clamped(end, 0, steps_end_) + advance - 1) / advance * advance;
    };
    const int64_t even_end = smaller(arguments.even.end, arguments.line.windows);
    inner_begin_ = whole_steps((arguments.even.begin - first_window_) * unit_);
    inner_end_ = whole_steps(
        smaller((even_end - first_window_ - windows + 1) * unit_, outputs_ / Stride) - advance + 1);
    if (!IsAlongRow && length_ < lanes) {  // a vector then runs on over the next pixels
      const int64_t covered = (lanes - 1) / length_;
      inner_end_ = smaller(inner_end_, smaller(inputs_ - covered - first_window_ - windows + 1,
                                               (outputs_ - covered) / Stride));
    }
    if (inner_end_ < inner_begin_ + together) inner_end_ = inner_begin_;
  }

  POOL_INLINE void find_edges(Edge* edges) const {
    const Edge* const end = edges + most_edges;
    for (int64_t step = 0; step < steps_end_; step += lanes, ++edges) {
      if (step == inner_begin_) step = inner_end_;
      if (step >= steps_end_) break;
      assert(edges < end);
      static_cast<void>(end);
      for (int number = 0; number < windows; ++number) {
        const int64_t window = step + (first_window_ + number) * unit_;
        edges->masks[number] =
            hn::VecFromMask(Tag(), lanes_between(Tag(), -window, inputs_ - window));
        edges->weights[number] = shares_.weights_from(clamped(window, -lanes, inputs_));
      }
    }
  }

  // A row of gradients, from the first step's first window on.
  struct Share {
    const void* values;
    const void* indices;
    Vector weight;
    typename Shares::Indices index;
  };

  POOL_INLINE Share share_at(const RowShare& share, int64_t from) const {
    const int64_t first = from + share.offset + first_window_ * from_step_;
    return {advanced(shares_.values, first * sizeof(T)),
            Shares::is_maximum
                ? advanced(shares_.all_indices, first * sizeof(typename Shares::StoredIndex))
                : nullptr,
            Shares::weight_of(share), Shares::Folds::indices_of(share.index)};
  }

  template <int Rows, bool IsCareful>
  POOL_INLINE void run_row(const RowJob& row, const Edge* edge) const {
    for (int64_t step = 0; step < steps_end_; step += advance, edge += IsAlongRow) {
      if (step == inner_begin_) {
        if (step < inner_end_) run_steps<Rows, IsCareful, false>(row, step, inner_end_, edge);
        if (step = inner_end_; step >= steps_end_) break;
      }
      run_steps<Rows, IsCareful, true>(row, step, step + 1, edge);
    }
  }

  template <int Rows, bool IsCareful, bool IsEdge>
  [[gnu::noinline]] void run_steps(const RowJob& job, int64_t begin, int64_t end,
                                   const Edge* edge) const {
    // Copies, which no store can change.
    const ShortGather kernel = *this;
    const RowJob row = job;
    const int64_t length = larger(kernel.length_, lanes);
    for (int64_t turn = 0; turn < row.turns; ++turn) {
      const int64_t from = row.from + turn * kernel.turn_.from;
      Share shares[larger(Rows, 1)];
      unrolled<Rows>([&](int number) POOL_INLINE_LAMBDA {
        shares[number] = kernel.share_at(row.shares[number], from);
      });
      const auto for_each_share = [&](const auto& visit) POOL_INLINE_LAMBDA {
        repeat<Rows>(row.count, [&](int number) POOL_INLINE_LAMBDA {
          visit(Rows > 0 ? shares[number] : kernel.share_at(row.shares[number], from));
        });
      };
      T* const results = static_cast<T*>(kernel.shares_.results) + row.to + turn * kernel.turn_.to;
      const auto for_each_step = [&](const auto& for_each_lane) POOL_INLINE_LAMBDA {
        constexpr int count = IsEdge ? 1 : together;
        for (int64_t next = begin; IsEdge ? next == begin : next < end; next += count * advance) {
          const int64_t step = count == 1 ? next : smaller(next, end - count);
          for_each_lane([&](int64_t lane, bool fetches) POOL_INLINE_LAMBDA {
            const int64_t at = IsAlongRow ? step : step * kernel.from_step_ + lane;
            T* const to =
                results + (IsAlongRow ? step * Stride : step * Stride * kernel.to_step_ + lane);
            unrolled<IsAlongRow ? 1 : count * Stride>([&](int pixel) POOL_INLINE_LAMBDA {
              if (fetches && (pixel % 2 == 0 || length > lanes || lanes * sizeof(T) == 64))
                prefetch(to, ahead + pixel * kernel.to_step_);
            });
            kernel.run_step<IsEdge, IsCareful>(for_each_share, {at, to, row.room, step}, edge);
          });
        }
      };
      if (IsAlongRow || (!IsEdge && Rows > 0 && length == lanes)) {
        for_each_step([](const auto& visit) POOL_INLINE_LAMBDA { visit(0, true); });
      } else if (!IsEdge && Rows > 0 && together == 1 && length % (2 * lanes) == 0) {
        for_each_step([&](const auto& visit) POOL_INLINE_LAMBDA {
          for (int64_t lane = 0; lane < length; lane += 2 * lanes)
            visit(lane, true), visit(lane + lanes, false);
        });
      } else {
        for_each_step([&](const auto& visit) POOL_INLINE_LAMBDA {
          cover(0, length, lanes, [&](int64_t lane) POOL_INLINE_LAMBDA { visit(lane, true); });
        });
      }
    }
  }

  struct Position {
    int64_t from;
    T* to;
    int64_t room;
    int64_t step;
  };

  template <bool IsEdge, bool IsCareful, class ForEachShare>
  POOL_INLINE void run_step(const ForEachShare& for_each_share, const Position position,
                            const Edge* edge) const {
    const int64_t step = position.step;
    constexpr int steps = IsEdge ? 1 : together;
    constexpr int phases = steps * Stride;
    Vector sums[phases];
    unrolled<phases>([&](int phase) POOL_INLINE_LAMBDA { sums[phase] = hn::Zero(Tag()); });
    unrolled<windows + steps - 1>([&](int number) POOL_INLINE_LAMBDA {
      const int64_t window = step + first_window_ + number;
      if (IsEdge && !IsAlongRow && static_cast<uint64_t>(window) >= static_cast<uint64_t>(inputs_))
        return;
      const auto keep_real = [&](Vector value) POOL_INLINE_LAMBDA {
        return IsEdge && IsAlongRow ? hn::And(value, edge->masks[number]) : value;
      };
      const auto add_to_phases = [&](const auto& term) POOL_INLINE_LAMBDA {
        unrolled<phases>([&](int phase) POOL_INLINE_LAMBDA {
          const int tap = first_tap + phase - number * Stride;
          if (tap >= 0 && tap < Kernel) sums[phase] = hn::Add(sums[phase], term(tap));
        });
      };
      Vector column = hn::Zero(Tag());
      for_each_share([&](const Share& share) POOL_INLINE_LAMBDA {
        const int64_t at = position.from + number * from_step_;
        const auto amount = [&]() POOL_INLINE_LAMBDA {
          const int64_t begin = -first_window_ * from_step_;
          if constexpr (IsCareful)
            return Within{begin, begin + inputs_};
          else if constexpr (IsEdge && !IsAlongRow)
            return AtMost{length_};
          else
            return Whole();
        }();
        const Vector gradients = load(Tag(), share.values, at, amount);
        if constexpr (Shares::is_maximum) {
          const auto taps =
              hn::Sub(load_as<typename Shares::StoredIndex>(typename Shares::Folds::IndexTag(),
                                                            share.indices, at, amount),
                      share.index);
          const Vector real = keep_real(gradients);
          add_to_phases([&](int tap) POOL_INLINE_LAMBDA {
            return Shares::matching(real, taps, Shares::Folds::indices_of(tap));
          });
        } else {
          column = hn::MulAdd(gradients, share.weight, column);
        }
      });
      if constexpr (!Shares::is_maximum) {
        if constexpr (IsEdge)
          column = hn::Mul(column, IsAlongRow ? edge->weights[number] : shares_.weight_of(window));
        const Vector term = keep_real(column);
        add_to_phases([&](int) POOL_INLINE_LAMBDA { return term; });
      }
    });
    if constexpr (IsAlongRow && Stride == 2) zip(sums[0], sums[1]);
    unrolled<phases>([&](int part) POOL_INLINE_LAMBDA {
      const int64_t column = step * Stride + part * advance;
      if (IsEdge && column >= outputs_) return;
      const int64_t to = part * (IsAlongRow ? lanes : to_step_);
      if constexpr (IsEdge && IsAlongRow) {
        store(sums[part], position.to, to, OftenAtMost{{position.room - column}});
      } else if constexpr (IsEdge) {
        store(sums[part], position.to, to, AtMost{length_});
      } else {
        store(sums[part], position.to, to, Whole());
      }
    });
  }

  const Shares shares_;
  const Loop turn_;
  const int64_t length_, unit_, from_step_, to_step_, inputs_, outputs_;
  const int64_t first_window_, steps_end_;
  // Steps that start here read real windows with the even weight, and write whole vectors.
  int64_t inner_begin_, inner_end_;
};

template <class Shares, bool IsAlongRow>
void run_shape(const GatherArguments& arguments) {
  const GatherLine& line = arguments.line;
  if constexpr (IsAlongRow || Shares::lanes * sizeof(typename Shares::T) == vector_bytes) {
    if (line.stride == 1) return ShortGather<Shares, 3, 1, 0, IsAlongRow>::run(arguments);
  }
  if (line.kernel == 2) {
    assert(line.first_position % 2 == 0);
    return ShortGather<Shares, 2, 2, 0, IsAlongRow>::run(arguments);
  }
  line.first_position % 2 == 0 ? ShortGather<Shares, 3, 2, 0, IsAlongRow>::run(arguments)
                               : ShortGather<Shares, 3, 2, 1, IsAlongRow>::run(arguments);
}

// With four lanes or fewer, matching indices is no faster than scattering.
template <Reducer R, Role Which>
constexpr bool has_short_gather = Which == Role::whole&& is_for_gradients(R) && is_fast<R>;

template <Reducer R>
void short_gather(const GatherArguments& arguments) {
  if constexpr (vector_bytes == 64 && R.work == DataType::f32) {
    if (arguments.channels < Shares<R>::lanes) return run_shape<Shares<R, 32>, false>(arguments);
  }
  run_shape<Shares<R>, false>(arguments);
}

}  // namespace

constinit const KernelTable<GatherArguments> short_gather_table =
    compile_kernel<GatherArguments>([]<Reducer R, Role Which> {
      if constexpr (has_short_gather<R, Which>) return short_gather<R>;
    });

constinit const KernelTable<GatherArguments> short_row_gather_table =
    compile_kernel<GatherArguments>([]<Reducer R, Role Which> {
      if constexpr (has_short_gather<R, Which>) return run_shape<Shares<R>, true>;
    });

POOL_END_VECTOR_CODE
