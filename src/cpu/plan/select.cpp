#include "cpu/plan/select.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <optional>
#include <utility>

#include "cpu/base/log.hpp"
#include "cpu/base/tensor_view.hpp"
#include "cpu/kernels/interface/direct.hpp"
#include "cpu/plan/cost.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/table.hpp"

namespace pool {

namespace {

struct Candidate {
  const Implementation* implementation = nullptr;
  const Lowered* lowered = nullptr;
  const char* refusal = nullptr;
  Pipeline pipeline;
  double cycles = HUGE_VAL;  // a lower bound until it is tiled
  bool is_tiled = false;
};

// Also those that a tile starts again on.
bool has_reducers(Isa isa, const Numerics& numerics) {
  const int reducers[] = {numerics.reducer, numerics.nan_reducer, numerics.scaled_reducer};
  return std::ranges::all_of(reducers, [isa](int reducer) {
    return reducer < 0 || direct_kernel.find(isa, reducer, Role::whole) != nullptr;
  });
}

// The problem as it lies in memory, and as each packing leaves it.
class Lowerings {
 public:
  Lowerings(const Problem& problem, Isa isa) {
    refusal_ = lower(problem, isa, natural_channels(problem.source.layout), natural_);
    if (refusal_ == nullptr && !has_reducers(isa, natural_.numerics))
      refusal_ = "narrower vectors have these types";
    // Going forward, only what lies in place can be read without limit.
    if (refusal_ == nullptr && natural_.geometry.is_forward && !natural_.input.is_direct &&
        !natural_.input.is_copied) {
      lower(problem, isa, natural_channels(problem.input().layout), natural_);
    }
    // Fewer planes would leave most of each transposed vector empty.
    if (refusal_ == nullptr && natural_.geometry.pixel_channels() == 1 &&
        natural_.geometry.channels >= 4) {
      // Up to 8 planes of f32 are 1.5 to 2 times as fast in half of a vector of 16.
      const bool takes_half = natural_.vector_lanes() == 16 && natural_.geometry.channels <= 8 &&
                              natural_.input_type == DataType::f32;
      lower(problem, isa, takes_half ? 8 : natural_.vector_lanes(), transposed_.emplace());
    }
    // A copy lets a tile take some of a pixel's channels; 16 floats are only one cache line.
    if (refusal_ == nullptr && !natural_.geometry.is_forward &&
        natural_.geometry.pixel_channels() > 16) {
      Lowered& lowered = copied_.emplace(natural_);
      for (Access* access : {&lowered.input, &lowered.output, &lowered.indices})
        *access = {.is_copied = access->is_direct || access->is_copied};
    }
  }

  Candidate candidate_for(const Implementation& implementation) const {
    Candidate candidate{.implementation = &implementation,
                        .lowered = &natural_,
                        .refusal = refusal_,
                        .pipeline = {}};
    if (implementation.strategy->is_off) candidate.refusal = "it is switched off";
    if (candidate.refusal != nullptr) return candidate;
    if (implementation.strategy->packing != Packing::none) {
      const bool transposes = implementation.strategy->packing == Packing::transposed;
      const std::optional<Lowered>& packed = transposes ? transposed_ : copied_;
      if (!packed) {
        candidate.refusal = transposes ? "the tensor is not planar, or has under 4 channels"
                                       : "it is for the gradients of pixels with over 16 channels";
        return candidate;
      }
      candidate.lowered = &*packed;
    }
    const Lowered& lowered = *candidate.lowered;
    candidate.refusal = implementation.strategy->make_pipeline(lowered, candidate.pipeline);
    if (candidate.refusal == nullptr) {
      candidate.cycles = estimate_cycles(lowered, candidate.pipeline, lowered.geometry.written());
    }
    return candidate;
  }

