#include "cpu/stages/table.hpp"

#include <cstdlib>
#include <string_view>

#include "cpu/base/log.hpp"
#include "cpu/kernels/interface/broadcast.hpp"
#include "cpu/kernels/interface/deinterleave.hpp"
#include "cpu/kernels/interface/direct.hpp"
#include "cpu/kernels/interface/gather.hpp"
#include "cpu/kernels/interface/row_reduce.hpp"
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/kernels/interface/stencil.hpp"
#include "cpu/kernels/interface/subsample.hpp"

namespace pool {

// clang-format off
#define POOL_FOR_EACH_KERNEL(DO) \
  DO(direct) \
  DO(few_taps) \
  DO(large_window) \
  DO(row_reduce) \
  DO(single_row_reduce) \
  DO(small_sliding) \
  DO(van_herk) \
  DO(running_sum) \
  DO(row_van_herk) \
  DO(subsample) \
  DO(row_subsample) \
  DO(deinterleave) \
  DO(square_deinterleave) \
  DO(stencil) \
  DO(wide_stencil) \
  DO(broadcast) \
  DO(held_broadcast) \
  DO(row_broadcast) \
  DO(gather) \
  DO(carried_gather) \
  DO(row_gather) \
  DO(short_gather) \
  DO(short_row_gather)

// Each way that a stage or the tile runner may take instead of its plain one.
#define POOL_FOR_EACH_VARIANT(DO) \
  DO(pixel_groups) \
  DO(whole_vectors) \
  DO(regrouping) \
  DO(row_scatter) \
  DO(split_window) \
  DO(replay)
// clang-format on

PipelineMaker direct_pipeline, separable_pipeline, doubling_pipeline, row_reduce_pipeline,
    deinterleave_pipeline, stencil_pipeline, gather_pipeline, separable_gather_pipeline,
    scatter_pipeline;

namespace {

// Of equal costs, the first wins.
constinit Strategy strategies[] = {
    {{"direct"}, direct_pipeline},
    {{"separable"}, separable_pipeline},
    {{"doubling"}, doubling_pipeline},
    {{"row_reduce"}, row_reduce_pipeline},
    {{"deinterleave"}, deinterleave_pipeline},
    {{"stencil"}, stencil_pipeline},
    {{"gather"}, gather_pipeline},
    {{"separable_gather"}, separable_gather_pipeline},
    {{"scatter"}, scatter_pipeline},
    {{"copied_scatter"}, scatter_pipeline, Packing::copied},
    {{"transposed_stencil"}, stencil_pipeline, Packing::transposed},
    {{"transposed_direct"}, direct_pipeline, Packing::transposed},
    {{"transposed_separable"}, separable_pipeline, Packing::transposed},
};
static_assert(std::size(strategies) <= most_strategies);

}  // namespace

#define POOL_DEFINE_KERNEL(name) \
  constinit decltype(name##_kernel) name##_kernel = {{{#name}, POOL_IN_EACH_ISA(name##_table)}};
#define POOL_DEFINE_VARIANT(name) constinit Switch name##_switch = {#name};
#define POOL_LIST_KERNEL(name) &name##_kernel,
#define POOL_LIST_VARIANT(name) &name##_switch,
POOL_FOR_EACH_KERNEL(POOL_DEFINE_KERNEL)
POOL_FOR_EACH_VARIANT(POOL_DEFINE_VARIANT)

namespace {

constexpr AnyKernel* kernels[] = {POOL_FOR_EACH_KERNEL(POOL_LIST_KERNEL)};
constexpr Switch* variants[] = {POOL_FOR_EACH_VARIANT(POOL_LIST_VARIANT)};

// A strategy and its kernel may share a name.
void switch_off(std::string_view name) {
  bool is_known = name.empty();
  for (Switch* const each : all_switches()) {
    if (name == each->name) each->is_off = is_known = true;
  }
  if (!is_known)
    print_note("POOL_DISABLE: nothing is called %.*s", static_cast<int>(name.size()), name.data());
}

}  // namespace

std::span<const Strategy> all_strategies() {
  [[maybe_unused]] static const bool has_read_environment = [] {
    const char* const names = std::getenv("POOL_DISABLE");
    for (std::string_view rest = names != nullptr ? names : ""; !rest.empty();) {
      const size_t length = std::min(rest.find_first_of(", "), rest.size());
      switch_off(rest.substr(0, length));
      rest.remove_prefix(std::min(length + 1, rest.size()));
    }
    return true;
  }();
  return strategies;
}

std::vector<Switch*> all_switches() {
  std::vector<Switch*> switches;
  for (Switch& strategy : strategies) switches.push_back(&strategy);
  switches.insert(switches.end(), std::begin(kernels), std::end(kernels));
  switches.insert(switches.end(), std::begin(variants), std::end(variants));
  return switches;
}

std::span<AnyKernel* const> all_kernels() { return kernels; }

}  // namespace pool
