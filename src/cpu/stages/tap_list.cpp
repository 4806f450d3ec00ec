#include "cpu/stages/tap_list.hpp"

#include <cstring>
#include <utility>

#include "common/arithmetic.hpp"

namespace pool {
namespace {

// The kernel takes four vectors at a time, from the length or from the innermost loop. That loop's
// results must have the same indices.
class TapList {
 public:
  TapList(const Context& context, Role role, LoopNest& nest, DirectArguments& arguments)
      : context_(context),
        role_(role),
        lanes_(context.lowered.vector_lanes()),
        nest_(nest),
        arguments_(arguments) {}

  void run() {
    arguments_.length = nest_.take_contiguous().count;
    const bool is_long = arguments_.length >= 4 * lanes_;
    innermost_ = nest_.take(
        [&](const Loop& loop) { return loop.index == 0 && (is_long || loop.count >= 4); });
    if (innermost_.count == 1) innermost_ = take_any();
    if (has_room_for_whole_vectors()) run_as_whole_vectors();

    run_turns(innermost_.count);
  }

 private:
  Loop take_any() {
    return nest_.take([](const Loop& loop) { return loop.index == 0; });
  }

  // Runs the first turns of the innermost loop, and leaves the rest.
  void run_turns(int64_t count) {
    const auto& kernel =
        kernel_for_taps(context_.lowered, context_.reducer, role_, arguments_.tap_count,
                        arguments_.length, arguments_.prefetch_distance != 0);
    context_.run(context_.find(kernel, role_), arguments_,
                 {count, innermost_.from, innermost_.to, 0}, nest_);
    arguments_.from += count * innermost_.from;
    arguments_.to += count * innermost_.to;
    innermost_.count -= count;
  }

  bool has_room_for_whole_vectors() const {
    const int64_t length = arguments_.length;
    const bool has_own_kernel = 2 * length == lanes_ && lanes_ > 8;
    return length < lanes_ && !has_own_kernel && innermost_.to == length &&
           innermost_.from >= length && arguments_.readable.end > 0 && innermost_.count >= 8 &&
           innermost_.count * length >= 2 * lanes_ && !whole_vectors_switch.is_off;
  }

  // Narrow pixels are faster as whole vectors, whose junk the next pixel overwrites. Only the last
  // few of a row have no room for that.
  void run_as_whole_vectors() {
    const int64_t length = std::exchange(arguments_.length, lanes_);
    run_turns(innermost_.count - (lanes_ - 1) / length);
    arguments_.length = length;
    if (innermost_.count < 4) nest_.add(std::exchange(innermost_, take_any()));
  }

  const Context& context_;
  const Role role_;
  const int64_t lanes_;
  LoopNest& nest_;
  DirectArguments& arguments_;
  Loop innermost_;
};

}  // namespace

const Kernel<DirectArguments>& kernel_for_taps(const Lowered& lowered, int reducer, Role role,
                                               int64_t taps, int64_t length, bool prefetches) {
  const bool has_few = are_few(taps) && !prefetches && length >= lowered.vector_lanes() &&
                       few_taps_kernel.is_offered(lowered.isa, reducer, role);
  return has_few ? few_taps_kernel : direct_kernel;
}

void run_tap_list(const Context& context, Role role, LoopNest& nest, DirectArguments& arguments) {
  TapList(context, role, nest, arguments).run();
}

LoopNest loops_over_bytes(DataType type, const Sizes& sizes, const Strides& strides) {
  const int64_t bytes = traits(type).bytes;
  LoopNest nest;
  nest.add({bytes, 1, 1, 0});
  for (int number = dimension::channel; number >= 0; --number)
    nest.add({sizes[number], strides[number] * bytes, strides[number] * bytes, 0});
  return nest;
}

// As the maximum of no bytes, which starts from 0.
void clear(const Context& context, DataType type, void* first, const Sizes& sizes,
           const Strides& strides) {
  static constexpr Constants zero;
  constexpr int reducer = number_of(catalogue::extremum(DataType::u8, Fold::max));
  LoopNest nest = loops_over_bytes(type, sizes, strides);
  DirectArguments arguments;
  arguments.to_values = first;
  arguments.constants = &zero;
  arguments.length = nest.take_contiguous().count;
  // Only long runs repay a call of memset.
  if (arguments.length >= 256 && !context.is_dry) {
    return nest.for_each([&](int64_t, int64_t to, int64_t) {
      std::memset(static_cast<std::byte*>(first) + to, 0, arguments.length);
    });
  }
  context.run({direct_kernel.find(context.lowered.isa, reducer, Role::whole)}, arguments, nest);
}

void clear(const Context& context, DataType type, const View& view) {
  clear(context, type, static_cast<std::byte*>(view.values) + view.first * traits(type).bytes,
        sizes_of(view.box), view.strides);
}

}  // namespace pool
