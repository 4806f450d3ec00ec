#include "core/describe.hpp"

#include <sstream>

namespace pool::test {
namespace {

template <class Enum>
const char* name_of(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<int>(value)];
}

std::string describe(const Tensor& tensor) {
  return test::describe(tensor.type, tensor.layout) + " scale " + test::describe(tensor.scale) +
         " zero point " + std::to_string(tensor.zero_point);
}

void print(std::ostream& text, const Axis& axis) {
  text << "\n  axis " << axis.input << " -> " << axis.output;
  if (axis.adaptive) {
    text << " adaptive";
    return;
  }
  text << " kernel " << axis.kernel << " stride " << axis.stride << " dilation " << axis.dilation
       << " padding " << axis.pad_before << "," << axis.pad_after;
}

void print(std::ostream& text, const PostOp& post_op) {
  text << "\n  post-op " << static_cast<int>(post_op.operation) << " alpha " << post_op.alpha
       << " beta " << post_op.beta << " scale " << post_op.scale;
  for (const Operand* operand : {&post_op.operand, &post_op.condition}) {
    if (operand->layout.rank != 0) text << "; " << test::describe(operand->type, operand->layout);
  }
}

}  // namespace

std::string describe(double value) {
  std::ostringstream text;
  text.precision(17);
  text << value;
  return text.str();
}

std::string describe(const Dims& values, int count) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    text += (index == 0 ? "" : ",") + std::to_string(values[index]);
  }
  return "[" + text + "]";
}

std::string describe(DataType type, const Layout& layout) {
  std::ostringstream text;
  text << traits(type).name << describe(layout.sizes, layout.rank) << " strides "
       << describe(layout.strides, layout.rank) << " offset " << layout.offset;
  if (layout.block_count != 0) {
    text << " blocks " << describe(layout.block_sizes, layout.block_count) << " on "
         << describe(layout.block_axes, layout.block_count);
  }
  if (layout.padded_sizes != layout.sizes) {
    text << " padded to " << describe(layout.padded_sizes, layout.rank) << " from "
         << describe(layout.padded_offsets, layout.rank);
  }
  return text.str();
}

std::string describe(const Problem& problem) {
  std::ostringstream text;
  text << name_of(problem.direction, {"forward ", "backward "})
       << name_of(problem.reduction, {"max", "min", "sum", "mean", "root_mean_square", "lp"})
       << ", divisor "
       << name_of(problem.divisor, {"whole_kernel", "padded_window", "real_elements", "fixed"})
       << " (" << problem.fixed_divisor << "), power " << problem.power << ", NaN "
       << name_of(problem.nan_rule, {"skipped", "propagated"}) << ", start "
       << problem.extremum_start << ", empty " << problem.empty_value << ", ties "
       << name_of(problem.ties, {"to_even", "away_from_zero"}) << "\n  source "
       << describe(problem.source) << "\n  destination " << describe(problem.destination);
  if (problem.has_indices()) {
    text << "\n  indices "
         << name_of(problem.index_kind, {"", "tap ", "plane ", "tensor ", "tensor_column_major "})
         << describe(problem.indices.type, problem.indices.layout);
  }
  for (const Axis& axis : problem.axes) print(text, axis);
  for (const PostOp& post_op : problem.post_ops) print(text, post_op);
  return text.str();
}

}  // namespace pool::test
