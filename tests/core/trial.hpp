// One problem with data to run it on.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/tensor_data.hpp"
#include "cpu/ops/pooling.hpp"

namespace pool::test {

struct Outcome {
  TensorData output;
  TensorData indices;
  bool surroundings_are_intact = true;

  bool has_same_bits(const Outcome& other) const {
    return output.bytes == other.output.bytes && indices.bytes == other.indices.bytes;
  }
};

struct Trial {
  Trial() = default;
  Trial(const Problem& problem, Random& random);

  // Calls `execute` on guarded copies of the tensors, of which the inputs are read-only.
  Outcome run(Placement placement, const std::function<void(const Buffers&)>& execute) const;
  Outcome run(const Plan& plan, Placement placement = Placement::at_end, int threads = 1) const;

  Problem problem;
  TensorData input;
  TensorData output;                   // junk
  TensorData indices;                  // junk going forward
  std::vector<TensorData> operands;    // one for each post-op; empty where unused
  std::vector<TensorData> conditions;  // likewise
};

Plan reference_plan(const Problem& problem);

}  // namespace pool::test
