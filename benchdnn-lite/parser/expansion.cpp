#include "parser/expansion.hpp"

#include <utility>

#include "parser/shape.hpp"
#include "parser/text.hpp"

namespace bench {
namespace {

// oneDNN gives a destination the layout of its source, and has no choice of its own for a source.
void settle_any(Pair<Tag>& tags) {
  if (tags.source.is_any()) tags.source = tags.destination.is_any() ? Tag{} : tags.destination;
  if (tags.destination.is_any()) tags.destination = tags.source;
}

}  // namespace

void Expansion::check_count(size_t count) const {
  if (count > max_problems_) {
    throw SyntaxError("more than " + std::to_string(max_problems_) + " problems");
  }
}

Problem& Expansion::start() {
  check_count(made_ + 1);
  variants_.clear();
  return variants_.emplace_back();
}

// Replaces each variant by one for every value.
template <class T, class Set>
void Expansion::vary(const std::vector<T>& values, Set set) {
  check_count(made_ + variants_.size() * values.size());
  for (const Problem& original : std::exchange(variants_, {})) {
    for (const T& value : values) set(variants_.emplace_back(original), value);
  }
}

void Expansion::vary_unoffered(const Settings& settings) {
  for (const auto& [name, words] : settings.unoffered) {
    vary(words, [](Problem& p, const std::string& word) { p.unoffered += word; });
  }
}

void Expansion::finish(const Settings& settings) {
  made_ += variants_.size();
  for (Problem& problem : variants_) {
    check_sizes(problem.shape);
    settle_any(problem.tags);
    problem.kernel_filter = settings.kernel_filter;
    if (!settings.pattern || settings.pattern->matches(problem)) {
      problems_.push_back(std::move(problem));
    }
  }
}

void Expansion::add_poolings(const Settings& settings, const Layer& layer) {
  start().shape = layer.shape;
  vary(settings.passes, [](Problem& p, Pass pass) { p.pass = pass; });
  vary(settings.types, [](Problem& p, Pair<Type> types) { p.types = types; });
  vary(settings.tags, [](Problem& p, const Pair<Tag>& tags) { p.tags = tags; });
  vary(settings.algorithms.empty() ? std::vector{layer.algorithm} : settings.algorithms,
       [](Problem& p, Algorithm value) { p.algorithm = value; });
  vary(settings.post_ops, [](Problem& p, const PostOps& chain) { p.post_ops = chain; });
  vary(settings.accumulations, [](Problem& p, Accumulation mode) { p.accumulation = mode; });
  vary(settings.batches, [](Problem& p, int64_t batch) {
    if (batch != 0) p.shape.batch = batch;
  });
  vary_unoffered(settings);
  finish(settings);
}

void Expansion::add_reorders(const Settings& settings, const Shape& shape) {
  Problem& problem = start();
  problem.shape = shape;
  problem.pass = Pass::reorder;
  // Other chains are left from poolings, and do not hold for a reorder.
  if (const PostOps& chain = settings.post_ops.back(); !chain.is_offered) problem.post_ops = chain;
  const auto& [source_types, destination_types] = settings.reorder_types;
  const auto& [source_tags, destination_tags] = settings.reorder_tags;
  vary(source_types, [](Problem& p, Type type) { p.types.source = type; });
  vary(destination_types, [](Problem& p, Type type) { p.types.destination = type; });
  vary(source_tags, [](Problem& p, const Tag& tag) { p.tags.source = tag; });
  vary(destination_tags, [](Problem& p, const Tag& tag) { p.tags.destination = tag; });
  vary_unoffered(settings);
  finish(settings);
}

void Expansion::add_foreign(const Settings& settings, Foreign foreign) {
  Problem& problem = start();
  problem.shape.batch = 0;
  problem.foreign = std::make_shared<Foreign>(std::move(foreign));
  finish(settings);
}

}  // namespace bench
