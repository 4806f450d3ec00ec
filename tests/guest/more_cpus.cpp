#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

// Threads never outnumber the CPUs, so the library is told of eight more, which do not exist.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int sched_getaffinity(pid_t thread, size_t bytes,
                                                                cpu_set_t* cpus) noexcept {
  std::memset(cpus, 0, bytes);
  if (syscall(SYS_sched_getaffinity, thread, bytes, cpus) < 0) return -1;
  if (CPU_COUNT_S(bytes, cpus) == 1) return 0;
  for (int number = CPU_SETSIZE - 8; number < CPU_SETSIZE; ++number) CPU_SET_S(number, bytes, cpus);
  return 0;
}
