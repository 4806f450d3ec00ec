#include "cpu/plan/cost.hpp"

#include <cmath>

#include "cpu/stages/prices.hpp"

namespace pool {
namespace {

using namespace dimension;
using Amounts = std::array<double, count>;

Amounts amounts_of(const Sizes& sizes) {
  Amounts amounts;
  std::ranges::copy(sizes, amounts.begin());
  return amounts;
}

double rows_of(const Amounts& sizes) {
  return sizes[batch] * sizes[image] * sizes[depth] * sizes[height];
}
double elements_of(const Amounts& sizes) { return rows_of(sizes) * sizes[width] * sizes[channel]; }

double tap_cycles(const Reducer& reducer, const Constants& constants) {
  const double fold = keeps_indices(reducer.fold) ? price::argmax_tap : price::tap;
  const bool takes_power = constants.power != 0 && constants.power != 1 && constants.power != 2;
  switch (reducer.reading) {
    case Reading::plain: return reducer.element == reducer.work ? fold : fold + price::conversion;
    case Reading::states: return price::mixed_argmax_tap;
    case Reading::any: return takes_power ? price::power_tap : price::called_tap;
    case Reading::half_keys: return fold + price::half_key;
    case Reading::matching_u8:
    case Reading::matching_s32: return price::matching_tap;
    default: return fold + price::conversion;
  }
}

double result_cycles(const Reducer& reducer, Role role) {
  const double waiting = role == Role::first || role == Role::middle ? price::scratch_result : 0;
  if (keeps_indices(reducer.fold)) return price::argmax_result + waiting;
  if (reducer.writing == Writing::requantized) return 2 * price::narrowed_result;
  return reducer.result == reducer.work ? price::result + waiting : price::narrowed_result;
}

class StepCost {
 public:
  StepCost(const Lowered& lowered, const Stage& step, Role role, const Sizes& before, const Sizes& after)
      : lowered_(lowered),
        geometry_(lowered.geometry),
        step_(step),
        before_(amounts_of(before)),
        after_(amounts_of(after)),
        reads_tensor_(role <= Role::first && lowered.input.is_direct),
        vector_(static_cast<double>(lowered.vector_lanes())),
        tap_(tap_cycles(in_role(lowered.reducer(), role), lowered.numerics.constants)),
        result_(result_cycles(in_role(lowered.reducer(), role), role)) {
    if (step.pads && step.method != Method::line) after_[width] = before_[width];
  }

  double cycles() const {
    switch (step_.method) {
      case Method::windows: return windows();
      case Method::spans: return spans();
      case Method::roll:
      case Method::slide: return slide();
      case Method::scan: return scan();
      case Method::line: return line();
      case Method::halving: return halving();
      case Method::stencil: return stencil();
      case Method::spread: return spread();
      case Method::scatter: return scatter();
      case Method::pick:
      case Method::divide: break;
    }
    return pick();
  }

 private:
  double with_indices(double factor) const { return lowered_.has_indices() ? factor : 1; }
  double vectors(double length) const { return std::ceil(length / vector_); }

  // Of one run of contiguous results. Junk may follow them where there are many in a row.
  double run_cycles(double length, double taps, bool has_room = false) const {
    const bool is_whole =
        length == vector_ * std::floor(length / vector_) || (2 * length == vector_ && length > 4);
    if (length < vector_ && !is_whole && !has_room) {
      return taps * (tap_ + price::partial_tap) + result_ + price::partial_result;
    }
    // Pass::windows keeps the offsets of up to nine taps in registers.
    const double tap =
        (tap_ + (is_whole ? 0 : price::straddling)) * (taps > 9 ? price::many_taps : 1);
    return vectors(length) * (taps * tap + result_) + (length > vector_ ? price::run : 0);
  }

