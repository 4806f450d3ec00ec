// Checks that the core refuses something, and says why.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "common/error.hpp"

namespace pool::test {

inline testing::AssertionResult refuses(const std::function<void()>& action, const char* cause,
                                        Status expected = Status::invalid) {
  std::string message = "accepted";
  const Status status =
      guarded(action, [&](const Error& error) { message = error.message.data(); });
  if (status == expected && message.find(cause) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << static_cast<int>(status) << ": " << message;
}

}  // namespace pool::test
