// All that differs between Linux, macOS and Windows.
#pragma once

namespace pool {

// Whether this process was forked after the library was loaded.
bool is_fork_child();

// Has `handler` called in the child of every later fork, where the system has forks.
void on_fork_in_child(void (*handler)());

}  // namespace pool