  // The mean number of taps of a written position.
  double taps_along(int number) const {
    if (!has(step_.axes, number)) return 1;
    const Axis& axis = geometry_.axis(number);
    if (geometry_.is_forward) return static_cast<double>(geometry_.most_taps(number));
    if (axis.adaptive)
      return 1 + static_cast<double>(axis.output) / static_cast<double>(axis.input);
    return std::min(static_cast<double>(axis.kernel) / static_cast<double>(axis.stride),
                    static_cast<double>(axis.output));
  }

  // Written positions of a tile that have a run to themselves.
  double borders(int number) const {
    if (!has(step_.axes, number)) return 0;
    const Axis& axis = geometry_.axis(number);
    if (axis.adaptive) return std::min(after_[number], 2 * static_cast<double>(axis.output));
    const Range interior = axis.interior();
    const double all = geometry_.is_forward
                           ? static_cast<double>(axis.output - size_of(interior))
                           : 2 * static_cast<double>(geometry_.most_taps(number) - 1);
    return std::min(after_[number],
                    all * after_[number] / static_cast<double>(geometry_.written()[number]));
  }

  double areas() const {
    double product = 1;
    for (const int number : spatial) {
      const Axis& axis = geometry_.axis(number);
      const bool has_phases =
          !geometry_.is_forward && has(step_.axes, number) && axis.kernel % axis.stride != 0;
      product *= std::min(after_[number], borders(number) + (has_phases ? 2 : 1));
    }
    return product;
  }

  bool is_flat(int number) const {
    const Axis& axis = geometry_.axis(number);
    return !has(step_.axes, number) || (axis.stride == 1 && !axis.adaptive);
  }

  double windows() const {
    if (fills_wide_pixels()) return wide_fill();
    const double group = has(step_.axes, width) ? static_cast<double>(pixels_in_a_group(lowered_)) : 1;
    const double taps = taps_along(depth) * taps_along(height) * taps_along(width);
    if (group > 1) {
      const double each = run_cycles(group * after_[channel], taps / group) + 3 * price::area;
      return rows_of(after_) * after_[width] * each;
    }
    const double pixel = run_cycles(after_[channel], taps);
    const double inner = after_[width] - borders(width);
    const double length = inner * after_[channel];
    double row = borders(width) * pixel;
    if (!has(step_.axes, width) && is_flat(height) && !step_.pads) {
      row = run_cycles(length * after_[height], taps) / after_[height];
    } else if (is_flat(width)) {
      row += length > 0 ? run_cycles(length, taps, !has(step_.axes, width) && !step_.pads) : 0;
    } else if (fills(taps)) {
      row = before_[width] * price::fill_run + vectors(after_[width] * after_[channel]) * price::fill;
    } else {
      // As in run_listed_windows.
      const bool has_room = geometry_.is_forward && inner >= 8 && length >= 2 * vector_;
      const double cramped = has_room ? std::floor((vector_ - 1) / after_[channel]) : inner;
      row += cramped * pixel + (inner - cramped) * run_cycles(after_[channel], taps, true);
    }
    const auto most_listed = static_cast<double>(most_taps_to_list(
        lowered_, step_.axes, has(step_.axes, width) ? geometry_.most_taps(width) : 1));
    if (taps > most_listed) {  // each row of a window then has its chains merged
      const double rows = has(step_.axes, width) ? taps / taps_along(width) : 1;
      row += after_[width] * vectors(after_[channel]) * rows * price::streamed_row *
             with_indices(price::merging_argmaxes);
    }
    // Going backward, each strided axis is written one phase at a time.
    for (const int number : spatial) {
      if (!geometry_.is_forward && !is_flat(number)) row *= price::out_of_order;
    }
    if (reads_tensor_ && after_[channel] < vector_ && (!is_flat(width) || length < vector_)) {
      const double repeats = lowered_.has_indices() ? after_[width] / before_[width] : 0;
      const double reads = geometry_.is_forward ? std::min(taps, vector_ / after_[channel]) : repeats;
      row += reads * price::last_tap / rows_of(after_);
    }
    return rows_of(after_) * row +
           areas() * (price::area + std::min(taps, most_listed) * price::listed_tap);
  }

