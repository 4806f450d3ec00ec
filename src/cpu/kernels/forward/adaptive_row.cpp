// One window at a time, found as a line is drawn (Bresenham). Windows differ by one tap at most,
// and that tap is taken without a branch.
#include "cpu/kernels/interface/adaptive_row.hpp"
#include "cpu/kernels/loops/compile.hpp"
#include "cpu/kernels/loops/sweep.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class VectorReducer>
[[gnu::noinline]] void reduce_rows(const AdaptiveRowArguments& arguments) {
  const VectorReducer reducer(arguments);
  const int64_t channels = arguments.channels;
  const int64_t outputs = arguments.outputs;
  const int64_t quotient = arguments.inputs / outputs;
  const int64_t excess = arguments.inputs % outputs;
  const int64_t shortest = quotient + (excess != 0 ? 1 : 0);
  void* const values = arguments.to_values;
  void* const indices = arguments.to_indices;
  const hn::Vec<typename VectorReducer::Tag> keeps[2] = {
      {hn::Zero(typename VectorReducer::Tag())}, hn::Not(hn::Zero(typename VectorReducer::Tag()))};
  for_each_row<0>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    int64_t remainder = arguments.remainder;
    for (const int64_t end = to + arguments.count * channels; to < end; to += channels) {
      const auto read = [&](int64_t tap) POOL_INLINE_LAMBDA {
        return reducer.read(from + tap * channels, tap, Whole());
      };
      remainder += excess;
      const int64_t is_longer = remainder > outputs ? 1 : 0;
      const int64_t carry = remainder >= outputs ? 1 : 0;
      remainder -= outputs & -carry;

      auto state = read(0);
      for (int64_t tap = 1; tap < shortest; ++tap) state = VectorReducer::take(state, read(tap));
      auto last = read(shortest - 1 + is_longer);
      // An extremum may take its last tap twice.
      if constexpr (VectorReducer::kind.fold == Fold::add)
        last.value = hn::And(last.value, keeps[is_longer]);
      state = reducer.settled(VectorReducer::take(state, last));
      store(state.value, values, to, Whole());
      if constexpr (VectorReducer::has_indices) store(state.index, indices, to, Whole());
      from += (quotient + carry) * channels;
    }
  });
}

// Short loads seldom straddle cache lines.
template <Reducer R>
void adaptive_row(const AdaptiveRowArguments& arguments) {
  if (arguments.channels <= Vectorized<R, 16>::lanes)
    return reduce_rows<Vectorized<R, 16>>(arguments);
  reduce_rows<Vectorized<R>>(arguments);
}

}  // namespace

constinit const KernelTable<AdaptiveRowArguments> adaptive_row_table =
    compile_kernel<AdaptiveRowArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::middle) return adaptive_row<R>;
    });

POOL_END_VECTOR_CODE
