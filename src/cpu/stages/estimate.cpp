#include "cpu/stages/estimate.hpp"

namespace pool {
namespace {

using namespace dimension;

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
  const double waiting = writes_states(role) ? price::scratch_result : 0.0;
  if (keeps_indices(reducer.fold)) return price::argmax_result + waiting;
  if (reducer.writing == Writing::requantized) return 2 * price::narrowed_result;
  return reducer.result == reducer.work ? price::result + waiting : price::narrowed_result;
}

}  // namespace

Estimate::Estimate(const Lowered& lowered, const Stage& stage, Role role, const Sizes& before,
                   const Sizes& after)
    : lowered(lowered),
      geometry(lowered.geometry),
      stage(stage),
      role(role),
      before(real_sizes(before)),
      after(real_sizes(after)),
      lanes(static_cast<double>(lowered.vector_lanes())),
      tap(tap_cycles(in_role(lowered.reducer(), role), lowered.numerics.constants)),
      result(result_cycles(in_role(lowered.reducer(), role), role)) {}

double Estimate::run_cycles(double length, double taps, bool has_room) const {
  const bool is_whole =
      length == lanes * std::floor(length / lanes) || (2 * length == lanes && length > 4);
  if (length < lanes && !is_whole && !has_room) return taps * (tap + price::partial_tap) + result;
  const double each = tap * (taps > 9 ? price::many_taps_factor : 1.0);
  return vectors(length) * (taps * each + result) + (length > lanes ? price::run : 0.0);
}

double Estimate::partial_store() const {
  return lowered.isa == Isa::avx512 ? 0 : price::halved_store * std::log2(lanes);
}

double Estimate::taps_along(int number) const {
  if (!has(stage.axes, number)) return 1;
  const Axis& axis = geometry.axis(number);
  if (geometry.is_forward) return static_cast<double>(geometry.most_taps(number));
  if (axis.adaptive) return 1 + static_cast<double>(axis.output) / static_cast<double>(axis.input);
  return std::min(static_cast<double>(axis.kernel) / static_cast<double>(axis.stride),
                  static_cast<double>(axis.output));
}

double Estimate::taps() const { return taps_along(depth) * taps_along(height) * taps_along(width); }

double Estimate::borders(int number) const {
  if (!has(stage.axes, number)) return 0;
  const Axis& axis = geometry.axis(number);
  if (axis.adaptive) return std::min(after[number], 2 * static_cast<double>(axis.output));
  const Range interior = axis.interior();
  const double all = geometry.is_forward ? static_cast<double>(axis.output - size_of(interior))
                                         : 2 * static_cast<double>(geometry.most_taps(number) - 1);
  return std::min(after[number],
                  all * after[number] / static_cast<double>(geometry.written()[number]));
}

double Estimate::regions() const {
  double product = 1;
  for (const int number : spatial) {
    const Axis& axis = geometry.axis(number);
    const bool has_phases =
        !geometry.is_forward && has(stage.axes, number) && axis.kernel % axis.stride != 0;
    product *= std::min(number == width ? real_width() : after[number],
                        borders(number) + (has_phases ? 2 : 1));
  }
  return product;
}

}  // namespace pool
