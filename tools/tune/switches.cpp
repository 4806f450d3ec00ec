#include <fmt/core.h>

#include <cmath>
#include <memory>

#include "commands.hpp"
#include "cpu/stages/table.hpp"
#include "layers.hpp"

namespace pool::tuning {
namespace {

// Changes with the kernels that a plan calls, and with whether it is replayed.
class Fingerprint final : CallObserver {
 public:
  Fingerprint(Layer& layer, Plan plan) {
    Schedule schedule = plan.schedule();
    schedule.observer = this;
    schedule.run(plan.problem(), schedule, layer.buffers(), 0, 1);
    const auto replay = std::make_unique<Replay>();
    plan.record(*replay);
    value += (plan.schedule().replay != nullptr ? 1 : 0) + (schedule.window_blocks > 1 ? 2 : 0);
  }

  uint64_t value = 0;

 private:
  const void* keep(const void* list, size_t /*bytes*/) override { return list; }
  void add(AnyKernelFunction kernel, const Operands& arguments, size_t /*bytes*/) override {
    value = 31 * value + reinterpret_cast<uintptr_t>(kernel);
    kernel(arguments);
  }
};

// The time without it over the time with it.
double gain_of(Switch& each, Layer& layer, int milliseconds) {
  const double with = layer.seconds(Plan(layer.problem()), milliseconds);
  each.is_off = true;
  const double without = layer.seconds(Plan(layer.problem()), milliseconds);
  each.is_off = false;
  return without / with;
}

struct Tally {
  int count = 0;
  double logarithms = 0;
  double most = 0;
  std::string best_layer;
};

}  // namespace

void time_switches(test::Random& random, int count) {
  const std::vector<Switch*> switches = all_switches();
  std::vector<Tally> tallies(switches.size());
  for (int draw = 0; draw < count; ++draw) {
    Layer layer(random);
    const uint64_t usual = Fingerprint(layer, Plan(layer.problem())).value;
    for (size_t number = 0; number < switches.size(); ++number) {
      Switch& each = *switches[number];
      Tally& tally = tallies[number];
      if (each.is_off || tally.count == 100) continue;
      each.is_off = true;
      const Plan plan(layer.problem());
      const bool differs =
          plan.implementation().isa != Isa::scalar && Fingerprint(layer, plan).value != usual;
      each.is_off = false;
      if (!differs) continue;
      double gain = gain_of(each, layer, 1);
      ++tally.count, tally.logarithms += std::log(gain);
      // The greatest of many ratios is mostly noise unless it is confirmed.
      if (gain > tally.most) gain = std::min(gain, gain_of(each, layer, 5));
      if (gain > tally.most) tally.most = gain, tally.best_layer = layer.describe();
    }
  }
  fmt::print("{:22}{:>7}{:>7}{:>7}  on\n", "switch", "layers", "gain", "most");
  for (size_t number = 0; number < switches.size(); ++number) {
    const Tally& tally = tallies[number];
    fmt::print("{:22}{:7}{:7.2f}{:7.2f}  {}\n", switches[number]->name, tally.count,
               std::exp(tally.logarithms / std::max(tally.count, 1)), tally.most, tally.best_layer);
  }
}

}  // namespace pool::tuning
