#include "api/native/call.hpp"

#include <atomic>

#include "cpu/base/threading.hpp"

namespace pool::native {
namespace {

constinit thread_local Error last_error;
constinit std::atomic<int> process_thread_count = 0;

}  // namespace

void remember(const Error& error) noexcept { last_error = error; }

pool_status_t to_status(Status status) {
  switch (status) {
    case Status::success: return POOL_SUCCESS;
    case Status::invalid: return POOL_INVALID_ARGUMENT;
    case Status::unsupported: return POOL_UNSUPPORTED;
    case Status::out_of_memory: return POOL_OUT_OF_MEMORY;
    case Status::internal: break;
  }
  return POOL_INTERNAL_ERROR;
}

void check_thread_count(int32_t count) {
  POOL_REQUIRE(count >= 0 && count <= max_threads, "the thread count must be from 0 to %d, not %d",
               max_threads, count);
}

int thread_limit(int own_count) {
  return own_count != 0 ? own_count : process_thread_count.load(std::memory_order_relaxed);
}

}  // namespace pool::native

using namespace pool::native;

const char* pool_last_error() { return last_error.message.data(); }

pool_status_t pool_set_thread_count(int32_t count) {
  return call([&] {
    check_thread_count(count);
    process_thread_count.store(count, std::memory_order_relaxed);
  });
}

int32_t pool_get_thread_count() {
  const int count = thread_limit();
  return count != 0 ? count : pool::default_thread_count();
}

const char* pool_version() { return POOL_RELEASE; }
