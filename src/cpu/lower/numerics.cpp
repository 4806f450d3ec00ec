#include "cpu/lower/numerics.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "cpu/base/tensor_view.hpp"
#include "cpu/kernels/interface/catalogue.hpp"

namespace pool {
namespace {

using enum DataType;
using namespace catalogue;

bool is_float(DataType type) { return traits(type).is_float; }
bool is_half(DataType type) { return type == bf16 || type == f16; }

DataType precision_of(const Problem& problem) {
  return is_wide(problem.source.type) || problem.destination.type == f64 ? f64 : f32;
}

int number_in(Isa isa, const Reducer& reducer) {
  const int number = number_of(reducer);
  // What AVX-512 lacks is left to AVX2, and needs no stand-in.
  const bool is_lacking = number >= 0 && isa != Isa::avx512 && rows[number].in(isa) == Tier::none;
  return is_lacking ? -1 : number;
}

// The reducer itself if it is compiled, or else the one that reads any type.
int number_or_general(Isa isa, Reducer reducer) {
  if (const int number = number_in(isa, reducer); number >= 0) return number;
  reducer.reading = Reading::any;
  reducer.element = reducer.result = reducer.work;
  return number_of(reducer);
}

// The nearest value of a type that the same elements beat as beat `start`.
double threshold_in(DataType type, double start, bool is_min) {
  const DataTypeTraits limits = traits(type);
  if (!limits.is_float) {
    return std::clamp(is_min ? std::ceil(start) : std::floor(start), limits.lowest, limits.highest);
  }
  uint64_t bits = 0;
  store_element(type, &bits, 0, start);
  const double nearest = load_element(type, &bits, 0);
  if (is_min ? nearest >= start : nearest <= start) return nearest;
  bits += std::signbit(nearest) != is_min ? 1 : -1;
  return load_element(type, &bits, 0);
}

// Adding the offset wraps the NaNs at one end of the keys round to the other: to the losing end to
// skip them, and to the winning end to propagate them.
void choose_half_keys(const Problem& problem, Constants& constants) {
  const DataType type = problem.source.type;
  const int nans = type == bf16 ? 0x7f : 0x3ff;
  const bool to_bottom = (problem.nan_rule == NanRule::skip) != constants.flips;
  constants.key_offset = static_cast<int16_t>(type == u16 ? INT16_MIN : to_bottom ? nans : -nans);
  constants.key_mask = type == u16 ? 0 : 0x7fff;
  int16_t bits = 0;
  store_element(type, &bits, 0, constants.start);
  constants.start =
      static_cast<int16_t>((bits < 0 ? bits ^ constants.key_mask : bits) + constants.key_offset);
}

// Every element must beat the start, which is then the lowest key.
void choose_keys(const Problem& problem, Numerics& numerics) {
  const DataType type = problem.source.type;
  const DataType key = type == u32 ? s32 : s64;
  Constants& constants = numerics.constants;
  constants.start = traits(key).lowest;
  constants.key_mask =
      (type == s64 ? 0 : static_cast<int64_t>(constants.start)) ^ (constants.flips ? -1 : 0);
  numerics.reducer = number_of(keyed(key, problem.has_indices() ? Fold::argmax : Fold::max));
}

bool is_always_beaten(const Problem& problem) {
  const DataTypeTraits limits = traits(problem.source.type);
  const double start = problem.extremum_start;
  return !limits.is_float && (problem.reduction == Reduction::min
                                  ? start > limits.highest + (limits.bytes == 8 ? 0x1p12 : 0)
                                  : start < limits.lowest);
}

// Arm has one instruction that keeps NaN, and one that skips any but a signalling one.
void choose_arm_extremum(DataType type, bool is_min, bool propagates, Numerics& numerics) {
  if (type == f16) {
    if (!uses_half_arithmetic() || (is_min && propagates)) return;
    if (!propagates) numerics.nan_reducer = numerics.reducer;
    numerics.reducer = number_of(extremum(s16, propagates ? half_max_or_nan
                                               : is_min   ? half_min
                                                          : half_max));
  } else if (propagates) {
    const int flipping_one = std::exchange(numerics.nan_reducer, -1);
    numerics.reducer = type == f32 && !is_min ? number_of(extremum(f32, max_or_nan)) : flipping_one;
  } else {
    numerics.nan_reducer = number_of(flipping(type, Reading::flipped, type, Fold::max));
  }
}

void choose_extremum(const Problem& problem, Isa isa, Numerics& numerics) {
  const Tensor& source = problem.source;
  const bool is_min = problem.reduction == Reduction::min;
  const bool propagates = problem.nan_rule == NanRule::propagate && is_float(source.type);
  const Fold fold = is_min ? Fold::min : Fold::max;
  const DataType wide = is_wide(source.type) || source.type == s32 ? f64 : f32;
  const DataType compared =
      problem.has_indices() && !is_long_integer(source.type) ? wide : source.type;
  const double start = problem.extremum_start;
  const double threshold = threshold_in(compared, start, is_min);
  numerics.constants.start = threshold;
  numerics.constants.flips = is_min;
  numerics.epilogue.type = compared;
  if (compared == u32 || is_long_integer(compared)) {
    choose_keys(problem, numerics);
  } else if (problem.has_indices()) {
    const Reading reading = source.type == f32 && !is_min ? Reading::plain : Reading::flipped;
    numerics.reducer = number_or_general(isa, flipping(source.type, reading, wide, Fold::argmax));
    if (propagates) {
      numerics.nan_reducer = number_or_general(
          isa, flipping(source.type, Reading::flipped, wide, Fold::argmax_or_nan));
    }
  } else if (source.is_boolean) {
    numerics.reducer = number_of(truth_extremum(fold));
  } else if (is_half(source.type) || source.type == u16) {
    numerics.reducer = number_of(half_extremum(fold));
    choose_half_keys(problem, numerics.constants);
  } else {
    numerics.reducer = number_of(extremum(source.type, fold));
    if (propagates) {
      numerics.nan_reducer = number_of(flipping(wide, Reading::flipped, wide, Fold::max_or_nan));
    }
  }

  const bool has_instructions = source.type == f16 || source.type == f32 || source.type == f64;
  if (isa == Isa::neon && has_instructions && !problem.has_indices())
    choose_arm_extremum(source.type, is_min, propagates, numerics);

  Rescale& rescale = numerics.epilogue.rescale;
  rescale.offset = source.zero_point;
  rescale.factor = source.scale;
  if (!is_always_beaten(problem) &&
      (threshold != start || source.zero_point != 0 || source.scale != 1)) {
    rescale.unbeaten = threshold;
    rescale.replacement = start;
  }
}

double highest_divisor(const Geometry& geometry) {
  double divisor = std::abs(geometry.constant_divisor);
  if (geometry.divisor == Divisor::fixed) return divisor;
  for (const int number : dimension::spatial) {
    divisor *=
        static_cast<double>(std::max(geometry.axis(number).kernel, geometry.most_taps(number)));
  }
  return divisor;
}

// A quotient in f32 of an exact sum rounds to the destination as the true one does, as long as f32
// holds the divisor times any of the destination's ties.
bool must_divide_in_f64(const Problem& problem, const Geometry& geometry) {
  const DataType type = problem.destination.type;
  const int fraction = visit_type(type, []<class T>(T) { return fraction_bits<T>; });
  const int divisor_bits = type == f32 ? 24 : 22 - fraction;
  return is_float(type) && problem.post_ops.empty() &&
         highest_divisor(geometry) > 1 << divisor_bits;
}

// Overlapping windows must go axis by axis, so only wider sums can keep those from drifting.
DataType precision_of_sums(const Problem& problem, const Geometry& geometry) {
  return drifts_axis_by_axis(geometry) && windows_overlap(geometry) ? f64 : precision_of(problem);
}

int float_sum(const Problem& problem, Isa isa, Reading reading, DataType work, bool may_narrow) {
  const DataType input = problem.input().type;
  const bool narrows =
      may_narrow && is_half(input) && problem.output().type == input && problem.post_ops.empty();
  return number_or_general(isa, sum(input, reading, work, narrows ? input : work));
}

// The kernels then leave the dividing to `join_sums`.
void divide_late(Joining joining, Term second, Geometry& geometry, Numerics& numerics) {
  numerics.second = {joining, numerics.constants, geometry.divisor, geometry.constant_divisor};
  numerics.second.constants.term = second;
  numerics.second.constants.zero_point = 0;
  geometry.divide_by(Divisor::fixed, 1);
}

void choose_float_sum(const Problem& problem, Isa isa, Geometry& geometry, Numerics& numerics) {
  DataType work = precision_of_sums(problem, geometry);
  const bool has_long_divisor = must_divide_in_f64(problem, geometry);
  if (problem.sum_skips_nan) {
    // Counts of NaN must be exact.
    if (has_long_divisor || geometry.most_taps() >= 0x1p24) work = f64;
    numerics.reducer =
        number_or_general(isa, sum(problem.source.type, Reading::numbers, work, work));
    numerics.constants.term = Term::number;
    if (geometry.divisor != Divisor::fixed)
      divide_late(Joining::nan_counts, Term::nan_count, geometry, numerics);
  } else {
    numerics.reducer = float_sum(problem, isa, Reading::plain, work, !has_long_divisor);
    if (has_long_divisor && work == f32)
      divide_late(Joining::quotients, Term::whole, geometry, numerics);
  }
  const double bound = traits(problem.source.type).highest * geometry.most_taps();
  if (problem.mends_overflow && problem.reduction == Reduction::mean &&
      bound > traits(work).highest) {
    numerics.scaled_reducer = number_of(sum(work, Reading::any, work, work));
  }
}

// Returns whether the results are ready to be stored.
bool choose_long_sum(const Problem& problem, Geometry& geometry, bool may_store,
                     Numerics& numerics) {
  numerics.reducer = number_of(sum(f64, Reading::any, f64, f64));
  numerics.constants.zero_point = problem.source.zero_point;
  numerics.epilogue.rescale.factor = problem.source.scale;
  numerics.constants.term = Term::low_word;
  divide_late(Joining::words, Term::high_word, geometry, numerics);
  return may_store && !is_float(problem.destination.type) &&
         problem.source.scale == problem.destination.scale;
}

// Below the least sure root, what the terms lost could exceed the rounding of their sum.
Norm norm_of(double power, DataType element, DataType work) {
  if (power <= 1) return {.root = power};
  const bool is_double = work == f64;
  const double range = (is_double ? 940 : 90) / power;  // these three are exponents of two
  const double least_normal = (is_double ? -1022 : -126) / power;
  const double least_element = element == f64 ? -1074 : is_float(element) ? -149 : 0;
  return {.root = power,
          .least_sure_root = std::exp2(-range),
          .scale = std::exp2(std::min(std::floor(2 * range), is_double ? 1000.0 : 120.0)),
          .safe_scale = std::exp2(least_normal - least_element)};
}

void choose_norm(const Problem& problem, Isa isa, Geometry& geometry, Numerics& numerics) {
  const double power = problem.reduction == Reduction::lp ? problem.power : 2;
  // f32 holds the high powers of few numbers, and the root of a low power magnifies its rounding.
  const bool is_extreme = std::isfinite(power) && (power > 8 || power < 0.5);
  const DataType work = is_extreme || problem.source.type == s32 ? f64 : precision_of(problem);
  numerics.constants.zero_point = problem.source.zero_point;
  numerics.epilogue.rescale.factor = problem.source.scale;
  if (std::isinf(power)) {
    numerics.constants.power = 1;
    numerics.constants.flips = power < 0;
    numerics.constants.start = power < 0 ? INFINITY : 0;
    numerics.epilogue.fills_empty_windows = may_have_empty_windows(geometry);
    numerics.reducer = number_of(flipping(work, Reading::any, work, Fold::max_or_nan));
    return;
  }
  numerics.constants.power = power;
  numerics.norm = norm_of(power, problem.source.type, work);
  const auto reading = [&](Reading of_squares) {
    return number_or_general(
        isa, sum(problem.source.type, power == 2 ? of_squares : Reading::any, work, work));
  };
  numerics.reducer = reading(Reading::squared);
  if (power > 1) numerics.scaled_reducer = reading(Reading::scaled_squares);
  if (problem.reduction != Reduction::lp || !problem.scales_to_whole_kernel) return;
  double share = 1;
  for (const Axis& axis : geometry.axes) share /= static_cast<double>(axis.kernel);
  geometry.divide_by(Divisor::real_elements, share);
}

// From one integer type to the same, in the kernels themselves. `bound` is on the size of a sum.
// Returns -1 where their arithmetic would not be exact.
int storing_integer_sum(const Problem& problem, Isa isa, const Geometry& geometry, double bound) {
  const DataType type = problem.source.type;
  const double divisor = highest_divisor(geometry);
  const bool is_plain = problem.source.scale == problem.destination.scale &&
                        problem.source.zero_point == 0 && problem.destination.zero_point == 0 &&
                        problem.ties == Ties::to_even;
  if (type == s32) return is_plain ? number_in(isa, sum(s32, Reading::plain, f64, s32)) : -1;
  const bool is_average = geometry.divisor != Divisor::fixed ||
                          geometry.constant_divisor >= std::max(geometry.most_taps(), 1.0);
  if (type == u32) return -1;
  const bool is_byte = traits(type).bytes == 1;
  if (is_byte && is_plain && is_average && divisor <= largest_byte_divisor) {
    return number_of(byte_mean(type));
  }
  if (type == u16 && is_plain && is_average && bound <= INT32_MAX && divisor < 0x1p24)
    return number_in(isa, long_mean(type));
  // Below this, an f32 quotient lies on the same side of every tie as the true one. Ties go away
  // from zero by a nudge, which needs more room.
  const double exact_limit = problem.ties == Ties::to_even ? 0x1p23 : 0x1p20;
  const double zero_point = std::abs(static_cast<double>(problem.destination.zero_point));
  if (std::max({bound, divisor, zero_point}) >= exact_limit) return -1;
  const int narrow = is_byte && bound <= INT16_MAX ? number_in(isa, requantizing(type, s16)) : -1;
  return narrow >= 0 ? narrow : number_in(isa, requantizing(type, s32));
}

// Returns whether the results are ready to be stored.
bool choose_integer_sum(const Problem& problem, Isa isa, const Geometry& geometry, double bound,
                        bool may_store, Numerics& numerics) {
  const Tensor& source = problem.source;
  const Tensor& destination = problem.destination;
  numerics.constants.zero_point = source.zero_point;
  const double factor = static_cast<double>(source.scale) / destination.scale;
  const Reading reading = source.is_boolean ? Reading::truth : Reading::shifted;
  if (may_store && source.type == destination.type && !source.is_boolean && factor > 0x1p-60 &&
      factor < 0x1p60) {
    numerics.reducer = storing_integer_sum(problem, isa, geometry, bound);
    const double nudge = problem.ties == Ties::away_from_zero ? 1 + 0x1p-23 : 1;
    numerics.constants.factor = static_cast<float>(factor * nudge);
    numerics.constants.result_zero_point = destination.zero_point;
    if (numerics.reducer >= 0) return true;
  }
  numerics.epilogue.rescale.factor = source.scale;
  const bool takes_f32 = std::max(bound, highest_divisor(geometry)) < 0x1p24 && source.scale == 1 &&
                         (destination.type == f32 || !problem.post_ops.empty());
  if (takes_f32) numerics.reducer = number_in(isa, sum(source.type, reading, s32, f32));
  if (numerics.reducer < 0 && bound <= INT32_MAX) {
    numerics.reducer = number_in(isa, sum(source.type, reading, s32, f64));
  }
  if (numerics.reducer < 0) numerics.reducer = number_of(sum(f64, Reading::any, f64, f64));
  return false;
}

// Sums that are not divided or scaled, and go into a wider type. False for any other.
bool choose_word_sum(const Problem& problem, Isa isa, const Geometry& geometry, double bound,
                     Numerics& numerics) {
  const Tensor& source = problem.source;
  const DataType type = problem.destination.type;
  const int reducer =
      number_in(isa, word_sum(source.type, source.is_boolean ? Reading::truth : Reading::shifted));
  const bool may_be_negative = traits(source.type).lowest < 0 && traits(type).lowest == 0;
  if (reducer < 0 || geometry.divisor != Divisor::fixed || geometry.constant_divisor != 1 ||
      problem.is_quantized() || bound > INT32_MAX || may_be_negative || is_float(type) ||
      traits(type).bytes <= traits(source.type).bytes)
    return false;
  numerics.reducer = reducer;
  const int bytes = traits(type).bytes;
  numerics.epilogue.type = bytes == 4 ? type : s32;
  numerics.epilogue.is_needed = bytes != 4;
  numerics.epilogue.only_widens = bytes == 8;
  return true;
}

double bound_on_integer_sums(const Tensor& source, const Geometry& geometry) {
  const DataTypeTraits limits = traits(source.type);
  return std::max(geometry.most_taps(), 1.0) *
         std::max(limits.highest - source.zero_point, source.zero_point - limits.lowest);
}

// Whether the kernels give an empty window another result than the problem asks for.
bool must_fill_empty_windows(const Problem& problem, const Geometry& geometry) {
  if (!may_have_empty_windows(geometry)) return false;
  if (!problem.is_extremum()) return problem.empty_value != 0;
  // An integer that starts from its limit is left there, which only its own type saturates to.
  const bool saturates = is_long_integer(problem.source.type) && !problem.is_quantized() &&
                         problem.post_ops.empty() &&
                         problem.destination.type == problem.source.type;
  return problem.empty_value != problem.extremum_start ||
         (!is_float(problem.source.type) && !saturates);
}

// Completes the epilogue of results in the source's units.
void plan_epilogue(const Problem& problem, Epilogue& epilogue) {
  const Tensor& output = problem.output();
  Rescale& rescale = epilogue.rescale;
  const bool has_post_ops = !problem.post_ops.empty();
  const bool holds_integers = !is_float(epilogue.type);
  const bool has_unbeaten = !std::isnan(rescale.unbeaten);
  const bool has_other_work = has_post_ops || has_unbeaten || epilogue.fills_empty_windows;
  epilogue.empty_value = problem.empty_value;
  if (holds_integers && !has_other_work && epilogue.type == output.type &&
      rescale.factor == output.scale && rescale.offset == output.zero_point) {
    return;
  }
  epilogue.output_factor = 1.0 / output.scale;
  if (!has_post_ops) {
    // One factor, so that equal scales cancel exactly.
    rescale.factor /= output.scale;
    rescale.replacement *= epilogue.output_factor;
    epilogue.empty_value *= epilogue.output_factor;
    epilogue.output_factor = 1;
  }
  epilogue.rescales = has_unbeaten || rescale.offset != 0 || rescale.factor != 1;
  epilogue.quantizes =
      !is_float(output.type) && (epilogue.output_factor != 1 || output.zero_point != 0 ||
                                 problem.ties == Ties::away_from_zero);
  const bool has_wide_empty_value =
      epilogue.fills_empty_windows &&
      static_cast<float>(epilogue.empty_value) != epilogue.empty_value;
  epilogue.works_in_f64 = epilogue.rescales || is_wide(epilogue.type) || epilogue.type == s32 ||
                          is_wide(output.type) || has_wide_empty_value;
  epilogue.is_needed =
      has_other_work || epilogue.rescales || epilogue.quantizes || epilogue.type != output.type;
}

const char* check_post_ops(const Problem& problem) {
  const auto can_fetch = [](const Operand& operand) {
    return !is_wide(operand.type) && has_view(operand.layout);
  };
  for (const PostOp& post_op : problem.post_ops) {
    if (precision_of(problem) == f64) return "post-ops are computed in f32";
    if ((takes_operand(post_op.operation) && !can_fetch(post_op.operand)) ||
        (post_op.operation == Operation::select && !can_fetch(post_op.condition))) {
      return "a post-op's operand is wider than f32, or has an unusual block or padding";
    }
  }
  return nullptr;
}

const char* choose_forward_numerics(const Problem& problem, Isa isa, Geometry& geometry,
                                    Numerics& numerics) {
  Epilogue& epilogue = numerics.epilogue;
  epilogue.fills_empty_windows = must_fill_empty_windows(problem, geometry);
  if (problem.is_extremum()) {
    if (std::isnan(problem.extremum_start)) return "the extremum starts from NaN";
    if (is_wide(problem.source.type) && problem.source.type != f64 && !is_always_beaten(problem))
      return "an extremum of wide integers starts from a number";
    if (problem.index_kind == IndexKind::tap && is_long_integer(problem.source.type) &&
        std::ranges::any_of(problem.axes, [](const Axis& axis) { return axis.pad_before > 0; }))
      return "the lowest integer of 64 bits would name a tap in the padding";
    choose_extremum(problem, isa, numerics);
  } else if (problem.is_norm()) {
    if (std::abs(int64_t{problem.source.zero_point}) >= 1 << 23) return "the zero point is huge";
    if (problem.scales_to_whole_kernel && std::ranges::any_of(problem.axes, &Axis::adaptive)) {
      return "adaptive windows have no whole kernel to scale to";
    }
    choose_norm(problem, isa, geometry, numerics);
  } else if (is_float(problem.source.type)) {
    choose_float_sum(problem, isa, geometry, numerics);
  } else {
    const bool is_long = is_long_integer(problem.source.type);
    const double bound =
        is_long ? geometry.most_taps() * 0x1p32 : bound_on_integer_sums(problem.source, geometry);
    if (bound >= 0x1p52) return "a sum of integers, or of their halves, may pass 2^52";
    const bool may_store = problem.post_ops.empty() && !epilogue.fills_empty_windows;
    if (may_store && choose_word_sum(problem, isa, geometry, bound, numerics)) return nullptr;
    if (is_long ? choose_long_sum(problem, geometry, may_store, numerics)
                : choose_integer_sum(problem, isa, geometry, bound, may_store, numerics)) {
      epilogue.type = problem.destination.type;
      return nullptr;
    }
  }
  if (!problem.is_extremum()) epilogue.type = reducer_at(numerics.reducer).result;
  plan_epilogue(problem, epilogue);
  if (epilogue.is_needed && !problem.is_norm() && is_long_integer(problem.source.type) &&
      is_long_integer(problem.destination.type))
    return "integers of 64 bits would be rounded on their way through f64";
  return check_post_ops(problem);
}

void choose_backward_numerics(const Problem& problem, Isa isa, Geometry& geometry,
                              Numerics& numerics) {
  const DataType work = precision_of(problem);
  if (problem.is_extremum()) {
    const bool has_bytes = problem.indices.type == u8;
    numerics.reducer =
        number_of(sum(work, has_bytes ? Reading::matching_u8 : Reading::matching_s32, work, work));
  } else if (can_mirror(geometry)) {
    // Dividing first keeps a sum of large gradients from overflowing.
    numerics.constants.weight = 1 / mirror(geometry);
    numerics.reducer = float_sum(problem, isa, Reading::weighted, work, true);
  } else {
    numerics.reducer = number_of(sum(work, Reading::plain, work, work));
  }
  numerics.epilogue.type = reducer_at(numerics.reducer).result;
  plan_epilogue(problem, numerics.epilogue);
}

}  // namespace

bool uses_half_arithmetic() { return cpu_has_half_arithmetic() && !half_arithmetic_switch.is_off; }

const char* choose_numerics(const Problem& problem, Isa isa, Geometry& geometry,
                            Numerics& numerics) {
  numerics.constants.element = problem.input().type;
  if (problem.input().is_boolean) numerics.constants.term = Term::truth;
  if (highest_index(geometry) >= INT32_MAX) return "a window spans 2^31 indices or more";
  if (problem.is_forward()) return choose_forward_numerics(problem, isa, geometry, numerics);
  choose_backward_numerics(problem, isa, geometry, numerics);
  return nullptr;
}

}  // namespace pool
