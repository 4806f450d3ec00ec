// Makes a problem for every combination of the options in force.
#pragma once

#include <vector>

#include "parser/problem.hpp"
#include "parser/random_layers.hpp"
#include "parser/settings.hpp"

namespace bench {

class Expansion {
 public:
  explicit Expansion(size_t max_problems) : max_problems_(max_problems) {}

  void add_poolings(const Settings& settings, const Layer& layer);
  void add_reorders(const Settings& settings, const Shape& shape);
  void add_foreign(const Settings& settings, Foreign foreign);

  void check_count(size_t count) const;
  std::vector<Problem>& problems() { return problems_; }

 private:
  Problem& start();
  template <class T, class Set>
  void vary(const std::vector<T>& values, Set set);
  void vary_unoffered(const Settings& settings);
  void finish(const Settings& settings);

  size_t max_problems_;
  std::vector<Problem> problems_;
  std::vector<Problem> variants_;  // of the descriptor in hand
  size_t made_ = 0;                // with those that --match dropped
};

}  // namespace bench