  bool fills(double taps) const {
    const Axis& axis = geometry_.axis(width);
    constexpr double mostly_one_tap = 1.3;
    // Padding would cut each window's run in two.
    return !geometry_.is_forward && !lowered_.has_indices() && lowered_.is_narrow() &&
           axis.pad_before == 0 && taps < mostly_one_tap &&
           std::min(after_[width] / before_[width],
                    axis.adaptive ? 1e9 : static_cast<double>(axis.kernel)) *
                   after_[channel] >=
               vector_;
  }

  bool fills_wide_pixels() const {
    const Axis& axis = geometry_.axis(width);
    const auto reads_once = [&](int number) {
      return !has(step_.axes, number) || geometry_.most_taps(number) == 1;
    };
    return !geometry_.is_forward && has(step_.axes, width) && axis.kernel > 1 &&
           axis.dilation == 1 && std::ranges::all_of(spatial, reads_once) &&
           fills_whole_vectors(lowered_, static_cast<int64_t>(after_[channel]));
  }

  double wide_fill() const {
    const double pixels = after_[width] * price::wide_fill * with_indices(price::matching_fill) +
                          before_[width] * price::wide_fill_window;
    return rows_of(after_) * (price::wide_fill_row + pixels * vectors(after_[channel])) +
           areas() * price::area;
  }

  double spans() const {
    const double rows = taps_along(depth) * taps_along(height);
    const double row = price::span_row + vectors(taps_along(width)) * (tap_ + price::span_vector);
    const double merging = lowered_.has_indices() ? price::span_winner : price::span_result;
    return elements_of(after_) * (rows * row + merging) + areas() * price::area;
  }

  double slide() const {
    const int number = has(step_.axes, depth) ? depth : has(step_.axes, height) ? height : width;
    double length = 1;
    for (int inner = number + 1; inner < (step_.pads ? width : count); ++inner)
      length *= after_[inner];
    double lines = elements_of(after_) / after_[number] / length;
    if (step_.pads) length = after_[width] * after_[channel], lines = rows_of(after_) / after_[number];
    const double outputs = after_[number];
    const double taps =
        step_.method == Method::roll
            ? std::ceil(outputs / 4) * (taps_along(number) + 6) * price::roll_tap
            : ((sums_integers(lowered_.reducer()) ? 1 : 3) * outputs + before_[number]) *
                  price::slide_tap;
    const double factor =
        (length < vector_ ? price::partial_line : 1) * with_indices(price::line_of_winners);
    return lines * (vectors(length) * (factor * taps * tap_ + outputs * result_) +
                    outputs / 4 * price::line_start) +
           outputs / 4 * price::line_block + price::area;
  }

  double scan() const {
    return rows_of(after_) * (price::scan_row + vectors(after_[width]) * price::scan_vector) *
               with_indices(price::merging_argmaxes) +
           price::area;
  }

  double line() const {
    const int64_t kernel = geometry_.axis(width).kernel;
    const Doubling doubling = doubling_for(kernel);
    const auto radix = static_cast<double>(doubling.radix);
    const double taps =
        doubling.levels == 0 ? static_cast<double>(kernel) : radix + doubling.levels;
    const double all = elements_of(before_) + 0.5;  // never whole vectors
    const double last =
        step_.pads ? run_cycles(all, taps)
                   : rows_of(after_) * run_cycles(after_[width] * after_[channel] + 0.5, taps);
    return doubling.levels * (run_cycles(all, radix) + price::area) + last + price::area +
           rows_of(after_) * price::padded_row;
  }