 private:
  const char* refusal_;
  Lowered natural_;
  std::optional<Lowered> transposed_;
  std::optional<Lowered> copied_;
};

// See parallel_for.
double cost_of(const Problem& problem, double cycles) {
  constexpr double bytes_copied_in_a_cycle = 16;
  const auto bytes = [](const Tensor& tensor) {
    return static_cast<double>(tensor.layout.padded_element_count()) * traits(tensor.type).bytes;
  };
  const double traffic = bytes(problem.source) + bytes(problem.destination);
  return std::min(std::max(traffic, cycles * bytes_copied_in_a_cycle), 0x1p62);
}

// Sets the candidate's cost, or refuses it. Tiles stay on the stack unless large ones are much
// cheaper.
bool tile(const Problem& problem, Candidate& candidate, Tiling& tiling) {
  const double untiled = std::exchange(candidate.cycles, HUGE_VAL);
  for (const int64_t room : {scratch_bytes, large_scratch_bytes}) {
    Tiling other;
    if (!cut_into_tiles(*candidate.lowered, candidate.pipeline, cost_of(problem, untiled), room,
                        other))
      continue;
    const double cycles = estimate_cycles(*candidate.lowered, candidate.pipeline, other);
    if (cycles < candidate.cycles) candidate.cycles = cycles, tiling = other;
    if (cycles <= untiled * price::large_scratch_factor) break;
  }
  if (candidate.cycles == HUGE_VAL) candidate.refusal = "its smallest tile does not fit in scratch";
  return candidate.refusal == nullptr;
}

void explain(std::span<const Candidate> candidates, const Candidate* chosen,
             const Schedule& schedule) {
  for (const Candidate& candidate : candidates) {
    const char* const name = candidate.implementation->name;
    if (candidate.refusal != nullptr) {
      print_note("%s cannot run: %s", name, candidate.refusal);
    } else if (&candidate != chosen) {
      print_note("%s costs more: at least %.0f cycles", name, candidate.cycles);
    } else {
      print_note("%s is chosen: about %.0f cycles, in %lld tiles: %s", name, candidate.cycles,
                 static_cast<long long>(schedule.items), describe_kernels(schedule).c_str());
    }
  }
}

}  // namespace

const Implementation* select_implementation(const Problem& problem,
                                            std::span<const Implementation> implementations,
                                            bool explains, Schedule& schedule) {
  const Lowerings lowerings(problem, implementations[0].isa);
  std::array<Candidate, most_strategies> storage;
  const std::span candidates(storage.data(), implementations.size());
  std::ranges::transform(implementations, candidates.begin(),
                         [&](const Implementation& implementation) {
                           return lowerings.candidate_for(implementation);
                         });
  const Candidate* best = nullptr;
  // From the cheapest on. Tiles only add to a cost, so few need any.
  while (true) {
    Candidate& candidate = *std::ranges::min_element(
        candidates, {}, [](const Candidate& one) { return one.is_tiled ? HUGE_VAL : one.cycles; });
    if (candidate.is_tiled || candidate.cycles >= (best != nullptr ? best->cycles : HUGE_VAL))
      break;
    candidate.is_tiled = true;
    Tiling tiling;
    if (!tile(problem, candidate, tiling)) continue;
    if (best != nullptr && candidate.cycles >= best->cycles) continue;
    best = &candidate;
    schedule.tiling = tiling;
  }
  if (best != nullptr) {
    schedule.lowered = *best->lowered;
    schedule.pipeline = best->pipeline;
    schedule.items = volume_of(schedule.tiling.counts);
    schedule.cost = static_cast<int64_t>(cost_of(problem, best->cycles));
  }
  if (explains) explain(candidates, best, schedule);
  return best != nullptr ? best->implementation : nullptr;
}

std::string describe_kernels(const Schedule& schedule) {
  std::string text;
  for_each_estimate(
      schedule.lowered, schedule.pipeline, schedule.tiling.tile, [&](const Estimate& estimate) {
        const AnyKernel* const inner = estimate.stage.algorithm->kernel_for(estimate);
        text.append(text.empty() ? "" : "+").append(inner != nullptr ? inner->name : "scalar");
      });
  for (int number = 0; number < dimension::count; ++number)
    text.append(number == 0 ? " in " : "x").append(std::to_string(schedule.tiling.tile[number]));
  return text;
}

std::span<const Implementation> vector_implementations(Isa isa) {
  static const std::span<const Strategy> strategies = all_strategies();
  static const auto all = [] {
    std::array<std::array<Implementation, most_strategies>, isa_count> made = {};
    for (int each = 0; each < isa_count; ++each) {
      for (size_t number = 0; number < strategies.size(); ++number) {
        Implementation& one = made[each][number];
        one.isa = static_cast<Isa>(each);
        one.strategy = &strategies[number];
        std::snprintf(one.name, sizeof(one.name), "libpool:%s:%s", isa_name(one.isa),
                      one.strategy->name);
      }
    }
    return made;
  }();
  if (isa == Isa::scalar || !is_compiled(isa)) return {};
  return std::span(all[static_cast<int>(isa)]).first(strategies.size());
}

}  // namespace pool
