// What every pool_* call shares: its status, its message and its thread count.
#pragma once

#include "common/error.hpp"
#include "pool/pool.h"

namespace pool::native {

void remember(const Error& error) noexcept;
pool_status_t to_status(Status status);

// The body of an exported call.
template <class Body>
pool_status_t call(const Body& body) noexcept {
  return to_status(guarded(body, remember));
}

template <class T>
T& required(T* pointer, const char* name) {
  POOL_REQUIRE(pointer != nullptr, "%s is null", name);
  return *pointer;
}

void check_thread_count(int32_t count);

// What to execute with, given a call's own count or 0.
int thread_limit(int own_count = 0);

}  // namespace pool::native
