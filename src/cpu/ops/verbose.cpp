#include "cpu/ops/verbose.hpp"

#include <algorithm>
#include <cinttypes>

#include "cpu/ops/reorder/reorder.hpp"
#include "cpu/ops/unpool/unpool.hpp"

namespace pool {
namespace {

// Tensors are lifted to three spatial axes; the leading ones that do nothing are not shown.
template <class IsIdle>
int count_idle_axes(const IsIdle& is_idle) {
  return !is_idle(0) ? 0 : !is_idle(1) ? 1 : 2;
}

void add_layout_kind(Message& line, const Layout& layout) {
  const bool is_image = layout.rank >= 3 && layout.rank <= 5;
  const int64_t lanes = is_image ? dense_lanes(with_three_spatial_axes(layout)) : 0;
  if (lanes == 0) return line.add("%s", layout.block_count == 0 ? "strided" : "blocked");
  if (layout.block_count != 0) return line.add("blocked_%" PRId64, lanes);
  line.add("%s", lanes == 1 ? "plain" : "channels_last");
}

void add_tensor(Message& line, const Tensor& tensor, int idle_axes) {
  line.add(" %s ", traits(tensor.type).name);
  if (tensor.scale != 1 || tensor.zero_point != 0) {
    line.add("(scale %g, zero point %d) ", tensor.scale, tensor.zero_point);
  }
  add_layout_kind(line, tensor.layout);
  for (int axis = 0; axis < tensor.layout.rank; axis += axis == 1 ? 1 + idle_axes : 1) {
    line.add("%c%" PRId64, axis == 0 ? ' ' : 'x', tensor.layout.sizes[axis]);
  }
}

void add_tensors(Message& line, const Tensor& input, const Tensor& output, int idle_axes) {
  add_tensor(line, input, idle_axes);
  line.add(" ->");
  add_tensor(line, output, idle_axes);
}

void add_window(Message& line, std::span<const Axis> axes) {
  if (std::ranges::any_of(axes, &Axis::adaptive)) return line.add(", adaptive");
  const auto add_field = [&](const char* name, int64_t Axis::*field, int64_t unremarkable) {
    if (std::ranges::count(axes, unremarkable, field) == std::ssize(axes)) return;
    line.add("%s", name);
    for (const Axis& axis : axes)
      line.add("%c%" PRId64, &axis == &axes[0] ? ' ' : 'x', axis.*field);
  };
  add_field(", kernel", &Axis::kernel, 0);
  add_field(" stride", &Axis::stride, 0);
  add_field(" dilation", &Axis::dilation, 1);
  add_field(" pad_before", &Axis::pad_before, 0);
  add_field(" pad_after", &Axis::pad_after, 0);
}

void add_indices(Message& line, IndexKind kind) {
  constexpr std::array names = {"no", "tap", "plane", "tensor", "tensor_column_major"};
  if (kind != IndexKind::none) line.add(", %s indices", names[static_cast<size_t>(kind)]);
}

}  // namespace

void print_execution(const Problem& problem, const char* kernel_name, double milliseconds) {
  constexpr std::array reductions = {"max", "min", "sum", "mean", "root_mean_square", "lp"};
  const int idle_axes = count_idle_axes([&](int number) {
    const Axis& axis = problem.axes[number];
    return axis.input == 1 && axis.output == 1 && axis.kernel == 1;
  });
  Message line;
  line.add("%s %s %s,", kernel_name, problem.is_forward() ? "forward" : "backward",
           reductions[static_cast<size_t>(problem.reduction)]);
  add_tensors(line, problem.input(), problem.output(), idle_axes);
  add_window(line, std::span(problem.axes).subspan(idle_axes));
  add_indices(line, problem.index_kind);
  if (!problem.post_ops.empty()) line.add(", post-ops %zu", problem.post_ops.size());
  line.add(", %.4f ms", milliseconds);
}

void print_execution(const Unpool& unpool, const char* kernel_name, double milliseconds) {
  const int idle_axes = count_idle_axes([&](int number) {
    return unpool.input.layout.sizes[2 + number] == 1 &&
           unpool.output.layout.sizes[2 + number] == 1;
  });
  Message line;
  line.add("%s unpool,", kernel_name);
  add_tensors(line, unpool.input, unpool.output, idle_axes);
  add_indices(line, unpool.index_kind);
  line.add(", %.4f ms", milliseconds);
}

void print_execution(const Reorder& reorder, const char* kernel_name, double milliseconds) {
  Message line;
  line.add("%s reorder,", kernel_name);
  const Tensor source{reorder.source_type, reorder.source};
  const Tensor destination{reorder.destination_type, reorder.destination};
  add_tensors(line, source, destination, 0);
  line.add("%s, %.4f ms", reorder.has_arithmetic() ? ", rescaled" : "", milliseconds);
}

}  // namespace pool
