// What each piece of work costs, in cycles. These were fitted so that the estimate ranks the loops
// as timing does, on 200 random layers and those of `table` and `odd_layers`, in every layout and
// pass, with AVX2 on Zen 3. They include some of the time that a kernel loses to the caches, so none
// is a count of instructions.
#pragma once

namespace pool::price {

inline constexpr double tile = 500;
inline constexpr double area = 200;
inline constexpr double large_scratch = 1.1;  // a factor, for leaving the first-level cache

// Of one vector of taps.
inline constexpr double tap = 0.73;
inline constexpr double argmax_tap = 1.2;
inline constexpr double mixed_argmax_tap = 6.3;
inline constexpr double matching_tap = 1.4;
inline constexpr double called_tap = 10;  // Reading::any is a call
inline constexpr double power_tap = 80;   // which may take a logarithm and an exponential
inline constexpr double conversion = 0.1;
inline constexpr double half_key = 0.79;
inline constexpr double straddling = 0.036;  // of cache lines

// Of one vector of results.
inline constexpr double result = 2.2;
inline constexpr double argmax_result = 4.4;
inline constexpr double narrowed_result = 4.1;
inline constexpr double scratch_result = 0.048;  // more, since the memory is idle meanwhile

// Pass::windows, on less than a vector, and for each run of contiguous results.
inline constexpr double partial_tap = 1.1;
inline constexpr double partial_result = 0.21;
inline constexpr double last_tap = 100;  // of a tensor, which four vectors read through the stack
inline constexpr double run = 2;
inline constexpr double many_taps = 1.1;  // a factor, where taps do not stay in registers
inline constexpr double listed_tap = 1;
inline constexpr double streamed_row = 7.7;
inline constexpr double out_of_order = 1.12;  // a factor
inline constexpr double padded_row = 0.27;
inline constexpr double fill = 0.94;
inline constexpr double fill_run = 3.76;
inline constexpr double wide_fill = 1.3;
inline constexpr double wide_fill_window = 0.8;
inline constexpr double wide_fill_row = 3;
inline constexpr double matching_fill = 1.2;  // a factor
// A factor: merging argmaxes in any order takes seven operations, where a value takes one or two.
inline constexpr double merging_argmaxes = 4;

inline constexpr double span_row = 3.9;
inline constexpr double span_vector = 0.018;
inline constexpr double span_result = 1.1;
inline constexpr double span_winner = 4.3;

inline constexpr double roll_tap = 1.7;  // these two are factors of a tap
inline constexpr double slide_tap = 1.2;
inline constexpr double line_of_winners = 0.48;  // a factor
inline constexpr double partial_line = 3.5;      // a factor: each load and store checks its amount
inline constexpr double line_start = 7.7;
inline constexpr double line_block = 25;  // of four positions, for all the lines together
inline constexpr double scan_row = 120;   // its two ends are read through the stack
inline constexpr double scan_vector = 12;

inline constexpr double pick_row = 9.9;
inline constexpr double pick_step = 0.45;
inline constexpr double pick_piece = 2.6;

inline constexpr double halving_row = 4.5;
inline constexpr double halving_tap = 1.7;  // a factor
inline constexpr double halving_split = 1.4;
inline constexpr double halving_winners = 2.5;  // a factor: indices are split and merged too

inline constexpr double stencil_tap = 2.2;  // a factor
inline constexpr double wide_stencil_taps = 4;
inline constexpr double stencil_edge = 3.6;
inline constexpr double stencil_edge_start = 2;
// More, where a block's taps take over three quarters of a first-level cache.
inline constexpr double stencil_near_kilobytes = 24;
inline constexpr double stencil_far_tap = 1.1;

inline constexpr double spread_row = 8.9;
inline constexpr double spread_list = 120;
inline constexpr double spread_short_vector = 1.2;
inline constexpr double spread_short_tap = 0.9;  // a factor
inline constexpr double spread_vector = 1.8;
inline constexpr double spread_period = 2.9;
inline constexpr double spread_tap = 2.7;
inline constexpr double gather_packed = 2.5;  // a factor
inline constexpr double spread_wide = 1.6;    // a factor: beyond two vectors, sums wait in memory
// These four are estimates from the operations, and were not fitted.
inline constexpr double spread_carried_row = 20;
inline constexpr double spread_carried_vector = 1.5;
inline constexpr double spread_carried_period = 3;
inline constexpr double spread_carried_tap = 1.5;
inline constexpr double spread_narrow_row = 12;
inline constexpr double spread_packed_row = 36;

inline constexpr double scatter = 3.9;
inline constexpr double scatter_scalar = 2;  // a factor, where indices are decoded one by one
inline constexpr double scatter_row = 40;
inline constexpr double scatter_joined_row = 3;
inline constexpr double scatter_clearing = 1.5;
// A factor, where a window's rows outgrow a first-level cache, and again for half of a second.
inline constexpr double scatter_near_kilobytes = 32;
inline constexpr double scatter_far_kilobytes = 256;
inline constexpr double scatter_far = 1.25;
inline constexpr double packed_index = 0.125;
// Of an index of 64 bits that a gather needs as an index, and of a row or a pixel of them.
inline constexpr double index_conversion = 1.2;
inline constexpr double index_row = 20;
inline constexpr double index_pixel = 12;

// Of one vector, and of one matrix.
inline constexpr double copying = 3.3;
inline constexpr double transposing = 3;
inline constexpr double transposing_bytes = 5.6;
inline constexpr double widest_transposing = 1.5;  // a factor for 64 bytes, measured on Zen 4
inline constexpr double transposed_matrix = 82;

}  // namespace pool::price
