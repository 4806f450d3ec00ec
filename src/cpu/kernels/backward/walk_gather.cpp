// Gradients of wide pixels, a window at a time. Each is read once for a row, and added to all the
// positions that it holds, which wait in registers until their last window has passed.
#include "cpu/kernels/backward/shares.hpp"
#include "cpu/kernels/interface/gather.hpp"
#include "cpu/kernels/loops/compile.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// The sums of a mean. A period's early positions lie in `Open + 1` windows, and the rest in `Open`.
template <class Shares, int Open>
class MeanSums {
  using Vector = typename Shares::Vector;

 public:
  POOL_INLINE MeanSums() {
    unrolled<Open + 2>([&](int number) POOL_INLINE_LAMBDA { sums_[number] = zero(); });
  }
  POOL_INLINE void add(const Shares& shares, const RowShare& share, int64_t at) {
    latest_ = hn::MulAdd(shares.gradients(at, Whole()), Shares::weight_of(share), latest_);
  }
  POOL_INLINE void weigh(Vector weight) { latest_ = hn::Mul(latest_, weight); }
  POOL_INLINE void end_window() {
    unrolled<Open>([&](int done) POOL_INLINE_LAMBDA {
      sums_[Open + 1 - done] = hn::Add(sums_[Open - done], latest_);
    });
    sums_[1] = latest_;
    latest_ = zero();
  }
  POOL_INLINE Vector next(int is_early) const { return sums_[Open + is_early]; }

 private:
  POOL_INLINE static Vector zero() { return hn::Zero(typename Shares::Tag()); }

  Vector sums_[Open + 2];  // entry n is that of the last n windows
  Vector latest_ = zero();
};

// The sums of a maximum, for each position of the latest window.
template <class Shares, int Kernel>
class MaximumSums {
  using Vector = typename Shares::Vector;
  using Folds = typename Shares::Folds;

 public:
  POOL_INLINE MaximumSums() {
    unrolled<Kernel>([&](int tap) POOL_INLINE_LAMBDA { sums_[tap] = zero(); });
  }
  POOL_INLINE void add(const Shares& shares, const RowShare& share, int64_t at) {
    Shares::add_matches(sums_, shares.gradients(at, Whole()),
                        hn::Sub(shares.indices(at, Whole()), Folds::indices_of(share.index)));
  }
  POOL_INLINE void weigh(Vector /*weight*/) {}
  POOL_INLINE void end_window() {}
  POOL_INLINE Vector next(int /*is_early*/) {
    const Vector first = sums_[0];
    unrolled<Kernel - 1>([&](int tap) POOL_INLINE_LAMBDA { sums_[tap] = sums_[tap + 1]; });
    sums_[Kernel - 1] = zero();
    return first;
  }

 private:
  POOL_INLINE static Vector zero() { return hn::Zero(typename Shares::Tag()); }

  Vector sums_[Kernel];
};

