#include "api/native/conventions.hpp"

#include <algorithm>
#include <cinttypes>

#include "common/arithmetic.hpp"

namespace pool::native {
namespace {

constexpr Convention pytorch = {.takes_oversized_kernel = When::in_ceil_mode,
                                .drops_last_window = When::in_ceil_mode,
                                .divisor = Divisor::padded_window,
                                .nan_rule = NanRule::propagate,
                                .extremum_start = Bound::infinity,
                                .empty_extremum = Bound::infinity,
                                .ties = Ties::to_even,
                                .index_kind = IndexKind::plane};

constexpr Convention onnx = {.takes_oversized_kernel = When::always,
                             .drops_last_window = When::in_ceil_mode,
                             .divisor = Divisor::real_elements,
                             .nan_rule = NanRule::skip,
                             .extremum_start = Bound::infinity,
                             .empty_extremum = Bound::limit_of_type,
                             .ties = Ties::to_even,
                             .index_kind = IndexKind::tensor};

constexpr Convention onednn = {.takes_oversized_kernel = When::always,
                               .drops_last_window = When::never,
                               .divisor = Divisor::whole_kernel,
                               .nan_rule = NanRule::skip,
                               .extremum_start = Bound::limit_of_type,
                               .empty_extremum = Bound::limit_of_type,
                               .ties = Ties::to_even,
                               .index_kind = IndexKind::plane};

constexpr Convention armnn = {.takes_oversized_kernel = When::never,
                              .drops_last_window = When::always,
                              .divisor = Divisor::real_elements,
                              .nan_rule = NanRule::skip,
                              .extremum_start = Bound::limit_of_f32,
                              .empty_extremum = Bound::zero,
                              .ties = Ties::away_from_zero,
                              .index_kind = IndexKind::plane};

constexpr Convention tensorflow = {.takes_oversized_kernel = When::never,
                                   .drops_last_window = When::in_ceil_mode,
                                   .divisor = Divisor::real_elements,
                                   .nan_rule = NanRule::skip,
                                   .extremum_start = Bound::limit_of_type,
                                   .empty_extremum = Bound::limit_of_type,
                                   .ties = Ties::away_from_zero,
                                   .index_kind = IndexKind::plane,
                                   .rounds_stored_means = true};

// The bound for max. An integer result saturates, so infinity stands for the limit of its type.
double lower_bound(Bound bound, DataType result_type) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const DataTypeTraits result = traits(result_type);
  if (bound == Bound::zero) return 0;
  if (bound == Bound::infinity || !result.is_float) return -infinity;
  return bound == Bound::limit_of_type ? result.lowest : std::min<double>(result.lowest, -FLT_MAX);
}

bool holds(When when, bool ceil_mode) {
  return when == When::always || (when == When::in_ceil_mode && ceil_mode);
}

}  // namespace

const Convention& convention(uint32_t number) {
  static constexpr std::array conventions = {pytorch, onnx, onednn, armnn, tensorflow};
  return conventions[number];
}

void apply(const Convention& rules, Problem& problem) {
  problem.divisor = rules.divisor;
  problem.nan_rule = rules.nan_rule;
  problem.ties = rules.ties;
  problem.mends_overflow = true;
  if (!problem.is_extremum()) return;
  const auto value_of = [&](Bound bound) {
    const double lower = lower_bound(bound, problem.destination.type);
    return problem.reduction == Reduction::max ? lower : 0 - lower;
  };
  // Stored integers are compared before they are scaled, and the first of them always counts.
  const bool reads_floats = traits(problem.source.type).is_float;
  problem.extremum_start = value_of(reads_floats ? rules.extremum_start : Bound::infinity);
  problem.empty_value = value_of(rules.empty_extremum);
}

int64_t output_size(const Convention& rules, const Axis& axis, bool ceil_mode, const char* name) {
  validate(axis, name);
  const int64_t padded = axis.input + axis.pad_before + axis.pad_after;
  const int64_t room = padded - axis.span();
  POOL_REQUIRE(room >= 0 || (room > -axis.stride && holds(rules.takes_oversized_kernel, ceil_mode)),
               "the window (kernel_size) spans %" PRId64
               " along the %s, but the padded input only %" PRId64,
               axis.span(), name, padded);
  int64_t last = 0;
  if (room > 0) last = ceil_mode ? divide_up(room, axis.stride) : room / axis.stride;
  const bool starts_past_data = last * axis.stride >= axis.input + axis.pad_before;
  return starts_past_data && holds(rules.drops_last_window, ceil_mode) ? last : last + 1;
}

}  // namespace pool::native
