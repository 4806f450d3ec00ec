#include "obstacle.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "element.hpp"
#include "parser/names.hpp"
#include "tensor.hpp"
#include "windows.hpp"

namespace bench {
namespace {

constexpr double usable_share_of_memory = 0.75;
// The checker holds up to six planes, of two doubles an element.
constexpr double checker_bytes_per_plane_element = 6 * 16;

std::vector<TensorInfo> tensors_of(const Problem& problem) {
  std::vector<TensorInfo> tensors = {source_info(problem), destination_info(problem)};
  if (problem.has_workspace()) tensors.push_back(workspace_info(problem));
  for (const PostOp& post_op : problem.post_ops.chain) {
    if (post_op.operation->is_binary()) tensors.push_back(operand_info(problem, post_op));
  }
  return tensors;
}

std::string gibibytes(double bytes) {
  return std::to_string(std::llround(bytes / 0x1p30)) + " GiB";
}

}  // namespace

std::string find_obstacle(const Problem& problem) {
  const std::string lacks = "benchdnn-lite does not offer ";
  if (problem.foreign) return problem.foreign->reason;
  if (!problem.unoffered.empty())
    return lacks + problem.unoffered.substr(0, problem.unoffered.find(' '));
  if (!problem.post_ops.is_offered) return lacks + "--attr-post-ops=" + problem.post_ops.text;
  if (problem.shape.batch == 0) return "the batch is empty";
  for (const TensorInfo& tensor : tensors_of(problem)) {
    const int rank = 2 + tensor.spatial_rank;
    if (!is_offered(tensor.type)) return lacks + name_of(type_names, tensor.type);
    if (!at_rank(tensor.tag, rank)) {
      return "the tag " + name_of(tensor.tag) + " is not for " + std::to_string(rank) +
             " dimensions";
    }
  }
  return {};
}

std::string explain_refusal(const Problem& problem) {
  const auto has_empty_window = [](const Axis& axis) {
    return Taps(axis, 0).count == 0 || Taps(axis, axis.output - 1).count == 0;
  };
  const bool divides_by_zero = problem.algorithm == Algorithm::average_without_padding &&
                               std::ranges::any_of(problem.shape.axes, has_empty_window);
  return divides_by_zero ? "; avg_np has a window that lies wholly in the padding" : "";
}

std::string find_memory_obstacle(const Problem& problem, bool is_checked) {
  double needed = 0;
  int64_t largest_plane = 0;
  for (const TensorInfo& tensor : tensors_of(problem)) {
    const int bytes = element_size(tensor.type) + (is_checked ? int{sizeof(double)} : 0);
    needed += static_cast<double>(tensor.layout().element_count()) * bytes;
    largest_plane = std::max(largest_plane, tensor.sizes[2] * tensor.sizes[3] * tensor.sizes[4]);
  }
  if (is_checked) needed += static_cast<double>(largest_plane) * checker_bytes_per_plane_element;
  const auto memory = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (needed <= memory * usable_share_of_memory) return {};
  return "it needs " + gibibytes(needed) + ", too much of the machine's " + gibibytes(memory);
}

}  // namespace bench
