// The real libraries, with executions that go through the loader.
#pragma once

#include "onednn/driver/library.hpp"

namespace pool::test::onednn {

// Empty if the build did not find that generation.
inline std::string caller_path(int generation) {
  return generation == 2 ? POOL_CALLER2 : POOL_CALLER3;
}

inline Library preloaded_library(int generation, const char* function = "execute_by_call") {
  Library library(caller_path(generation), generation);
  library.redirect("primitive_execute", function);
  return library;
}

}  // namespace pool::test::onednn
