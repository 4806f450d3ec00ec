#include "core/every_kernel/variants.hpp"

#include "cpu/kernels/interface/adaptive_row.hpp"
#include "cpu/kernels/interface/broadcast.hpp"
#include "cpu/kernels/interface/direct.hpp"
#include "cpu/kernels/interface/gather.hpp"
#include "cpu/kernels/interface/row_reduce.hpp"
#include "cpu/kernels/interface/sliding.hpp"
#include "cpu/kernels/interface/stencil.hpp"
#include "cpu/kernels/interface/subsample.hpp"
#include "cpu/kernels/interface/terms.hpp"
#include "cpu/kernels/interface/walk.hpp"

namespace pool::test {
namespace {

using enum Length;
using enum Family;

template <class Arguments>
const Arguments& as(const Operands& operands) {
  return static_cast<const Arguments&>(operands);
}

// What a kernel lays its lanes along.
int64_t length(const Operands& call) { return as<VectorSweep>(call).length; }
template <class Arguments>
int64_t channels(const Operands& call) {
  return as<Arguments>(call).channels;
}
int64_t window_row(const Operands& call) { return as<RowReduceArguments>(call).row_length; }
int64_t sliding_row(const Operands& call) { return as<SlidingArguments>(call).line.outputs; }
int64_t strided_row(const Operands& call) { return as<PolyphaseArguments>(call).outputs; }
int64_t subsampled_row(const Operands& call) {
  return as<SubsampleArguments>(call).pixel.count * channels<SubsampleArguments>(call);
}
int64_t stencil_row(const Operands& call) {
  return as<StencilArguments>(call).columns.outputs * channels<StencilArguments>(call);
}
int64_t gathered_row(const Operands& call) {
  return as<GatherArguments>(call).line.positions * channels<GatherArguments>(call);
}

// Which lengths a variant can be given.
bool any(const Given& /*given*/) { return true; }
bool full(const Given& given) { return given.length >= one; }
bool of_sums(const Given& given) { return given.reducer.writing >= Writing::quotient; }
bool of_means(const Given& given) { return !matches_indices(given.reducer.reading); }
bool of_wide_sums(const Given& given) { return of_sums(given) && given.length == several; }
bool in_pairs(const Given& given) {
  return given.length >= two && !keeps_indices(given.reducer.fold);
}
// A mean of bytes has so few taps that only lone results and very wide pixels are large windows.
bool large(const Given& given) {
  const Reducer& reducer = given.reducer;
  const bool is_byte_mean = reducer.fold == Fold::add && reducer.work == DataType::s16 &&
                            reducer.reading == Reading::plain &&
                            reducer.writing != Writing::requantized;
  return given.length != two || !is_byte_mean;
}
// A lone pixel has no gaps, and its window no stride. Narrow pixels of one lane lie along the row.
bool over_one_element(const Given& given) { return full(given) || given.lanes > 2; }
bool of_several_sums(const Given& given) { return of_sums(given) && over_one_element(given); }
bool full_or_half_block(const Given& given) {
  return full(given) ||
         (given.length == half && given.lanes == 16 && given.reducer.element == DataType::f32);
}
// Mirrored gradients have no stride.
template <bool (*Fits)(const Given&)>
bool strided(const Given& given) {
  return Fits(given) && given.reducer.reading != Reading::weighted;
}
template <int Kernel, int Stride>
bool with_lanes_for(const Given& given) {
  return 2 * ((Kernel - 1) / Stride) <= given.lanes && Stride <= given.lanes + 1 &&
         (Kernel <= 4 || over_one_element(given));
}
bool over_two_lanes(const Given& given) { return given.lanes > 2; }
bool narrow(const Given& given) { return given.length <= half; }
bool narrow_means(const Given& given) { return of_means(given) && !full_or_half_block(given); }

bool held(const Given& given) { return given.length == one || given.length == two; }

// Which calls a variant takes.
bool always(const Operands& /*call*/) { return true; }
template <int Count>
bool has_taps(const Operands& call) {
  return as<DirectArguments>(call).tap_count == Count;
}
// Without taps, a call only writes the reducer's start.
bool has_any_taps(const Operands& call) { return !has_taps<0>(call); }
bool has_row(const Operands& call) { return as<RowReduceArguments>(call).row_length > 0; }
bool skips_pixels(const Operands& call) {
  return as<SubsampleArguments>(call).pixel.from > channels<SubsampleArguments>(call);
}
bool keeps_pixels(const Operands& call) { return !skips_pixels(call); }
template <int Stride>
bool has_stride(const Operands& call) {
  return as<PolyphaseArguments>(call).stride == Stride;
}
template <int Kernel, bool IsSquare>
bool has_window(const Operands& call) {
  const auto& arguments = as<PolyphaseArguments>(call);
  return arguments.kernel == Kernel && (arguments.row_count == Kernel) == IsSquare;
}
template <int Side>
bool has_side(const Operands& call) {
  return as<StencilArguments>(call).columns.kernel == Side;
}
template <int Count>
bool has_open_windows(const Operands& call) {
  return as<WalkArguments>(call).open_windows == Count;
}
template <int Number>
bool has_fixed_period(const Operands& call) {
  const auto& arguments = as<WalkArguments>(call);
  const WalkPeriod& inner = arguments.inner;
  return arguments.inner_count > 0 &&
         fixed_periods[Number] == FixedPeriod{static_cast<int>(arguments.open_windows), inner.tail,
                                              inner.end - inner.tail};
}
template <int Count>
bool repeats(const Operands& call) {
  return as<BroadcastArguments>(call).repeats == Count;
}
template <int Kernel, int Stride, int Phase>
bool has_period(const Operands& call) {
  const GatherLine& line = as<GatherArguments>(call).line;
  return line.kernel == Kernel && line.stride == Stride && line.first_phase() == Phase;
}

template <int Kernel, int Stride>
bool has_short_period(const Operands& call) {
  const GatherLine& line = as<GatherArguments>(call).line;
  return line.kernel == Kernel && line.stride == Stride;
}
template <int Count>
bool has_open_sums(const Operands& call) {
  const GatherLine& line = as<GatherArguments>(call).line;
  const bool is_maximum = call.from_indices != nullptr;
  return (line.kernel - 1) / (is_maximum ? 1 : line.stride) == Count;
}

constexpr auto subsampled_pixel = channels<SubsampleArguments>;
constexpr auto broadcast_pixel = channels<BroadcastArguments>;
constexpr auto gathered_pixel = channels<GatherArguments>;

// These follow the dispatch at the end of each kernel's file.
// clang-format off
constexpr Variant variants[] = {
    {&terms_kernel, "any type", dear_elements, always, length, any},
    {&direct_kernel, "any taps", small_windows, has_any_taps, length, any},
    {&few_taps_kernel, "1 tap", small_windows, has_taps<1>, length, full},
    {&few_taps_kernel, "2 taps", small_windows, has_taps<2>, length, full},
    {&few_taps_kernel, "3 taps", small_windows, has_taps<3>, length, full},
    {&few_taps_kernel, "4 taps", small_windows, has_taps<4>, length, full},
    {&few_taps_kernel, "5 taps", small_windows, has_taps<5>, length, full},
    {&few_taps_kernel, "8 taps", small_windows, has_taps<8>, length, full},
    {&few_taps_kernel, "9 taps", small_windows, has_taps<9>, length, full},
    {&large_window_kernel, "any window", large_windows, always, length, large},
    {&row_reduce_kernel, "any row", long_rows, has_row, window_row, any},
    {&single_row_reduce_kernel, "one row", long_rows, always, window_row, any},
    {&small_sliding_kernel, "any window", short_sliding, always, length, full},
    {&van_herk_kernel, "any window", long_sliding, always, length, any, &row_van_herk_kernel},
    {&running_sum_kernel, "any window", long_sliding, always, length, any},
    {&row_van_herk_kernel, "any window", sliding_along_row, always, sliding_row, over_one_element},
    {&subsample_kernel, "wide pixels", uneven_divisors, always, subsampled_pixel, of_wide_sums},
    {&subsample_kernel, "narrow pixels", uneven_divisors, always, subsampled_row, over_one_element},
    {&row_subsample_kernel, "a stride", uneven_divisors, skips_pixels, subsampled_row, any},
    {&row_subsample_kernel, "stride 1", uneven_divisors, keeps_pixels, subsampled_row, of_several_sums},
    {&polyphase_kernel, "stride 1", phased_planes, has_stride<1>, strided_row, over_two_lanes, &deinterleave_kernel},
    {&polyphase_kernel, "stride 2", phased_planes, has_stride<2>, strided_row, strided<any>, &deinterleave_kernel},
    {&polyphase_kernel, "stride 3", phased_planes, has_stride<3>, strided_row, strided<any>, &deinterleave_kernel},
    {&polyphase_kernel, "stride 4", phased_planes, has_stride<4>, strided_row, strided<any>, &deinterleave_kernel},
    {&deinterleave_kernel, "2x2", strided_planes, has_window<2, true>, strided_row, any},
    {&deinterleave_kernel, "2 wide", strided_planes, has_window<2, false>, strided_row, any},
    {&deinterleave_kernel, "3x3", strided_planes, has_window<3, true>, strided_row, over_one_element},
    {&deinterleave_kernel, "3 wide", strided_planes, has_window<3, false>, strided_row, over_one_element},
    {&stencil_kernel, "3x3", squares, has_side<3>, stencil_row, over_one_element},
    {&stencil_kernel, "5x5", squares, has_side<5>, stencil_row, over_one_element},
    {&wide_stencil_kernel, "3x3", squares, always, channels<StencilArguments>, in_pairs},
    {&walk_kernel, "1 open", walks, has_open_windows<1>, length, full_or_half_block, &fixed_walk_kernel},
    {&walk_kernel, "2 open", walks, has_open_windows<2>, length, full_or_half_block, &fixed_walk_kernel},
    {&walk_kernel, "3 open", walks, has_open_windows<3>, length, full_or_half_block, &fixed_walk_kernel},
    {&walk_kernel, "4 open", walks, has_open_windows<4>, length, full_or_half_block, &fixed_walk_kernel},
    {&fixed_walk_kernel, "period 0", fixed_walks, has_fixed_period<0>, length, full_or_half_block},
    {&fixed_walk_kernel, "period 1", fixed_walks, has_fixed_period<1>, length, full_or_half_block},
    {&fixed_walk_kernel, "period 2", fixed_walks, has_fixed_period<2>, length, full_or_half_block},
    {&fixed_walk_kernel, "period 3", fixed_walks, has_fixed_period<3>, length, full_or_half_block},
    {&fixed_walk_kernel, "period 4", fixed_walks, has_fixed_period<4>, length, full_or_half_block},
    {&fixed_walk_kernel, "period 5", fixed_walks, has_fixed_period<5>, length, full_or_half_block},
    {&fixed_walk_kernel, "period 6", fixed_walks, has_fixed_period<6>, length, strided<full_or_half_block>},
    {&fixed_walk_kernel, "period 7", fixed_walks, has_fixed_period<7>, length, full_or_half_block},
    {&adaptive_row_kernel, "any window", adaptive_rows, always, channels<AdaptiveRowArguments>, narrow},
    {&broadcast_kernel, "2 repeats", disjoint_gradients, repeats<2>, broadcast_pixel, full_or_half_block, &held_broadcast_kernel},
    {&broadcast_kernel, "3 repeats", disjoint_gradients, repeats<3>, broadcast_pixel, full_or_half_block, &held_broadcast_kernel},
    {&broadcast_kernel, "4 repeats", disjoint_gradients, repeats<4>, broadcast_pixel, full_or_half_block, &held_broadcast_kernel},
    {&broadcast_kernel, "more repeats", disjoint_gradients, always, broadcast_pixel, full_or_half_block, &held_broadcast_kernel},
    {&held_broadcast_kernel, "2 repeats", disjoint_gradients, repeats<2>, broadcast_pixel, held},
    {&held_broadcast_kernel, "3 repeats", disjoint_gradients, repeats<3>, broadcast_pixel, held},
    {&held_broadcast_kernel, "4 repeats", disjoint_gradients, repeats<4>, broadcast_pixel, held},
    {&held_broadcast_kernel, "more repeats", disjoint_gradients, always, broadcast_pixel, held},
    {&row_broadcast_kernel, "any repeats", disjoint_gradients, always, broadcast_pixel, narrow_means},
    {&gather_kernel, "any window", gradients, always, gathered_pixel, any, &walk_gather_kernel},
    {&walk_gather_kernel, "1 open", walked_gradients, has_open_sums<1>, gathered_pixel, full_or_half_block, &short_gather_kernel},
    {&walk_gather_kernel, "2 open", walked_gradients, has_open_sums<2>, gathered_pixel, full_or_half_block, &short_gather_kernel},
    {&walk_gather_kernel, "3 open", walked_gradients, has_open_sums<3>, gathered_pixel, full_or_half_block, &short_gather_kernel},
    {&walk_gather_kernel, "4 open", walked_gradients, has_open_sums<4>, gathered_pixel, full_or_half_block, &short_gather_kernel},
    {&walk_gather_kernel, "5 open", walked_gradients, has_open_sums<5>, gathered_pixel, full_or_half_block, &short_gather_kernel},
    {&walk_gather_kernel, "6 open", walked_gradients, has_open_sums<6>, gathered_pixel, full_or_half_block, &short_gather_kernel},
    {&polyphase_gather_kernel, "2 at stride 1", phased_gradients, has_short_period<2, 1>, gathered_row, with_lanes_for<2, 1>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "3 at stride 1", phased_gradients, has_short_period<3, 1>, gathered_row, with_lanes_for<3, 1>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "4 at stride 1", phased_gradients, has_short_period<4, 1>, gathered_row, with_lanes_for<4, 1>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "5 at stride 1", phased_gradients, has_short_period<5, 1>, gathered_row, with_lanes_for<5, 1>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "3 at stride 2", phased_gradients, has_short_period<3, 2>, gathered_row, with_lanes_for<3, 2>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "4 at stride 2", phased_gradients, has_short_period<4, 2>, gathered_row, with_lanes_for<4, 2>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "5 at stride 2", phased_gradients, has_short_period<5, 2>, gathered_row, with_lanes_for<5, 2>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "4 at stride 3", phased_gradients, has_short_period<4, 3>, gathered_row, with_lanes_for<4, 3>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "5 at stride 3", phased_gradients, has_short_period<5, 3>, gathered_row, with_lanes_for<5, 3>, &short_row_gather_kernel},
    {&polyphase_gather_kernel, "5 at stride 4", phased_gradients, has_short_period<5, 4>, gathered_row, with_lanes_for<5, 4>, &short_row_gather_kernel},
    {&row_gather_kernel, "any window", gradients, always, gathered_row, any, &polyphase_gather_kernel},
    {&short_gather_kernel, "3 at stride 1", short_gradients, has_period<3, 1, 0>, gathered_pixel, full, &walk_gather_kernel},
    {&short_gather_kernel, "2 at stride 2", short_gradients, has_period<2, 2, 0>, gathered_pixel, over_one_element, &walk_gather_kernel},
    {&short_gather_kernel, "3 at stride 2", short_gradients, has_period<3, 2, 0>, gathered_pixel, over_one_element, &walk_gather_kernel},
    {&short_gather_kernel, "3 from an odd position", short_gradients, has_period<3, 2, 1>, gathered_pixel, over_one_element, &walk_gather_kernel},
    {&short_row_gather_kernel, "3 at stride 1", short_gradients, has_period<3, 1, 0>, gathered_row, any, &polyphase_gather_kernel},
    {&short_row_gather_kernel, "2 at stride 2", short_gradients, has_period<2, 2, 0>, gathered_row, any, &polyphase_gather_kernel},
    {&short_row_gather_kernel, "3 at stride 2", short_gradients, has_period<3, 2, 0>, gathered_row, any, &polyphase_gather_kernel},
    {&short_row_gather_kernel, "3 from an odd position", short_gradients, has_period<3, 2, 1>, gathered_row, over_one_element, &polyphase_gather_kernel},
};
// clang-format on

}  // namespace

std::span<const Variant> all_variants() { return variants; }

}  // namespace pool::test
