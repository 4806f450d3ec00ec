// Max unpooling: each input element is copied to where its index says, and the rest become zero.
#pragma once

#include "cpu/plan/schedule.hpp"

namespace pool {

// Tensors have rank 5. The indices are s64, have the input's layout, and number the output's
// elements. Of several elements with one index, the last in row-major order stays.
struct Unpool {
  Tensor input;
  Tensor output;
  IndexKind index_kind = IndexKind::plane;
};

// Immutable, like Plan.
class UnpoolPlan {
 public:
  static constexpr const char* kernel_name = "libpool:scalar:unpool";

  // Validates the unpooling.
  explicit UnpoolPlan(const Unpool& unpool);

  // Refuses null buffers, overlap and any index outside the output, before anything is written.
  void execute(const Buffers& buffers, const Threads& threads = {}) const;

 private:
  Unpool unpool_;
};

}  // namespace pool
