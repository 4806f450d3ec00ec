// All that differs between Linux, macOS and Windows.
#pragma once

#include <atomic>
#include <cstdio>

namespace pool {

// Whether this process was forked after the library was loaded.
bool is_fork_child();

// Has `handler` called in the child of every later fork, where the system has forks.
void on_fork_in_child(void (*handler)());

// How many CPUs the process may run on: 1 or more.
int usable_cpu_count();

// How many of those it may keep busy. Past a container's quota, all its threads are stopped.
int affordable_cpu_count();

// Lets this thread run on all the usable ones, even if the one that started it was pinned.
void use_cpus_of_process();

// Starts a thread that nobody joins, that has stack enough for any call, and that takes none of the
// process's signals. False if the system refuses.
bool start_thread(void* (*body)(void*), void* argument);

// Whoever changes the value then wakes at least one thread that sleeps on it.
void sleep_while_equal(const std::atomic<int>& value, int old);
void wake_sleeper(std::atomic<int>& value);

// Keeps other threads from writing to a file in between.
void lock_file(std::FILE* file);
void unlock_file(std::FILE* file);

}  // namespace pool
