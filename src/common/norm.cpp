#include "common/norm.hpp"

#include "common/taps.hpp"

namespace pool {

double norm_by_definition(const Problem& problem, const void* data, const Dims& output) {
  const Windows windows = windows_of(problem, output);
  const double power = problem.reduction == Reduction::lp ? problem.power : 2;
  const auto for_each_size = [&](const auto& visit) {
    for_each_tap(problem, data, output, windows, [&](const Dims&, double stored) {
      visit(std::abs(stored - problem.source.zero_point));
    });
  };
  double extreme = power > 0 ? 0 : INFINITY;
  for_each_size([&](double size) {
    if (std::isnan(size) || (power > 0 ? size > extreme : size < extreme)) extreme = size;
  });
  if (std::isinf(power)) return extreme;
  // Scaling by a power of two rounds nothing, but leaves a factor of two for a large power to
  // raise.
  const double unit = extreme == 0 || !std::isfinite(extreme) || power <= 1 ? 1
                      : power > 256                                         ? extreme
                                    : std::ldexp(1, std::ilogb(extreme));
  CompensatedSum sum;
  for_each_size([&](double size) { sum.add(std::pow(size / unit, power)); });
  double mean = sum.total() / divisor_of(problem, windows);
  for (int axis = 0; axis < 3; ++axis) mean *= problem.shortfall_factor(axis, windows[axis]);
  return unit * (power == 2 ? std::sqrt(mean) : std::pow(mean, 1 / power));
}

}  // namespace pool