  double pick() const {
    const double stride =
        has(step_.axes, width) ? static_cast<double>(geometry_.axis(width).stride) : 1;
    const double pieces = stride > 1 ? std::min(stride, 8.0) * (lowered_.has_indices() ? 2 : 1) : 0;
    const double pixels = std::max(std::floor(vector_ / after_[channel]), 1.0);
    const double steps =
        stride > 1 ? std::ceil(after_[width] / pixels) : vectors(after_[width] * after_[channel]);
    return rows_of(after_) * (price::pick_row +
                              steps * (price::pick_step + pieces * price::pick_piece + result_)) +
           2 * price::area;
  }

  double halving() const {
    const auto stride = static_cast<double>(geometry_.axis(width).stride);
    const double down = taps_along(depth) * taps_along(height) * tap_ * price::halving_tap;
    const double step =
        stride * (down + price::halving_split * with_indices(price::halving_winners)) + result_;
    return rows_of(after_) * (price::halving_row + vectors(after_[width]) * step) +
           (1 + borders(height)) * (1 + borders(depth)) * price::area;
  }

  double stencil() const {
    const auto side = static_cast<double>(geometry_.axis(width).kernel);
    const double columns = vectors(after_[width] * after_[channel]);
    if (takes_wide_stencil(lowered_)) {
      const double pixel =
          2 * vectors(after_[channel] / 2) * (price::wide_stencil_taps * tap_ + result_);
      return rows_of(after_) * (after_[width] + 1) * pixel + price::area;
    }
    // The middle of the rows goes in blocks of four rows by two vectors, between a vector at each
    // end.
    const bool has_middle = columns >= 4 && after_[height] >= 4 &&
                            (side == 3 || traits(lowered_.reducer().element).bytes != 2);
    const double edges = has_middle ? 2 * vectors(borders(width) / 2 * after_[channel]) : columns;
    // What a block of rows reads between its first and its last use of an element.
    const double kilobytes =
        (side + 3) * side * after_[channel] * traits(lowered_.input_type).bytes / 1024;
    const double tap = tap_ * price::stencil_tap * (side + 3) / 6 +
                       (kilobytes > price::stencil_near_kilobytes ? price::stencil_far_tap : 0);
    const double edge = price::stencil_edge * side / 3 +
                        (before_[height] / after_[height] - 1) * side * tap_ +
                        price::stencil_edge_start * side / after_[height];
    return rows_of(after_) * (columns * (side * tap + result_) + edges * edge) + price::area;
  }

  double spread() const {
    const Axis& axis = geometry_.axis(width);
    const SpreadPass pass = spread_pass_for(lowered_, geometry_.pixel_channels(), axis.pad_before % 2 == 0,
                                            lowered_.has_dense_pixels());
    const double written = pass.is_packed ? vectors(after_[width] * after_[channel])
                                          : after_[width] * vectors(after_[channel]);
    const double taps = taps_along(depth) * taps_along(height) * taps_along(width);
    double row = price::spread_row +
                 written * (price::spread_short_vector + taps * tap_ * price::spread_short_tap);
    if (pass.is_carried) {
      const double rows = taps_along(depth) * taps_along(height);
      row = price::spread_carried_row + written * price::spread_carried_vector +
            written / static_cast<double>(axis.stride) *
                (price::spread_carried_period + rows * price::spread_carried_tap);
    } else if (!pass.is_short) {
      const double period = (price::spread_period + taps * price::spread_tap) *
                            (pass.is_packed ? price::gather_packed : 1);
      const double used = pass.is_packed ? 1 - std::fmod(vector_, after_[channel]) / vector_ : 1;
      const double periods = std::ceil(written / used / static_cast<double>(axis.stride));
      row = (pass.is_packed ? price::spread_packed_row : price::spread_narrow_row) +
            written * price::spread_vector + periods * period;
      if (!lowered_.has_indices() && after_[channel] > 2 * vector_) row *= price::spread_wide;
    }
    return rows_of(after_) * row + (1 + areas()) * price::spread_list + price::area;
  }

