// How the core refuses: it throws an Error, and each exported call turns that into a status.
#pragma once

#include <array>

namespace pool {

enum class Status { success, invalid, unsupported, out_of_memory, internal };

// The message is stored inline so that reporting a failure cannot itself run out of memory.
struct Error {
  Status status = Status::success;
  std::array<char, 256> message{};
};

[[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void fail(Status status, const char* format,
                                                             ...);

// Describes the exception being handled. Call it only inside a catch block.
Error current_error() noexcept;

#ifdef __cpp_exceptions  // the kernels are compiled without them
// Runs `body` and returns its failure, if any, so that no exception crosses the C boundary.
template <class Body, class OnError>
Status guarded(Body&& body, OnError&& on_error) noexcept {
  try {
    body();
    return Status::success;
  } catch (...) {
    const Error error = current_error();
    on_error(error);
    return error.status;
  }
}
#endif

}  // namespace pool

// Macros, so that the format is checked and its arguments cost nothing on success.
#define POOL_REQUIRE(condition, ...) \
  ((condition) ? void() : ::pool::fail(::pool::Status::invalid, __VA_ARGS__))
#define POOL_SUPPORT(condition, ...) \
  ((condition) ? void() : ::pool::fail(::pool::Status::unsupported, __VA_ARGS__))
