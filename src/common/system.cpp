#include "common/system.hpp"

#include <pthread.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "common/cpu_quota.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>
#endif

namespace pool {
namespace {

bool has_forked = false;

[[gnu::constructor]] void watch_for_fork() {
  on_fork_in_child([] { has_forked = true; });
}

#ifdef _WIN32
// Threads outlive a call, so FreeLibrary must not unload the code that they wait in.
[[gnu::constructor]] void stay_loaded() {
  HMODULE module = nullptr;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const char*>(&has_forked), &module);
}

// Without a futex, GCC 12's atomic::wait can miss its notification.
SRWLOCK sleepers_lock = SRWLOCK_INIT;
CONDITION_VARIABLE sleepers = CONDITION_VARIABLE_INIT;
#endif

#ifdef __linux__
template <class Function>
Function* find_loaded(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

// An OpenMP that binds its threads pins the main one as it loads. Its places keep the other CPUs.
[[gnu::noinline]] void add_places_of_open_mp(cpu_set_t& cpus) {
  const auto place_count = find_loaded<int()>("omp_get_num_places");
  const auto cpu_count = find_loaded<int(int)>("omp_get_place_num_procs");
  const auto list_cpus = find_loaded<void(int, int*)>("omp_get_place_proc_ids");
  if (place_count == nullptr || cpu_count == nullptr || list_cpus == nullptr) return;
  int numbers[CPU_SETSIZE];
  for (int place = 0; place < place_count(); ++place) {
    if (cpu_count(place) > CPU_SETSIZE) continue;
    list_cpus(place, numbers);
    for (int number = 0; number < cpu_count(place); ++number) CPU_SET(numbers[number], &cpus);
  }
}

bool find_cpus_of_process(cpu_set_t& cpus) {
  if (sched_getaffinity(getpid(), sizeof cpus, &cpus) != 0) return false;
  // Asking could start an OpenMP that the program never uses, so only its own variables lead to it.
  const auto variables = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  if (std::ranges::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; }))
    add_places_of_open_mp(cpus);
  return true;
}
#endif

bool start_with_these_signals(void* (*body)(void*), void* argument) {
  // musl's default is 128 KB, and glibc takes the program's thread-local storage out of it.
  constexpr size_t stack_bytes = 1 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread = {};
  const int error = pthread_create(&thread, &attributes, body, argument);
  pthread_attr_destroy(&attributes);
  return error == 0;
}

}  // namespace

void on_fork_in_child([[maybe_unused]] void (*handler)()) {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, handler);
#endif
}

bool is_fork_child() { return has_forked; }

int usable_cpu_count() {
#ifdef __linux__
  cpu_set_t cpus;
  if (find_cpus_of_process(cpus)) return CPU_COUNT(&cpus);
#elif defined(_WIN32)
  DWORD_PTR cpus = 0, of_system = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &cpus, &of_system) && cpus != 0)
    return std::popcount(cpus);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

int affordable_cpu_count() {
#ifdef __linux__
  return std::min(usable_cpu_count(), cpu_quota());
#else
  return usable_cpu_count();
#endif
}

void use_cpus_of_process() {
#ifdef __linux__
  cpu_set_t cpus;
  if (find_cpus_of_process(cpus)) sched_setaffinity(0, sizeof cpus, &cpus);
#endif
}

bool start_thread(void* (*body)(void*), void* argument) {
#ifdef _WIN32
  return start_with_these_signals(body, argument);
#else
  sigset_t blocked, usual;
  sigfillset(&blocked);
  // Blocked, the thread's own faults would end the process without calling the program's handler.
  for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP})
    sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &usual);
  const bool has_started = start_with_these_signals(body, argument);
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  return has_started;
#endif
}

void sleep_while_equal(const std::atomic<int>& value, int old) {
#ifdef _WIN32
  AcquireSRWLockExclusive(&sleepers_lock);
  while (value == old) SleepConditionVariableSRW(&sleepers, &sleepers_lock, INFINITE, 0);
  ReleaseSRWLockExclusive(&sleepers_lock);
#else
  value.wait(old);
#endif
}

void wake_sleeper([[maybe_unused]] std::atomic<int>& value) {
#ifdef _WIN32
  AcquireSRWLockExclusive(&sleepers_lock);
  WakeAllConditionVariable(&sleepers);
  ReleaseSRWLockExclusive(&sleepers_lock);
#else
  value.notify_one();
#endif
}

#ifdef _WIN32
void lock_file(std::FILE* file) { _lock_file(file); }
void unlock_file(std::FILE* file) { _unlock_file(file); }
#else
void lock_file(std::FILE* file) { flockfile(file); }
void unlock_file(std::FILE* file) { funlockfile(file); }
#endif

}  // namespace pool
