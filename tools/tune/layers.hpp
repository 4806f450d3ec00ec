// Random layers, and their times.
#pragma once

#include <string>
#include <vector>

#include "cpu/ops/pooling.hpp"
#include "support/random.hpp"

namespace pool::tuning {

// With buffers to run on.
class Layer {
 public:
  explicit Layer(test::Random& random);

  const Problem& problem() const { return problem_; }
  Buffers buffers();
  std::string describe() const;
  // The best of several runs on one thread.
  double seconds(Plan plan, int milliseconds = 2);

 private:
  Problem problem_;
  std::vector<std::byte> source_, destination_, indices_;
};

}  // namespace pool::tuning
