// All that differs between Linux, macOS and Windows.
#pragma once

#include <cstdio>

namespace pool {

// Whether this process was forked after the library was loaded.
bool is_fork_child();

// Has `handler` called in the child of every later fork, where the system has forks.
void on_fork_in_child(void (*handler)());

// Keeps other threads from writing to a file in between.
void lock_file(std::FILE* file);
void unlock_file(std::FILE* file);

}  // namespace pool
