// What the targets for the oneDNN ABIs share.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "onednn/driver/problems.hpp"

namespace pool::test::onednn {

// Loaded before libFuzzer starts, so that it sees their coverage counters.
inline const std::array<Library, 3> libraries = {Library(POOL_LIBRARY, 1), Library(POOL_LIBRARY, 2),
                                                 Library(POOL_LIBRARY3, 3)};

inline void require(bool condition, const std::string& what) {
  if (condition) return;
  std::fprintf(stderr, "%s\n", what.c_str());
  std::abort();
}

// Near the limits of 32-bit and 64-bit arithmetic, or small.
inline int64_t extreme_number(Choices& choices) {
  if (choices.one_in(2)) return choices.between(-2, 20);
  const uint64_t power = uint64_t{1} << choices.pick({8, 16, 31, 32, 40, 61, 62, 63});
  return static_cast<int64_t>(power + choices.between(-1, 1));
}

}  // namespace pool::test::onednn
