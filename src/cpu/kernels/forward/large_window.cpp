// Windows with too many taps to list, each read once from end to end. A few taps at a time are
// reduced for a strip of the length, and the strip's states wait in levels, like the digits of a
// counter, so that a long sum does not drift.
#include "cpu/kernels/interface/direct.hpp"
#include "cpu/kernels/loops/chains.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class VectorReducer, class Vectors>
class LargeWindow {
  using State = typename VectorReducer::State;
  static constexpr int lanes = VectorReducer::lanes;
  static constexpr bool is_full = std::is_same_v<Vectors, FullVectors>;
  static constexpr int chains = is_full ? 4 : 2;  // checking amounts hides half a latency
  static constexpr bool sums_bytes =
      VectorReducer::sums_bytes && sizeof(typename VectorReducer::Work) == 4;
  static constexpr int levels = VectorReducer::kind.fold == Fold::add &&
                                        std::is_floating_point_v<typename VectorReducer::Work>
                                    ? 6
                                    : 1;
  static constexpr int64_t strip_size = 12288 / levels / sizeof(State);
  static_assert(strip_size % chains == 0);

 public:
  [[gnu::noinline]] static void run(const LargeWindowArguments& arguments) {
    const LargeWindow window(arguments);
    const int64_t length = larger(arguments.length, lanes);
    const int64_t vectors = (length + lanes - 1) / lanes;
    for_each_row<0>(arguments, [&](int64_t from, int64_t to, int64_t index) POOL_INLINE_LAMBDA {
      for (int64_t first = 0; first < vectors; first += strip_size) {
        window.run_strip(arguments, from + first * lanes, to + first * lanes, index,
                         smaller(strip_size, vectors - first), length - (first + 1) * lanes);
      }
    });
  }

 private:
  POOL_INLINE explicit LargeWindow(const LargeWindowArguments& arguments)
      : reducer_(arguments),
        divisor_(reducer_.divisor(arguments.divisor)),
        vectors_(arguments, arguments.length),
        taps_(arguments.window[0]) {}

  // No vector starts after lane `last`.
  POOL_INLINE void run_strip(const LargeWindowArguments& arguments, int64_t from, int64_t to,
                             int64_t index, int64_t vectors, int64_t last) const {
    // Vectors go in groups, the last of which may overlap the one before. Whole groups may be cut
    // off the length without changing any sum.
    const bool has_groups = is_full && arguments.length >= chains * lanes;
    const int64_t size = has_groups && (sums_bytes || vectors % chains > 1)
                             ? (vectors + chains - 1) / chains * chains
                             : vectors;
    const int64_t grouped = has_groups ? size / chains * chains : 0;
    const auto lane_of = [&](int64_t number) POOL_INLINE_LAMBDA {
      const int64_t later = number < grouped ? chains - 1 - number % chains : 0;
      return smaller(number * lanes, last - later * lanes);
    };
    State states[levels][strip_size];
    int counts[levels] = {};
    int used = 1;
    const auto clear = [&](int level) POOL_INLINE_LAMBDA {
      for (int64_t number = 0; number < size; ++number) states[level][number] = reducer_.start;
      counts[level] = 0;
    };
    const auto carry = [&](int level) POOL_INLINE_LAMBDA {
      for (int64_t number = 0; number < size; ++number) {
        states[level + 1][number] =
            VectorReducer::merge(states[level + 1][number], states[level][number]);
      }
    };
    clear(0);
    // Each tap of a long strip is a stream of its own. Prefetchers follow only so many, and they
    // may all fall in one set of the cache.
    const int64_t tap_bytes = taps_.from * traits(VectorReducer::kind.element).bytes;
    // The more vectors go together, the fewer chains each has, and none may drift.
    const int64_t together = !is_full || levels == 1 ? 1 : has_groups ? chains : smaller(size, 2);
    const int64_t longest = part_size * chains / together;
    const int64_t at_once =
        size <= chains && !has_groups
            ? longest
            : clamped(16384 / larger(tap_bytes, 1), 8, longest) / chains * chains;
    // Groups cross the same taps in turn, which prefetchers cannot follow. Taps that lie whole
    // pages apart share a set of the cache, and would evict one another.
    const int64_t ahead = arguments.prefetches && tap_bytes % 4096 != 0 ? at_once * taps_.from : 0;
    const auto& [inner, middle, outer] = arguments.window;
    for (int64_t plane = 0; plane < outer.count; ++plane) {
      for (int64_t row = 0; row < middle.count; ++row) {
        for (int64_t tap = 0; tap < inner.count; tap += at_once) {
          const int64_t at = from + plane * outer.from + row * middle.from + tap * inner.from;
          const int64_t first_index =
              index + plane * outer.index + row * middle.index + tap * inner.index;
          const int64_t count = smaller(at_once, inner.count - tap);
          int64_t number = 0;
          for (; number < grouped; number += chains) {
            take<is_full ? chains : 1>(&states[0][number], at + lane_of(number), first_index, count,
                                       ahead);
          }
          if constexpr (is_full && is_fast<VectorReducer::kind> && !sums_bytes) {
            for (; (number + 1) * lanes <= last && number + 1 < size; number += 2)
              take<2>(&states[0][number], at + number * lanes, first_index, count);
          }
          for (; number < size; ++number) {
            take<1>(&states[0][number], at + lane_of(number), first_index, count);
          }
          for (int level = 0; level + 1 < levels && ++counts[level] == part_size; ++level) {
            if (level + 1 == used) clear(used++);
            carry(level);
            clear(level);
          }
        }
      }
    }
    for (int level = 0; level + 1 < used; ++level) carry(level);
    for (int64_t number = 0; number < size; ++number) {
      reducer_.write(reducer_.settled(states[used - 1][number]), divisor_, to + lane_of(number),
                     vectors_.to_write(0));
    }
  }

