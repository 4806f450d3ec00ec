#include "command_line.hpp"

#include <CLI/CLI.hpp>

#include "output.hpp"

namespace bench {
namespace {

constexpr const char* problem_help = R"(Problems, on the command line or in batch files.
An option takes a comma-separated list, and holds for the problems after it.
  --dir=FWD_D                 FWD_I, FWD_D (training) or BWD_D
  --dt=f32                    f32, bf16, f16, f64, f8_e5m2, f8_e4m3, s32, s8, u8,
                              or SOURCE:DESTINATION
  --tag=nchw                  any format tag, such as nhwc or aBx16b, or SOURCE:DESTINATION
  --alg=max                   max, avg_p or avg_np
  --mb=N                      replaces the batch size
  --attr-post-ops=CHAIN       such as add:f32:per_oc+relu
  --sdt, --ddt, --stag, --dtag  types and layouts of reorders
  --reset                     restores these defaults
  --batch=FILE                reads a list, benchdnn's too, or an ONEDNN_VERBOSE=1 log;
                              shipped lists, such as layers, need no path
  --random=SEED,COUNT         draws plausible layers; without a value, by these two:
  --seed=1, --count=30        as in --seed=7 --count=100 --batch=table_random
  ic64ih112oh56kh3sh2ph1      a pooling
  8x64x56x56                  a reorder

Exit status: 0 success, 1 a problem failed, 2 bad usage, 3 a problem was skipped.)";

constexpr int quick_milliseconds = 8;

}  // namespace

CommandLine parse_command_line(int count, char** arguments) {
  CommandLine line;
  CLI::App app("Checks and times pooling in any library with a oneDNN ABI.", "benchdnn-lite");
  app.allow_extras()->footer(problem_help)->set_version_flag("--version", POOL_VERSION);
  app.option_defaults()->take_last();
  app.add_option("--mode", line.mode,
                 "C checks (default), P times, CP does both, I times creation, S models scaling")
      ->transform(CLI::IsMember({"C", "P", "CP", "I", "S"}, CLI::ignore_case));
  app.add_option("--lib", line.library, "The library to check and time (default: libpool3)");
  app.add_option("--vs", line.other_libraries, "A library to time beside it; may be repeated")
      ->take_all()
      ->allow_extra_args(false);
  app.add_option("--abi", line.generation, "The ABI generation of --lib (default: its newest)")
      ->check(CLI::Range(1, 3));
  app.add_option("--vs-abi", line.other_generations, "The same for every --vs, or for each in turn")
      ->take_all()
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 3));
  app.add_option("--threads", line.threads, "Default: OpenMP's")->check(CLI::Range(1, 1024));
  app.add_option("--cores", line.cores, "The machines that --mode=S models (default: 16,64)")
      ->delimiter(',')
      ->take_all()
      ->allow_extra_args(false)
      ->check(CLI::Range(2, 1023));
  const CLI::Option* budget =
      app.add_option("--max-ms-per-prb", line.milliseconds_per_problem, "Time for each problem")
          ->check(CLI::Range(1, 3'600'000))
          ->capture_default_str();
  app.add_option("--skip-impl", line.skipped_kernels,
                 "Do not time --vs kernels whose names start so")
      ->delimiter(',')
      ->take_all()
      ->allow_extra_args(false);
  app.add_option("--impl", line.wanted_kernels,
                 "Time only --vs kernels whose names hold one of these")
      ->delimiter(',')
      ->take_all()
      ->allow_extra_args(false);
  const CLI::Option* quick = app.add_flag("--quick")->description(
      "Short for --max-ms-per-prb=" + std::to_string(quick_milliseconds) +
      " --skip-impl=ref,simple");
  app.add_option("--match", line.patterns, "Run only problems that match every such expression")
      ->take_all()
      ->allow_extra_args(false);
  app.add_option("--csv", line.csv_path, "Also write the results to this file");
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    const int status = app.exit(error) == 0 ? 0 : exit_usage;
    flush_output();
    std::exit(status);
  }
  if (*quick && !*budget) line.milliseconds_per_problem = quick_milliseconds;
  if (*quick && line.skipped_kernels.empty()) line.skipped_kernels = {"ref", "simple"};
  std::erase(line.other_libraries, "");
  std::erase(line.skipped_kernels, "");
  line.problem_arguments = app.remaining();
  return line;
}

}  // namespace bench
