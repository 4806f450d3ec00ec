#pragma once

#include <string>
#include <vector>

namespace bench {

struct CommandLine {
  std::string mode = "C";
  std::string library;
  std::vector<std::string> other_libraries;
  int generation = 0;
  std::vector<int> other_generations;  // none, one for all, or one for each
  int threads = 0;
  std::vector<int> cores = {16, 64};
  int milliseconds_per_problem = 200;
  std::vector<std::string> skipped_kernels;
  std::vector<std::string> wanted_kernels;
  std::string csv_path;
  std::vector<std::string> patterns;
  std::vector<std::string> problem_arguments;  // for the parser, in their order
};

inline constexpr int exit_usage = 2;

// Ends the process after --help, --version or a mistake.
CommandLine parse_command_line(int count, char** arguments);

}  // namespace bench
