// Which strategies the tests may expect to run.
#pragma once

#include <string_view>

#include "cpu/plan/schedule.hpp"

namespace pool::test {

// On SSE4.2, no row of the catalogue has the tier of the walks.
inline bool has_kernels(const Implementation& implementation) {
  return implementation.isa != Isa::sse42 ||
         !std::string_view(implementation.name).ends_with("walk");
}

}  // namespace pool::test
