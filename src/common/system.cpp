#include "common/system.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace pool {
namespace {

bool has_forked = false;

#ifndef _WIN32
[[gnu::constructor]] void watch_for_fork() {
  pthread_atfork(nullptr, nullptr, [] { has_forked = true; });
}
#endif

}  // namespace

bool is_fork_child() { return has_forked; }

}  // namespace pool
