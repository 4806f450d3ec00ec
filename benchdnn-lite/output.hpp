#pragma once

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace bench {

// Throws if anything printed so far did not reach standard output.
inline void flush_output() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace bench
