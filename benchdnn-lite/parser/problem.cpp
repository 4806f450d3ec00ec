#include "parser/problem.hpp"

#include "parser/names.hpp"

namespace bench {
namespace {

template <class T, size_t count>
std::string pair_name(const Named<T> (&table)[count], Pair<T> pair) {
  const std::string source = name_of(table, pair.source);
  return pair.source == pair.destination ? source : source + ":" + name_of(table, pair.destination);
}

std::string pooling_descriptor(const Shape& shape) {
  std::string text = "mb" + std::to_string(shape.batch) + "ic" + std::to_string(shape.channels);
  for (int index = 3 - shape.spatial_rank; index < 3; ++index) {
    const Axis& axis = shape.axes[index];
    const auto append = [&](char field, int64_t value) {
      text += std::string{field, "dhw"[index]} + std::to_string(value);
    };
    text += '_';
    append('i', axis.input);
    append('o', axis.output);
    append('k', axis.kernel);
    append('s', axis.stride);
    if (axis.dilation != 0) append('d', axis.dilation);
    append('p', axis.padding);
  }
  return text;
}

std::string reorder_descriptor(const Shape& shape) {
  std::string text = std::to_string(shape.batch) + "x" + std::to_string(shape.channels);
  for (int index = 3 - shape.spatial_rank; index < 3; ++index) {
    text += "x" + std::to_string(shape.axes[index].input);
  }
  return text;
}

std::string options(const Problem& problem) {
  if (problem.pass == Pass::reorder) {
    return "--sdt=" + name_of(type_names, problem.types.source) +
           " --ddt=" + name_of(type_names, problem.types.destination) +
           " --stag=" + name_of(tag_names, problem.tags.source) +
           " --dtag=" + name_of(tag_names, problem.tags.destination);
  }
  const std::string& post_ops = problem.post_ops.text;
  return "--dir=" + name_of(direction_names, problem.pass) +
         " --dt=" + pair_name(type_names, problem.types) +
         " --tag=" + pair_name(tag_names, problem.tags) +
         " --alg=" + name_of(algorithm_names, problem.algorithm) +
         (post_ops.empty() ? "" : " --attr-post-ops=" + post_ops);
}

}  // namespace

std::string descriptor_of(const Problem& problem) {
  return (problem.pass == Pass::reorder ? reorder_descriptor : pooling_descriptor)(problem.shape);
}

std::string to_string(const Problem& problem) {
  const std::string& name = problem.shape.name;
  return options(problem) + " " + descriptor_of(problem) +
         (name.empty() ? "" : "_n\"" + name + "\"");
}

std::string type_of(const Problem& problem) { return pair_name(type_names, problem.types); }

std::string layout_of(const Problem& problem) { return pair_name(tag_names, problem.tags); }

std::string pass_of(const Problem& problem) {
  constexpr std::array passes = {"inference", "training", "backward", "reorder"};
  return passes[static_cast<size_t>(problem.pass)];
}

std::string algorithm_of(const Problem& problem) {
  return problem.pass == Pass::reorder ? "-" : name_of(algorithm_names, problem.algorithm);
}

std::string kind_of(const Problem& problem) {
  const std::string& post_ops = problem.post_ops.text;
  return type_of(problem) + " " + layout_of(problem) + " " + pass_of(problem) +
         (post_ops.empty() ? "" : " " + post_ops);
}

std::string label_of(const Problem& problem) {
  return problem.shape.name.empty() ? descriptor_of(problem) : problem.shape.name;
}

}  // namespace bench
