#include "common/cpu_quota.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace pool {
namespace {

constexpr int longest_path = 1024;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_to_read(const char* path) { return {std::fopen(path, "re"), std::fclose}; }

// The number in that place of a file's first line. 0 stands for none, and for "max".
int64_t number_in(const char* folder, const char* name, int place = 0) {
  char text[longest_path + 32];
  std::snprintf(text, sizeof text, "%s/%s", folder, name);
  const File file = open_to_read(text);
  if (!file || std::fgets(text, sizeof text, file.get()) == nullptr) return 0;
  return std::strtoll(text + (place == 0 ? 0 : std::strcspn(text, " ")), nullptr, 10);
}

int quota_of_group(const char* folder, bool is_version_2) {
  const int64_t time = number_in(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us");
  if (time <= 0) return INT_MAX;
  const int64_t period =
      is_version_2 ? number_in(folder, "cpu.max", 1) : number_in(folder, "cpu.cfs_period_us");
  return period <= 0 ? INT_MAX : std::min<int64_t>((time - 1) / period + 1, INT_MAX);
}

}  // namespace

int cpu_quota(const char* groups, const char* mount) {
  const File file = open_to_read(groups);
  int least = INT_MAX;
  char line[longest_path];
  while (file && std::fgets(line, sizeof line, file.get()) != nullptr) {
    // It reads "number:controllers:path". Version 2 names no controllers.
    const char* const controllers = line + std::strcspn(line, ":");
    const bool is_version_2 = std::strncmp(controllers, "::", 2) == 0;
    char* const path = std::strchr(line, '/');
    if (path == nullptr) continue;
    const auto names = [&](const char* text) {
      const char* const found = std::strstr(controllers, text);
      return found != nullptr && found < path;
    };
    if (!is_version_2 && !names("cpu:") && !names("cpu,")) continue;
    // Each ancestor limits it too. A container may see only its own group, as the root.
    for (char* end = path + std::strcspn(path, "\n"); end != nullptr;
         end = std::strrchr(path, '/')) {
      *end = '\0';
      char folder[longest_path];
      std::snprintf(folder, sizeof folder, "%s%s%s", mount, is_version_2 ? "" : "/cpu", path);
      least = std::min(least, quota_of_group(folder, is_version_2));
    }
  }
  return least;
}

}  // namespace pool
