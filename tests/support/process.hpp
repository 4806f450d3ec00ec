// Looking at the threads of a Linux process, and trying things in a child of it.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace pool::test {

inline std::vector<pid_t> other_threads() {
  std::vector<pid_t> threads;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task"))
    threads.push_back(std::stoi(entry.path().filename()));
  std::erase(threads, gettid());
  return threads;
}

inline std::string status_of(pid_t thread, const std::string& field) {
  std::ifstream status("/proc/self/task/" + std::to_string(thread) + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field + ":\t")) return line.substr(field.size() + 2);
  }
  return "";  // it has ended
}

// Ends the process if the thread spins for good.
inline void wait_until_asleep(pid_t thread) {
  const unsigned earlier = alarm(120);
  const auto is_awake = [](const std::string& state) { return !state.empty() && state[0] != 'S'; };
  while (is_awake(status_of(thread, "State"))) std::this_thread::yield();
  alarm(earlier);
}

// A child that hangs fails.
template <class Check>
bool holds_in_child(const Check& check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace pool::test
