#include "parser/problem.hpp"

#include "parser/names.hpp"

namespace bench {
namespace {

std::string pair_name(const std::string& source, const std::string& destination) {
  return source == destination ? source : source + ":" + destination;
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

std::string tensor_options(const Problem& problem) {
  if (problem.pass == Pass::reorder) {
    return "--sdt=" + name_of(type_names, problem.types.source) +
           " --ddt=" + name_of(type_names, problem.types.destination) +
           " --stag=" + name_of(problem.tags.source) +
           " --dtag=" + name_of(problem.tags.destination);
  }
  return "--dir=" + name_of(direction_names, problem.pass) + " --dt=" + type_of(problem) +
         " --tag=" + layout_of(problem) + " --alg=" + algorithm_of(problem);
}

std::string attribute_options(const Problem& problem) {
  std::string text;
  if (!problem.post_ops.text.empty()) text += " --attr-post-ops=" + problem.post_ops.text;
  if (problem.accumulation != Accumulation::strict) {
    text += " --attr-acc-mode=" + name_of(accumulation_names, problem.accumulation);
  }
  return text;
}

}  // namespace

std::string descriptor_of(const Problem& problem) {
  if (problem.foreign) return problem.foreign->text;
  return (problem.pass == Pass::reorder ? reorder_descriptor : pooling_descriptor)(problem.shape);
}

std::string to_string(const Problem& problem) {
  if (problem.foreign) return "--" + problem.foreign->driver + " " + problem.foreign->text;
  const std::string& name = problem.shape.name;
  return problem.unoffered + tensor_options(problem) + attribute_options(problem) + " " +
         descriptor_of(problem) + (name.empty() ? "" : "_n\"" + name + "\"");
}

std::string type_of(const Problem& problem) {
  if (problem.foreign) return "-";
  return pair_name(name_of(type_names, problem.types.source),
                   name_of(type_names, problem.types.destination));
}

std::string layout_of(const Problem& problem) {
  if (problem.foreign) return "-";
  return pair_name(name_of(problem.tags.source), name_of(problem.tags.destination));
}

std::string pass_of(const Problem& problem) {
  constexpr std::array passes = {"inference", "training", "backward", "reorder"};
  return problem.foreign ? "-" : passes[static_cast<size_t>(problem.pass)];
}

std::string algorithm_of(const Problem& problem) {
  return problem.foreign || problem.pass == Pass::reorder
             ? "-"
             : name_of(algorithm_names, problem.algorithm);
}

std::string kind_of(const Problem& problem) {
  if (problem.foreign) return problem.foreign->driver;
  const std::string& post_ops = problem.post_ops.text;
  return type_of(problem) + " " + layout_of(problem) + " " + pass_of(problem) +
         (post_ops.empty() ? "" : " " + post_ops) +
         (problem.accumulation == Accumulation::strict
              ? ""
              : " " + name_of(accumulation_names, problem.accumulation));
}

std::string label_of(const Problem& problem) {
  return problem.shape.name.empty() ? descriptor_of(problem) : problem.shape.name;
}

}  // namespace bench
