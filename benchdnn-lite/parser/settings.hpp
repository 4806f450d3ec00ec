// The options in force, which hold for the problems after them.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "parser/pattern.hpp"
#include "parser/problem.hpp"

namespace bench {

struct Settings {
  // Throws SyntaxError. An empty value restores the option's default.
  void set(const std::string& name, std::string_view value);
  // As in benchdnn, the engine stays.
  void reset();

  std::vector<Pass> passes = {Pass::training};
  std::vector<Pair<Type>> types = {{Type::f32, Type::f32}};
  std::vector<Pair<Tag>> tags = {{}};
  std::vector<Algorithm> algorithms;  // none: max, or a random layer's own
  std::vector<PostOps> post_ops = {{}};
  std::vector<Accumulation> accumulations = {Accumulation::strict};
  std::vector<int64_t> batches = {0};  // zero keeps the descriptor's own
  // For reorders.
  Pair<std::vector<Type>> reorder_types = {{Type::f32}, {Type::f32}};
  Pair<std::vector<Tag>> reorder_tags = {{Tag{}}, {Tag{}}};
  // By option, a word for each of its values, which is empty where the value asks for nothing.
  std::map<std::string, std::vector<std::string>> unoffered;
  std::shared_ptr<const Pattern> pattern;
  std::shared_ptr<const KernelFilter> kernel_filter;
};

}  // namespace bench
