#include "common/system.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace pool {
namespace {

bool has_forked = false;

[[gnu::constructor]] void watch_for_fork() {
  on_fork_in_child([] { has_forked = true; });
}

}  // namespace

void on_fork_in_child([[maybe_unused]] void (*handler)()) {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, handler);
#endif
}

bool is_fork_child() { return has_forked; }

}  // namespace pool
