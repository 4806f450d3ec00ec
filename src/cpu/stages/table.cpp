#include "cpu/stages/table.hpp"

#include <cstdlib>
#include <string_view>

#include "cpu/base/log.hpp"
#include "cpu/kernels/interface/adaptive_row.hpp"
#include "cpu/kernels/interface/broadcast.hpp"
#include "cpu/kernels/interface/direct.hpp"
#include "cpu/kernels/interface/gather.hpp"
#include "cpu/kernels/interface/polyphase.hpp"
#include "cpu/kernels/interface/row_reduce.hpp"
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/kernels/interface/stencil.hpp"
#include "cpu/kernels/interface/subsample.hpp"
#include "cpu/kernels/interface/terms.hpp"
#include "cpu/kernels/interface/walk.hpp"

namespace pool {

// Beside each is its gain on a kind of layer, by `scripts/tune.sh switches`, unless nothing can
// take its place.
// clang-format off
#define POOL_FOR_EACH_KERNEL(DO) \
  DO(terms)             /* 2.7: norms of bytes */ \
  DO(direct) \
  DO(few_taps)          /* 1.4: 2x2 on blocks */ \
  DO(large_window)      /* 2.5: global means of few channels */ \
  DO(row_reduce)        /* 2.1: disjoint windows of 4 and more on planes */ \
  DO(single_row_reduce) /* 1.3: global pooling of small planes */ \
  DO(small_sliding)     /* 1.2: 4 to 13 at stride 1 */ \
  DO(van_herk)          /* 2.4: 14 and more at small strides */ \
  DO(running_sum)       /* 3.6: the same for means of bytes */ \
  DO(row_van_herk)      /* 1.8: the same along a series */ \
  DO(adaptive_row)      /* 1.9: uneven adaptive windows along a series */ \
  DO(subsample) \
  DO(row_subsample)     /* 1.2 to 1.4: strides on narrow pixels */ \
  DO(polyphase)         /* 1.4 to 1.7: strides of 2 to 4 on planes */ \
  DO(deinterleave)      /* 1.2: 2 and 3 at stride 2 on planes, with AVX2 */ \
  DO(walk)              /* 1.1 to 1.2: overlapping windows on wide pixels */ \
  DO(fixed_walk)        /* 1.7: 4x4 at stride 1, with indices */ \
  DO(stencil)           /* 1.3: 3x3 and 5x5 at stride 1 */ \
  DO(wide_stencil)      /* 1.2 to 1.4: 3x3 at stride 1 in nhwc */ \
  DO(broadcast)         /* 1.3: gradients of disjoint windows in nhwc */ \
  DO(held_broadcast)    /* 1.3: the same on blocks */ \
  DO(row_broadcast)     /* 3.4: gradients of global means on planes */ \
  DO(gather)            /* 2.0: gradients of long strided means */ \
  DO(walk_gather)       /* 1.2: gradients of overlapping windows on wide pixels */ \
  DO(polyphase_gather)  /* 1.3: the same on planes, with AVX-512 */ \
  DO(row_gather)        /* 1.6: gradients of strided means on narrow pixels */ \
  DO(short_gather)      /* 1.5: gradients of 2x2 and 3x3 at stride 2 over 6 or 12 channels */ \
  DO(short_row_gather)  /* 1.7: gradients of 2x2 on planes, with AVX2 */

// Each way that a stage or the tile runner may take instead of its plain one.
#define POOL_FOR_EACH_VARIANT(DO) \
  DO(pixel_groups)      /* 1.6 to 2.1: large windows on narrow pixels */ \
  DO(whole_vectors)     /* 1.1 to 1.6: strides on pixels of under a vector */ \
  DO(row_scatter)       /* 1.5: a maximum's gradient under large windows */ \
  DO(split_window)      /* 1.7: one large window, on two threads */ \
  DO(half_arithmetic)   /* 2, modelled: extrema of f16 on Arm */ \
  DO(replay)            /* 1.4: small layers */
// clang-format on

PipelineMaker direct_pipeline, separable_pipeline, doubling_pipeline, polyphase_pipeline,
    separable_polyphase_pipeline, stencil_pipeline, gather_pipeline, separable_gather_pipeline,
    scatter_pipeline, walk_pipeline, separable_walk_pipeline;

namespace {

// Of equal costs, the first wins. Packing gains 1.3 on small planes with long windows, up to 2 at
// other strides, and `copied_scatter` 1.4 on 13x13 over 1,024 channels.
constinit Strategy strategies[] = {
    {{"direct"}, direct_pipeline},
    {{"separable"}, separable_pipeline},
    {{"doubling"}, doubling_pipeline},
    {{"polyphase"}, polyphase_pipeline},
    {{"separable_polyphase"}, separable_polyphase_pipeline},
    {{"walk"}, walk_pipeline},
    {{"separable_walk"}, separable_walk_pipeline},
    {{"stencil"}, stencil_pipeline},
    {{"gather"}, gather_pipeline},
    {{"separable_gather"}, separable_gather_pipeline},
    {{"scatter"}, scatter_pipeline},
    {{"copied_scatter"}, scatter_pipeline, Packing::copied},
    {{"transposed_walk"}, walk_pipeline, Packing::transposed},
    {{"transposed_gather"}, gather_pipeline, Packing::transposed},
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