// Takes `Count` vectors of a pixel at a time. `Stride` is 0 if it is known only at run time.
template <class Shares, class Sums, int Count, int Stride>
[[gnu::noinline]] void walk_rows(const GatherArguments& arguments) {
  using T = typename Shares::T;
  constexpr int lanes = Shares::lanes;
  const Shares shares(arguments, arguments.column_weights);
  const GatherLine line = arguments.line;
  const int64_t stride = Stride > 0 ? Stride : line.stride;
  const int64_t early = Stride == 1 || Shares::is_maximum ? 1 : (line.kernel - 1) % stride + 1;
  const int64_t first_window = smaller(line.first_window(), 0);
  const int64_t first_position = first_window * stride - line.first_position;
  const int64_t channels = arguments.channels;
  // Stores wait for their cache lines one after another, unless those are asked for.
  const int64_t ahead = channels <= Count * lanes ? 1024 / sizeof(T) : Count * lanes;

  const auto walk = [&](const GatherRow& row, int64_t from, int64_t to,
                        int64_t second) POOL_INLINE_LAMBDA {
    const RowShare* const first_share = arguments.shares + row.first;
    const RowShare* const last_share = first_share + row.count;
    const uint64_t windows = row.count > 0 ? line.windows : 0;
    Sums sums[Count];
    const auto for_each_unit = [&](const auto& body) POOL_INLINE_LAMBDA {
      unrolled<Count>([&](int unit) POOL_INLINE_LAMBDA { body(sums[unit], unit * second); });
    };
    T* result = static_cast<T*>(shares.results) + to + row.to;
    int64_t position = first_position;
    const auto write = [&](auto is_early) POOL_INLINE_LAMBDA {
      const bool is_real =
          static_cast<uint64_t>(position++) < static_cast<uint64_t>(line.positions);
      typename Shares::Vector values[Count];
      unrolled<Count>([&](int unit)
                          POOL_INLINE_LAMBDA { values[unit] = sums[unit].next(is_early); });
      if (is_real) [[likely]] {
        unrolled<Count>([&](int unit) POOL_INLINE_LAMBDA {
          if (unit == 0 || lanes * sizeof(T) == 64) prefetch(result, ahead + unit * lanes);
          store(values[unit], result, unit * second, Whole());
        });
        result += line.step.to;
      }
    };
    for (int64_t window = first_window; position < line.positions; ++window) {
      if (static_cast<uint64_t>(window) < windows) [[likely]] {
        const RowShare* share = first_share;
        do {
          for_each_unit([&](Sums& sum, int64_t lane) POOL_INLINE_LAMBDA {
            sum.add(shares, *share, from + share->offset + lane);
          });
        } while (++share != last_share);
        if (!Shares::is_maximum && shares.column_weights != nullptr)
          for_each_unit([&](Sums& sum, int64_t)
                            POOL_INLINE_LAMBDA { sum.weigh(shares.weight_of(window)); });
        from += line.step.from;
      }
      for_each_unit([](Sums& sum, int64_t) POOL_INLINE_LAMBDA { sum.end_window(); });
      write(std::true_type());
      if constexpr (Stride == 2) early == 2 ? write(std::true_type()) : write(std::false_type());
      if constexpr (Stride == 0) {
        for (int64_t phase = 1; phase < early; ++phase) write(std::true_type());
        for (int64_t phase = early; phase < stride; ++phase) write(std::false_type());
      }
    }
  };
  for_each_row<0>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (const GatherRow* row = arguments.rows; row != arguments.rows + arguments.row_count;
         ++row) {
      if constexpr (Count == 1) {
        for (int64_t lane = 0; lane < channels; lane += lanes) {
          const int64_t first = smaller(lane, channels - lanes);
          walk(*row, from + first, to + first, 0);
        }
      } else {
        for (int64_t lane = 0; lane < channels; lane += 2 * lanes) {
          const int64_t first = smaller(lane, channels - lanes);
          walk(*row, from + first, to + first, smaller(lanes, channels - lanes - first));
        }
      }
    }
  });
}

template <class Shares, int Count>
void walk_on(const GatherArguments& arguments) {
  const GatherLine& line = arguments.line;
  const int64_t size = Shares::is_maximum ? line.kernel - 1 : (line.kernel - 1) / line.stride;
  unrolled_constants<most_walked_sums - 1>([&]<int Number>() POOL_INLINE_LAMBDA {
    constexpr int open = Number + 1;
    using Sums = std::conditional_t<Shares::is_maximum, MaximumSums<Shares, open + 1>,
                                    MeanSums<Shares, open>>;
    if (size != open) return;
    // A constant stride gains little where there is much to add.
    if constexpr (open <= (Shares::is_maximum ? 2 : 3)) {
      if (line.stride == 1) return walk_rows<Shares, Sums, Count, 1>(arguments);
      if constexpr (!Shares::is_maximum || open == 2) {
        if (line.stride == 2) return walk_rows<Shares, Sums, Count, 2>(arguments);
      }
    }
    walk_rows<Shares, Sums, Count, 0>(arguments);
  });
}

template <Reducer R>
void walk(const GatherArguments& arguments) {
  if constexpr (has_half_blocks<R>) {
    if (arguments.channels < Shares<R>::lanes) return walk_on<Shares<R, 32>, 1>(arguments);
  }
  if (arguments.channels == Shares<R>::lanes) return walk_on<Shares<R>, 1>(arguments);
  walk_on<Shares<R>, 2>(arguments);
}

}  // namespace

constinit const KernelTable<GatherArguments> walk_gather_table =
    compile_kernel<GatherArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::whole && is_for_gradients(R) && is_fast<R> &&
                    R.work == DataType::f32 && isa != Isa::sse42)
        return walk<R>;
    });

POOL_END_VECTOR_CODE
