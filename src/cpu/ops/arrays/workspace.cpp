#include "cpu/ops/arrays/workspace.hpp"

#include <algorithm>

#include "common/arithmetic.hpp"
#include "cpu/base/isa.hpp"
#include "cpu/ops/arrays/axis.hpp"

namespace pool::arrays {
namespace {

const ArrayPasses& passes_for([[maybe_unused]] Isa isa) {
#ifdef POOL_HAS_AVX512
  if (isa == Isa::avx512) return avx512::array_passes;
#endif
#ifdef POOL_HAS_AVX2
  if (isa == Isa::avx2) return avx2::array_passes;
#endif
  return scalar::array_passes;
}

}  // namespace

ArrayPlan::ArrayPlan(const Request& request)
    : request(request),
      passes(passes_for(effective_isa())),
      grid(request),
      recipe(request, grid, passes) {
  if (request.arrays[output].is_empty()) return;
  const int64_t bytes = std::max(recipe.state_bytes, 2);
  leaf = std::max<int64_t>((16 << 10) / bytes, 1024);
  // A selection needs whole blocks at once.
  cut_into_tiles(grid, leaf, request.selects() ? leaf : (384 << 10) / bytes);
  const int64_t elements = grid.tile_elements();
  leaf = request.selects() ? elements : std::min(elements, 2 * leaf);
}

Workspace::Workspace(const ArrayPlan& plan, std::byte* memory) : plan(plan) {
  const auto take = [&](int64_t count) {
    std::byte* const start = memory != nullptr ? memory + bytes : nullptr;
    bytes += round_up(count, 64);
    return start;
  };
  const auto take_planes = [&](int64_t capacity, int planes, int64_t width) {
    const int64_t distance = round_up(capacity * width, 64) + plane_margin;
    return Planes{take(planes * distance), distance, capacity};
  };
  int64_t tile = 1, elements_inside = 1, largest = plan.leaf;
  for (int number = grid.rank - 1; number >= 0; --number) {
    const GridAxis& axis = grid.storage[number];
    elements_inside = saturating_multiply(elements_inside, axis.span_of(axis.tile));
    if (axis.size > 1 && elements_inside > plan.leaf) {
      // A lone window is taken in pieces.
      const int64_t capacity =
          axis.tile == 1 ? std::max(2 * tile, plan.leaf) : axis.span_of(axis.tile) * tile;
      stacks[number] = take_planes(capacity, recipe.planes, recipe.widest_bytes);
      largest = std::max(largest, capacity);
    }
    tile *= axis.tile;
  }
  const int input_bytes = traits(request.arrays[input].type).bytes;
  elements = take(plan.leaf * input_bytes);
  present = reinterpret_cast<uint8_t*>(take(plan.leaf));
  masked = reinterpret_cast<uint8_t*>(take(plan.leaf));
  if (request.selects()) {
    // The keys and the flags of each tap; then two middles, a count, and a sum's two words.
    for (Planes& leaf : leaves) leaf = take_planes(plan.leaf + 64 * most_selected_taps, 1, 8);
    results = take_planes(tile, 5, 8);
  } else {
    for (Planes& leaf : leaves) leaf = take_planes(plan.leaf, recipe.planes, recipe.widest_bytes);
    results = take_planes(tile, recipe.planes, recipe.widest_bytes);
  }
  spare = take_planes(2 * largest, recipe.method == Method::moments ? moment_planes : 1,
                      recipe.widest_bytes);
  for (std::byte*& strip : strips) strip = take(std::min(tile, strip_size) * 8);
  staged = take(tile * traits(request.arrays[output].type).bytes);
  staged_mask = reinterpret_cast<uint8_t*>(take(tile));
  kept_sums = reinterpret_cast<double*>(take(recipe.rescaled_planes * tile * 8));
  scalings = reinterpret_cast<uint8_t*>(take(recipe.rescaled_planes > 0 ? tile : 0));
}

}  // namespace pool::arrays
