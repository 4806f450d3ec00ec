// What POOL_VERBOSE prints for each execution.
#pragma once

#include <chrono>

#include "common/problem.hpp"
#include "cpu/base/log.hpp"

namespace pool {

struct Reorder;
struct Unpool;

// These print at any verbosity, so that a caller checks it before preparing their arguments.
void print_execution(const Problem& problem, const char* kernel_name, double milliseconds);
void print_execution(const Unpool& unpool, const char* kernel_name, double milliseconds);
void print_execution(const Reorder& reorder, const char* kernel_name, double milliseconds);

// Runs `execute`, then prints its line if that is asked for.
template <class Description, class Execute>
void execute_and_report(const Description& description, const char* kernel_name,
                        const Execute& execute) {
  if (verbosity() == 0) return execute();
  const auto start = std::chrono::steady_clock::now();
  execute();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  print_execution(description, kernel_name, time.count());
}

}  // namespace pool
