#include <malloc.h>

#include <climits>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "command_line.hpp"
#include "output.hpp"
#include "parser/parser.hpp"
#include "parser/pattern.hpp"
#include "report.hpp"
#include "scaling.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace bench {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_skipped = 3;

// The build tree and an installation have the same shape around the program.
std::string beside_program(const char* relative) {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  return (program.parent_path() / relative).lexically_normal();
}

// By any of its names, since links give a file several.
void protect_from_csv(const std::string& input, const CommandLine& line) {
  std::error_code missing;
  if (std::filesystem::equivalent(input, line.csv_path, missing)) {
    throw SyntaxError("--csv would overwrite " + in_quotes(input) + ", which this run reads");
  }
}

void keep_matching(std::vector<Problem>& problems, const std::string& text) {
  const Pattern pattern(text);
  std::erase_if(problems, [&](const Problem& problem) { return !pattern.matches(problem); });
  if (problems.empty()) throw SyntaxError("no problem matches " + in_quotes(text));
}

std::vector<Problem> select_problems(const CommandLine& line) {
  bool has_read_file = false;
  const auto open_file = [&](const std::string& path) {
    protect_from_csv(path, line);
    has_read_file = true;
    auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
    file->peek();  // a directory opens, but cannot be read
    return file->fail() ? nullptr : std::move(file);
  };
  std::vector<Problem> problems =
      parse_problems({line.problem_arguments, open_file, beside_program(INPUTS_DIRECTORY)});
  if (problems.empty() && has_read_file) {
    throw SyntaxError("no problems: the list holds none, or none that its --match keeps");
  }
  if (problems.empty()) throw SyntaxError("no problems given; try --batch=layers, or --help");
  for (const std::string& pattern : line.patterns) keep_matching(problems, pattern);
  return problems;
}

// Zero asks for the default. Returns the count in force.
int set_threads(int threads) {
#ifdef _OPENMP
  if (threads == 0) threads = omp_get_max_threads();
  omp_set_num_threads(threads);
#else
  if (threads > 1) throw SyntaxError("--threads: this build has no OpenMP");
  threads = 1;
#endif
  // For a library that brings another OpenMP run time.
  setenv("OMP_NUM_THREADS", std::to_string(threads).c_str(), 1);
  return threads;
}

// Otherwise each problem's buffers come fresh from the system, and faulting them in takes longer
// than a quick timing.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
}

Libraries load_libraries(const CommandLine& line) {
  std::vector<int> generations = line.other_generations;
  const size_t count = line.other_libraries.size();
  if (generations.size() <= 1)
    generations.assign(count, generations.empty() ? 0 : int{generations[0]});
  if (generations.size() != count)
    throw SyntaxError("--vs-abi is given once, or once for each --vs");
  protect_from_csv(line.library, line);
  for (const std::string& path : line.other_libraries) protect_from_csv(path, line);
  for (const std::string& path : line.other_libraries) Library::load_bundled_runtime(path);
  Library::load_bundled_runtime(line.library);
  Libraries libraries;
  libraries.emplace_back(line.library.empty() ? DEFAULT_LIBRARY : line.library, line.generation);
  for (size_t index = 0; index < count; ++index) {
    libraries.emplace_back(line.other_libraries[index], generations[index]);
  }
  return libraries;
}

int run(const CommandLine& line) {
  flush_output();  // were it closed, the CSV file would take its place
  const std::vector<Problem> problems = select_problems(line);
  const RunOptions options = {.check = line.mode.starts_with('C'),
                              .time_execution = line.mode.ends_with('P'),
                              .time_creation = line.mode == "I",
                              .budget_seconds = line.milliseconds_per_problem / 1000.0,
                              .threads = set_threads(line.threads),
                              .skipped_kernels = line.skipped_kernels,
                              .kernel_filter = {line.wanted_kernels, {}}};
  if (!line.other_libraries.empty() && !options.is_timed()) {
    throw SyntaxError("--vs is only timed, so it needs --mode=P, CP or I");
  }
  if (line.mode == "S" && !line.csv_path.empty()) throw SyntaxError("--mode=S writes no CSV");
  const Libraries libraries = load_libraries(line);
  if (line.mode == "S") {
    keep_freed_memory();
    const size_t skipped = model_scaling(problems, libraries[0], line, line.threads);
    flush_output();
    return skipped != 0 ? exit_skipped : 0;
  }
  if (options.time_creation) {
    for (const Library& library : libraries) library.disable_primitive_cache();
  }
  if (options.time_execution) keep_freed_memory();

  Report report(problems, libraries, options, line.csv_path);
  report.print_header();
  for (const Problem& problem : problems) {
    report.show_progress(problem);
    report.add(problem, run_problem(problem, libraries, options));
  }
  report.print_summary();
  flush_output();
  if (report.count(Outcome::failed) != 0) return exit_failed;
  return report.count(Outcome::skipped) != 0 ? exit_skipped : 0;
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) {
  try {
    return bench::run(bench::parse_command_line(count, arguments));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "benchdnn-lite: %s\n", error.what());
    return bench::exit_usage;
  }
}
