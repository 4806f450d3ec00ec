// All that differs between Linux, macOS and Windows.
#pragma once

namespace pool {

// Whether this process was forked after the library was loaded.
bool is_fork_child();

}  // namespace pool
