#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace bench {

// Throws if anything printed so far did not reach standard output, or if that is closed.
inline void flush_output() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0 && fcntl(STDOUT_FILENO, F_GETFD) >= 0)
    return;
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace bench
