#include "cpu/plan/select.hpp"

#include <cmath>
#include <cstdio>
#include <optional>
#include <utility>

#include "cpu/plan/cost.hpp"
#include "cpu/stages/prices.hpp"
#include "cpu/base/tensor_view.hpp"
#include "cpu/ops/verbose.hpp"

namespace pool {
namespace {

struct Candidate {
  const Implementation* kernel = nullptr;
  const Lowered* lowered = nullptr;
  const char* refusal = nullptr;
  Pipeline pipeline;
  double cycles = 0;  // a lower bound until it has been tiled
};

// The problem as it lies in memory, and as each packing leaves it.
class Lowerings {
 public:
  Lowerings(const Problem& problem, const Routines& routines) {
    refusal_ = lower(problem, routines, natural_channels(problem.source.layout), natural_);
    // Going forward, only what lies in place can be read without limit.
    if (refusal_ == nullptr && natural_.geometry.is_forward && !natural_.input.is_direct &&
        !natural_.input.is_copied) {
      lower(problem, routines, natural_channels(problem.input().layout), natural_);
    }
    // Fewer planes would leave most of each transposed vector empty.
    if (refusal_ == nullptr && natural_.geometry.pixel_channels() == 1 && natural_.geometry.channels >= 4) {
      // Up to 8 planes of f32 are 1.5 to 2 times as fast in half of a vector of 16.
      const bool takes_half = natural_.vector_lanes() == 16 && natural_.geometry.channels <= 8 &&
                              natural_.input_type == DataType::f32;
      lower(problem, routines, takes_half ? 8 : natural_.vector_lanes(), transposed_.emplace());
    }
    // A copy lets a tile take some of a pixel's lanes; 16 floats are only one cache line.
    if (refusal_ == nullptr && !natural_.geometry.is_forward && natural_.geometry.pixel_channels() > 16) {
      Lowered& lowered = copied_.emplace(natural_);
      for (Access* access : {&lowered.input, &lowered.output, &lowered.indices})
        *access = {.is_copied = access->is_direct || access->is_copied};
    }
  }

  Candidate candidate_for(const Implementation& kernel) const {
    Candidate candidate{.kernel = &kernel, .lowered = &natural_, .refusal = refusal_, .pipeline = {}};
    if (refusal_ != nullptr) return candidate;
    if (kernel.loop->packing != Packing::none) {
      const bool transposes = kernel.loop->packing == Packing::transposed;
      const std::optional<Lowered>& packed = transposes ? transposed_ : copied_;
      if (!packed) {
        candidate.refusal = transposes ? "the tensor is not planar, or has under 4 channels"
                                       : "it is for the gradients of pixels with over 16 channels";
        return candidate;
      }
      candidate.lowered = &*packed;
    }
    const Lowered& lowered = *candidate.lowered;
    candidate.refusal = kernel.loop->make_route(lowered, candidate.pipeline);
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
    if (!cut_into_tiles(*candidate.lowered, candidate.pipeline, cost_of(problem, untiled), room, other))
      continue;
    const double factor = other.scratch.bytes > scratch_bytes ? price::large_scratch : 1;
    const double cycles = factor * estimate_cycles(*candidate.lowered, candidate.pipeline, other.tile) *
                          (other.has_pieces ? 2 : 1);
    if (cycles < candidate.cycles) candidate.cycles = cycles, tiling = other;
    if (cycles <= untiled * price::large_scratch) break;
  }
  if (candidate.cycles == HUGE_VAL) candidate.refusal = "its smallest tile does not fit in scratch";
  return candidate.refusal == nullptr;
}

void explain(std::span<const Candidate> candidates, const Implementation* chosen, const Tiling& tiling) {
  for (const Candidate& candidate : candidates) {
    if (candidate.refusal != nullptr) {
      print_note("%s cannot run: %s", candidate.kernel->name, candidate.refusal);
    } else if (candidate.kernel != chosen) {
      print_note("%s costs more: at least %.0f cycles", candidate.kernel->name, candidate.cycles);
    } else {
      const auto size = [&](int number) { return static_cast<long long>(tiling.tile[number]); };
      print_note("%s is chosen: about %.0f cycles, in %lld tiles of %lldx%lldx%lldx%lldx%lldx%lld",
                 chosen->name, candidate.cycles, static_cast<long long>(volume_of(tiling.counts)),
                 size(0), size(1), size(2), size(3), size(4), size(5));
    }
  }
}

}  // namespace

const Implementation* select_implementation(const Problem& problem, const Routines& routines,
                            std::span<const Implementation> kernels, bool explains, Schedule& schedule) {
  const Lowerings lowerings(problem, routines);
  std::array<Candidate, loop_count> storage;
  const std::span candidates(storage.data(), kernels.size());
  std::ranges::transform(kernels, candidates.begin(),
                         [&](const Implementation& kernel) { return lowerings.candidate_for(kernel); });
  std::ranges::partial_sort(candidates, candidates.end(), {},
                            [](const Candidate& one) { return std::pair(one.cycles, one.kernel); });
  const Candidate* best = nullptr;
  for (Candidate& candidate : candidates) {
    if (candidate.refusal != nullptr || (best != nullptr && candidate.cycles >= best->cycles))
      continue;
    Tiling tiling;
    if (!tile(problem, candidate, tiling)) continue;
    if (best != nullptr && candidate.cycles >= best->cycles) continue;
    best = &candidate;
    schedule.tiling = tiling;
  }
  if (explains) explain(candidates, best != nullptr ? best->kernel : nullptr, schedule.tiling);
  if (best == nullptr) return nullptr;
  schedule.lowered = *best->lowered;
  schedule.pipeline = best->pipeline;
  schedule.items = volume_of(schedule.tiling.counts);
  schedule.cost = static_cast<int64_t>(cost_of(problem, best->cycles));
  return best->kernel;
}

std::span<const Implementation> vector_implementations(Isa isa) {
  static const auto kernels = [] {
    std::array<std::array<Kernel, loop_count>, isa_count> all;
    for (int number = 0; number < isa_count * loop_count; ++number) {
      Implementation& kernel = all[number / loop_count][number % loop_count];
      kernel.isa = static_cast<Isa>(number / loop_count);
      kernel.loop = &loops[number % loop_count];
      std::snprintf(kernel.name, sizeof(kernel.name), "libpool:%s:%s", isa_name(kernel.isa),
                    kernel.loop->name);
    }
    return all;
  }();
  if (routines_of(isa) == nullptr) return {};
  return kernels[static_cast<int>(isa)];
}

}  // namespace pool
