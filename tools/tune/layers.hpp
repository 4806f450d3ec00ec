// Random layers, and their times.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cpu/ops/pooling.hpp"
#include "support/random.hpp"

namespace pool::tuning {

// Small sizes are likelier than large ones.
int64_t random_size(test::Random& random, int64_t least, int64_t most);

// With buffers to run on.
class Layer {
 public:
  explicit Layer(test::Random& random, int64_t most_elements = 1 << 21);
  // Element n of its input is value(n).
  Layer(const Problem& problem, const std::function<double(int64_t)>& value);

  const Problem& problem() const { return problem_; }
  Buffers buffers();
  // Of all its tensors.
  size_t bytes() const {
    return source_.size() + destination_.size() + indices_.size() + forward_input_.size();
  }
  std::string describe() const;
  // The best of several runs on one thread.
  double seconds(Plan plan, int milliseconds = 1);
  void trace(Plan plan);

 private:
  Problem problem_;
  std::vector<std::byte> source_, destination_, indices_, forward_input_;
};

}  // namespace pool::tuning
