// Long windows at stride 1 along one line, in three operations a result whatever their length (van
// Herk). Lanes lie across the line. The outputs are cut into blocks no longer than a window; each
// window is then a suffix of its block's own positions, a middle that they all share, and a prefix
// of the positions one window further on.
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/kernels/loops/chains.hpp"
#include "cpu/kernels/loops/compile.hpp"

#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class VectorReducer, class Vectors>
class VanHerk {
  using State = typename VectorReducer::State;
  // A cache line at least, within the stack's budget.
  static constexpr int unit_count =
      std::is_same_v<Vectors, FullVectors> ? clamped(128 / sizeof(State), 1, 2) : 1;
  static constexpr int64_t ahead = 2 * unit_count * VectorReducer::lanes;
  using AllUnits = Units<unit_count, VectorReducer::lanes>;

  struct Group {
    State states[unit_count];
  };

 public:
  [[gnu::noinline]] static void run(const SlidingArguments& arguments) {
    const AllUnits units(arguments.length, arguments.loops[0]);
    const VanHerk van_herk(arguments, units);
    const Line& line = arguments.line;
    const int64_t block = smaller(line.kernel, part_size * most_parts);
    for (int64_t first = 0; first < line.outputs; first += block) {
      const int64_t count = smaller(block, line.outputs - first);
      sweep(arguments, units,
            [&](int64_t from, int64_t to, int64_t, int64_t room) POOL_INLINE_LAMBDA {
              van_herk.run_block(from, to + first * van_herk.step_.to, room, line.start + first,
                                 count);
            });
    }
  }

 private:
  POOL_INLINE VanHerk(const SlidingArguments& arguments, const AllUnits& units)
      : reducer_(arguments),
        divisor_(reducer_.divisor(arguments.divisor)),
        vectors_(arguments, arguments.length),
        units_(units),
        step_(arguments.line.step),
        inputs_(arguments.line.inputs),
        kernel_(arguments.line.kernel) {}

  // Indices count from `start`, where the block's first window does.
  POOL_INLINE void run_block(int64_t from, int64_t to, int64_t room, int64_t start,
                             int64_t count) const {
    Group suffixes[part_size];
    Group later_parts[most_parts];
    const int64_t parts = (count + part_size - 1) / part_size;
    later_parts[parts - 1] = empty();
    if (count < kernel_) later_parts[parts - 1] = fold(from, start, start + count, start + kernel_);
    for (int64_t part = parts - 1; part > 0; --part) {
      const int64_t end = start + smaller((part + 1) * part_size, count);
      later_parts[part - 1] =
          join(fold(from, start, start + part * part_size, end), later_parts[part]);
    }
    Group earlier_prefixes = empty();
    for (int64_t part = 0; part < parts; ++part) {
      const int64_t first = part * part_size;
      const int64_t size = smaller(part_size, count - first);
      const Group rest = part == 0 ? later_parts[0] : join(later_parts[part], earlier_prefixes);
      // A sum keeps the rest out of its chain, which would otherwise be twice as long.
      constexpr bool is_sum = VectorReducer::kind.fold == Fold::add;
      Group suffix = is_sum ? empty() : rest;
      for (int64_t number = size - 1; number >= 0; --number) {
        take<true>(suffix, from, start, start + first + number);
        suffixes[number] = is_sum ? join(suffix, rest) : suffix;
      }
      Group prefix = empty();
      for (int64_t number = 0; number < size; ++number) {
        const int64_t output = first + number;
        write(join(suffixes[number], prefix), output, to + output * step_.to, room);
        if (output + 1 < count) take<false>(prefix, from, start, start + kernel_ + output);
      }
      if (part + 1 < parts) earlier_prefixes = join(earlier_prefixes, prefix);
    }
  }

  POOL_INLINE Group empty() const {
    Group group;
    unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA { group.states[unit] = reducer_.start; });
    return group;
  }

  template <bool IsEarlier>
  POOL_INLINE void take(Group& group, int64_t from, int64_t start, int64_t position) const {
    if (static_cast<uint64_t>(position) >= static_cast<uint64_t>(inputs_)) return;
    // Each position is a stream of its own, and prefetchers follow only so many.
    if (unit_count > 1)
      VectorReducer::prefetch_at(reducer_.moved(from + position * step_.from), ahead);
    unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
      const int64_t at = from + units_.from[unit] + position * step_.from;
      const State tap = reducer_.read(at, (position - start) * step_.index, vectors_.to_read(at));
      State& state = group.states[unit];
      state = IsEarlier ? VectorReducer::take_earlier(state, tap) : VectorReducer::take(state, tap);
    });
  }

  POOL_INLINE static Group join(Group earlier, const Group& later) {
    unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
      earlier.states[unit] = VectorReducer::take(earlier.states[unit], later.states[unit]);
    });
    return earlier;
  }

  // In halves, so that a long sum does not drift.
  [[gnu::noinline]] Group fold(int64_t from, int64_t start, int64_t begin, int64_t end) const {
    begin = larger(begin, 0);
    end = smaller(end, inputs_);
    if (end - begin > part_size) {
      const int64_t middle = begin + (end - begin) / 2;
      return join(fold(from, start, begin, middle), fold(from, start, middle, end));
    }
    Group group = empty();
    for (int64_t position = begin; position < end; ++position)
      take<false>(group, from, start, position);
    return group;
  }

  POOL_INLINE void write(const Group& group, int64_t output, int64_t to, int64_t room) const {
    if (unit_count > 1) reducer_.prefetch_results(to + ahead);
    unrolled<unit_count>([&](int unit) POOL_INLINE_LAMBDA {
      const State state = VectorReducer::reindexed(group.states[unit], -output * step_.index);
      reducer_.write(reducer_.settled(state), divisor_, to + units_.to[unit],
                     vectors_.to_write(room - units_.to[unit]));
    });
  }

  const VectorReducer reducer_;
  const typename VectorReducer::Divisor divisor_;
  const Vectors vectors_;
  const AllUnits units_;
  const Loop step_;
  const int64_t inputs_;
  const int64_t kernel_;
};

}  // namespace

constinit const KernelTable<SlidingArguments> van_herk_table =
    compile_kernel<SlidingArguments>([]<Reducer R, Role> {
      if constexpr (!matches_indices(R.reading) && !sums_integers(R))
        return run_widest<R, VanHerk, is_fast<R>, has_half_blocks<R>, SlidingArguments>;
    });

POOL_END_VECTOR_CODE