  // Into `Count` neighbouring vectors' totals. Together they have enough chains to hide a latency.
  template <int Count>
  POOL_INLINE void take(State* totals, int64_t at, int64_t index, int64_t count,
                        int64_t ahead = 0) const {
    constexpr int each = chains / Count;
    const int64_t step = taps_.from;
    State states[Count][each];
    unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA {
      states[chain % Count][chain / Count] = reducer_.start;
    });
    if constexpr (sums_bytes && Count == chains) {
      State sums[chains];
      reducer_.sum_bytes(at, step, std::exchange(count, 0), sums);
      unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA { states[chain][0] = sums[chain]; });
    }
    // Chains share an index until the end. A gradient's indices are matched as they are read.
    const int64_t index_step = matches_indices(VectorReducer::kind.reading) ? taps_.index : 0;
    const auto take_taps = [&]<int Taps, bool Prefetches = false>() POOL_INLINE_LAMBDA {
      for (; count >= Taps; count -= Taps, at += Taps * step, index += Taps * taps_.index) {
        const Cursor cursor = reducer_.moved(at);
        if constexpr (Prefetches) {
          VectorReducer::prefetch_pair(cursor, ahead);
          VectorReducer::prefetch_pair(cursor, ahead + 2 * lanes);
        }
        unrolled<Taps * Count>([&](int chain) POOL_INLINE_LAMBDA {
          const int tap = chain / Count;
          const int64_t offset = tap * step + chain % Count * lanes;
          State& state = states[chain % Count][tap];
          state = VectorReducer::take(state, reducer_.read(cursor, offset, index + tap * index_step,
                                                           vectors_.to_read(at + offset)));
        });
      }
    };
    if constexpr (Count == chains && !sums_bytes && is_fast<VectorReducer::kind>) {
      if (ahead != 0) take_taps.template operator()<1, true>();
    }
    take_taps.template operator()<each>();
    if constexpr (each > 1) take_taps.template operator()<1>();
    unrolled<Count>([&](int number) POOL_INLINE_LAMBDA {
      unrolled<each - 1>([&](int chain) POOL_INLINE_LAMBDA {
        states[number][chain + 1] =
            VectorReducer::reindexed(states[number][chain + 1], (chain + 1) * taps_.index);
      });
      totals[number] =
          VectorReducer::take(totals[number], VectorReducer::merge_all(states[number]));
    });
  }

  const VectorReducer reducer_;
  const typename VectorReducer::Divisor divisor_;
  const Vectors vectors_;
  const Loop taps_;
};

}  // namespace

constinit const KernelTable<LargeWindowArguments> large_window_table =
    compile_kernel<LargeWindowArguments>([]<Reducer R, Role> {
      constexpr bool has_full = is_fast<R> || Vectorized<R>::sums_bytes;
      return run_widest<R, LargeWindow, has_full, has_half_blocks<R>, LargeWindowArguments>;
    });

POOL_END_VECTOR_CODE