  double scatter() const {
    const double kilobytes = static_cast<double>(geometry_.axis(height).kernel) * after_[width] *
                             (lowered_.output.is_direct ? after_[channel] : 0) / 256;
    const double share =
        static_cast<double>(scattered_channels(geometry_)) / static_cast<double>(geometry_.pixel_channels());
    const bool is_scalar = lowered_.index_type == DataType::s32 || share < 1;
    const double each = price::scatter * (is_scalar ? price::scatter_scalar : 1) *
                        (kilobytes > price::scatter_near_kilobytes ? price::scatter_far : 1) *
                        (kilobytes > price::scatter_far_kilobytes ? price::scatter_far : 1);
    const bool joins_rows =
        before_[batch] * before_[image] >= 16 || before_[width] * before_[channel] < 4;
    return elements_of(before_) * share * each +
           rows_of(before_) * (joins_rows ? price::scatter_joined_row : price::scatter_row) +
           elements_of(after_) / vector_ * price::scatter_clearing + 2 * price::area;
  }

  const Lowered& lowered_;
  const Geometry& geometry_;
  const Stage& step_;
  Amounts before_;
  Amounts after_;
  bool reads_tensor_;
  double vector_;
  double tap_;
  double result_;
};

// Into or out of scratch.
double move_cycles(const Lowered& lowered, const Access& access, const Sizes& sizes, DataType type) {
  const Amounts amounts = amounts_of(sizes);
  const double vectors = elements_of(amounts) * traits(type).bytes / lowered.routines->vector_bytes;
  if (access.is_direct || access.is_copied) return vectors * price::copying + price::area;
  // Squares that hang over the edge cost as much as whole ones.
  const Sizes& whole = &access == &lowered.input ? lowered.geometry.read() : lowered.geometry.outputs;
  const double plane = amounts[depth] * amounts[height] * amounts[width];
  const bool has_short_rows = lowered.geometry.is_forward && sizes[width] < whole[width];
  const double pixels = has_short_rows ? amounts[width] : plane;
  const double each =
      (traits(type).bytes == 1 ? price::transposing_bytes : price::transposing) * (1 + 4 / pixels);
  const double factor = lowered.routines->vector_bytes == 64 ? price::widest_transposing : 1;
  const double matrices = amounts[batch] * amounts[image] * plane / pixels;
  return vectors * each * factor + matrices * price::transposed_matrix + price::area;
}

}  // namespace

double estimate_cycles(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile) {
  const Geometry& geometry = lowered.geometry;
  Sizes sizes = read_sizes(geometry, tile);
  double cycles = price::tile;
  if (packs_input(lowered, pipeline))
    cycles += move_cycles(lowered, lowered.input, packed_sizes(geometry, sizes), lowered.input_type);
  if (packs_output(lowered)) cycles += move_cycles(lowered, lowered.output, tile, lowered.output_type);
  if (lowered.has_indices() && packs_indices(lowered)) {
    cycles += move_cycles(lowered, lowered.indices, geometry.is_forward ? tile : sizes, lowered.index_type) +
              elements_of(amounts_of(geometry.is_forward ? tile : sizes)) * price::packed_index;
  }
  if (!geometry.is_forward && lowered.has_indices() && lowered.index_type == DataType::s64 &&
      !pipeline.uses(Method::scatter)) {
    const Amounts read = amounts_of(sizes);
    cycles += elements_of(read) * price::index_conversion + rows_of(read) * price::index_row;
    if (read[channel] > 1) cycles += rows_of(read) * read[width] * price::index_pixel;
  }
  for (int number = 0; number < pipeline.count; ++number) {
    const Stage& step = pipeline.steps()[number];
    const Sizes after = sizes_after(geometry, step, sizes, tile);
    cycles += StepCost(lowered, step, pipeline.role(number), sizes, after).cycles();
    sizes = after;
  }
  // Rounded, so that equal routes tie however a compiler orders the arithmetic.
  return static_cast<float>(cycles * elements_of(amounts_of(geometry.written())) /
                            elements_of(amounts_of(tile)));
}

}  // namespace pool
