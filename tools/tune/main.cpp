// Measures what the engine's choices are worth on this CPU.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "commands.hpp"

int main(int argc, char** argv) try {
  CLI::App app("Times libpool's choices on random layers. Run it on an idle machine.");
  uint64_t seed = 1;
  int count = 3000;
  pool::tuning::FitOptions fit;
  app.add_option("--seed", seed, "Of the random layers")->capture_default_str();
  app.add_option("--count", count, "How many")->capture_default_str()->check(CLI::PositiveNumber);
  app.fallthrough()->require_subcommand(1);
  CLI::App* const prices = app.add_subcommand("prices", "Fit the cost model's prices");
  prices->add_option("--only", fit.only, "A regular expression for the prices that may change");
  prices->add_flag("--write", fit.writes, "Put them into the sources");
  prices->add_flag("--trace", fit.traces, "Only run each call between the tracer's marks");
  prices->add_option("--cycles", fit.cycles_path,
                     "Those calls' modelled cycles, in place of times");
  CLI::App* const cliffs =
      app.add_subcommand("cliffs", "Find the kinds of problem that are slowest");
  app.add_subcommand("switches", "Time each strategy, kernel and variant off");
  CLI11_PARSE(app, argc, argv);

  pool::test::Random random(seed);
  if (*prices) {
    pool::tuning::fit_prices(random, count, fit);
  } else if (*cliffs) {
    pool::tuning::hunt_cliffs(random, count);
  } else {
    pool::tuning::time_switches(random, count);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "tune: %s\n", error.what());
  return 1;
}
