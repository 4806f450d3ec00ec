#include "common/system.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace pool {
namespace {

bool has_forked = false;

[[gnu::constructor]] void watch_for_fork() {
  on_fork_in_child([] { has_forked = true; });
}

#ifdef _WIN32
// OpenMP's threads outlive a call, so FreeLibrary must not unload the code that they wait in.
[[gnu::constructor]] void stay_loaded() {
  HMODULE module = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const char*>(&has_forked), &module);
}
#endif

}  // namespace

void on_fork_in_child([[maybe_unused]] void (*handler)()) {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, handler);
#endif
}

bool is_fork_child() { return has_forked; }

#ifdef _WIN32
void lock_file(std::FILE* file) { _lock_file(file); }
void unlock_file(std::FILE* file) { _unlock_file(file); }
#else
void lock_file(std::FILE* file) { flockfile(file); }
void unlock_file(std::FILE* file) { funlockfile(file); }
#endif

}  // namespace pool
