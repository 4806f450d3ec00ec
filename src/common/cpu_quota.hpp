// The time that Linux's control groups grant, as `docker run --cpus` and Kubernetes' limits set it.
#pragma once

namespace pool {

// In CPUs, rounded up; INT_MAX if there is no limit. `groups` lists those that the process is in.
int cpu_quota(const char* groups = "/proc/self/cgroup", const char* mount = "/sys/fs/cgroup");

}  // namespace pool
