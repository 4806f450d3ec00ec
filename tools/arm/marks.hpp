// How a program under qemu tells the tracer where a call begins and ends.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace pool {

// The argument of a getpid, which takes none.
inline constexpr uint64_t begin_mark = 0x706f6f6c0001;
inline constexpr uint64_t end_mark = 0x706f6f6c0002;

template <class Call>
void run_traced(const Call& call) {
  syscall(SYS_getpid, begin_mark);
  call();
  syscall(SYS_getpid, end_mark);
}

}  // namespace pool
