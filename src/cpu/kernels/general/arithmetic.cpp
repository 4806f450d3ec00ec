#include "cpu/kernels/general/arithmetic.hpp"

#include <cmath>

POOL_BEGIN_GENERAL_CODE
namespace {

using Rounding = Rescale::Rounding;

bool is_float(const Tensor& tensor) { return traits(tensor.type).is_float; }

bool is_short_float(const Tensor& tensor) {
  return is_float(tensor) && traits(tensor.type).bytes == 2;
}

// Whether plain narrowing turns a real value into the destination's stored one.
bool stores_plainly(const Problem& problem) {
  const Tensor& destination = problem.destination;
  return is_float(destination) ||
         (destination.scale == 1 && destination.zero_point == 0 && problem.ties == Ties::to_even);
}

bool needs_real_values(const Problem& problem) {
  return is_float(problem.destination) || !problem.post_ops.empty();
}

// Whether the f32 quotient of a small sum of integers can go on to later stages as it is.
bool takes_float_quotients(const Problem& problem) {
  return problem.source.scale == 1 &&
         (!problem.post_ops.empty() ||
          (stores_plainly(problem) && !is_short_float(problem.destination)));
}

bool fits_float(double value) { return static_cast<float>(value) == value || value != value; }

// To the destination's integers, from values in steps of `unit`.
Rescale quantization(const Problem& problem, double unit) {
  const Tensor& destination = problem.destination;
  return {.factor = unit / destination.scale,
          .zero_point = destination.zero_point,
          .integer_for_nan = destination.type == DataType::s32 ? INT32_MIN : 0,
          .rounding = problem.ties == Ties::to_even ? Rounding::integer_ties_to_even
                                                    : Rounding::integer_ties_away};
}

// To what the stages after reducing need.
Rescale rescale_from(const Problem& problem, double unit) {
  if (!needs_real_values(problem)) return quantization(problem, unit);
  const bool is_rounded_again = problem.post_ops.empty() && is_short_float(problem.destination);
  return {.factor = unit,
          .rounding = is_rounded_again ? Rounding::odd_float : Rounding::nearest_float};
}

Word rescale_one(const Rescale& rescale, double value) {
  return hn::GetLane(rescaled(rescale, hn::Set(doubles, value), hn::Set(doubles, value)));
}

float float_not_above(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest > value ? nextafterf(nearest, -infinity) : nearest;
}

void plan_extremum(const Problem& problem, Arithmetic& arithmetic) {
  const Tensor& source = problem.source;
  const Tensor& destination = problem.destination;
  const DataTypeTraits type = traits(source.type);
  const bool is_min = problem.reduction == Reduction::min;
  const double start = problem.extremum_start;
  Reducing& reducing = arithmetic.reducing;
  // What reducing gives where no element beats the start.
  double unbeaten = 0;
  if (source.type == DataType::s32) {
    const double threshold = std::floor(is_min ? -start - 1 : start);
    reducing.flip = is_min ? -1 : 0;
    reducing.threshold = static_cast<Word>(std::clamp(threshold, type.lowest, type.highest));
    unbeaten = reducing.threshold ^ reducing.flip;
    arithmetic.reduces_to_integers = true;
  } else {
    const float threshold = float_not_above(is_min ? -start : start);
    reducing.flip = is_min ? INT32_MIN : 0;
    reducing.threshold = __builtin_bit_cast(Word, threshold);
    unbeaten = is_min ? -threshold : threshold;
  }
  const bool is_always_beaten =
      !type.is_float && (is_min ? start > type.highest : start < type.lowest);
  reducing.names_tap_0_by_default = problem.index_kind == IndexKind::tap && !is_always_beaten;
  reducing.rescale.offset = source.zero_point;
  if (!is_always_beaten) {
    reducing.rescale.sentinel = unbeaten;
    reducing.rescale.replacement = start * rescale_from(problem, 1).factor;
  }

  const bool start_is_plain = is_always_beaten || (unbeaten == start && !problem.is_quantized());
  const bool keeps_integers = !type.is_float && !needs_real_values(problem) &&
                              source.scale == destination.scale &&
                              source.zero_point == destination.zero_point &&
                              (is_always_beaten || std::floor(start) == start);
  const bool keeps_floats = !arithmetic.reduces_to_integers && source.scale == 1 &&
                            source.zero_point == 0 &&
                            (needs_real_values(problem) || stores_plainly(problem));
  arithmetic.rescales = !start_is_plain || !(keeps_integers || keeps_floats);
}

// Returns false if the sum might not be exact even in doubles.
bool choose_integer_sum(const Problem& problem, Method& method) {
  const Tensor& source = problem.source;
  const DataTypeTraits type = traits(source.type);
  const int64_t taps = max_real_taps(problem);
  const double bound =
      static_cast<double>(taps) *
      (std::max(-type.lowest, type.highest) + std::abs(static_cast<double>(source.zero_point)));
  // Below 2^23, the quotient of floats lies on the same side of every tie as the true one.
  if (bound < 0x1p23 && takes_float_quotients(problem)) {
    method = Method::float_sum;
  } else {
    method = taps <= max_exact_sum_taps(source.type) ? Method::exact_sum : Method::long_sum;
  }
  return bound < 0x1p52;
}

bool choose_method(const Problem& problem, Method& method) {
  switch (problem.reduction) {
    case Reduction::max:
    case Reduction::min:
      method = Method::extremum;
      return problem.extremum_start == problem.extremum_start;
    case Reduction::sum:
    case Reduction::mean:
      method = Method::float_sum;
      return is_float(problem.source) || choose_integer_sum(problem, method);
    case Reduction::root_mean_square:
    case Reduction::lp: break;
  }
  const bool squares = problem.reduction == Reduction::root_mean_square || problem.power == 2;
  method = squares ? Method::square_sum : Method::power_sum;
  return std::abs(int64_t{problem.source.zero_point}) < 1 << 23;
}

// Decides whether floats may go to an integer destination as they are, and what empty windows get.
void plan_store(const Problem& problem, bool is_rescaled_already, Arithmetic& arithmetic) {
  const Rescale from_real = rescale_from(problem, 1);
  const Word empty = rescale_one(from_real, problem.empty_value);
  const double stored_empty = std::clamp<double>(empty, traits(problem.destination.type).lowest,
                                                 traits(problem.destination.type).highest);
  const bool narrows_floats = from_real.gives_integers() && !is_rescaled_already &&
                              !arithmetic.rescales && !arithmetic.reduces_to_integers;
  // INT32_MAX is no float, but the next one up saturates to it.
  if (narrows_floats && (fits_float(stored_empty) || empty == INT32_MAX)) {
    arithmetic.empty_result = __builtin_bit_cast(Word, static_cast<float>(stored_empty));
    return;
  }
  arithmetic.rescales |= narrows_floats;
  arithmetic.empty_result = empty;
  arithmetic.requantizes = !problem.post_ops.empty() && !stores_plainly(problem);
  arithmetic.requantization = quantization(problem, 1);
  arithmetic.stores_integers = from_real.gives_integers() || arithmetic.requantizes;
}

}  // namespace

bool plan_arithmetic(const Problem& problem, Arithmetic& arithmetic) {
  Method method{};
  if (!choose_method(problem, method)) return false;
  arithmetic.loops = &loops_for(problem, method);
  arithmetic.reducing.power = problem.power;
  arithmetic.reducing.zero_point = problem.source.zero_point;
  arithmetic.reducing.rescale = rescale_from(problem, problem.source.scale);
  arithmetic.reducing.only_rounds =
      problem.source.zero_point == 0 && takes_float_quotients(problem);
  const bool rescales_itself = method == Method::exact_sum || method == Method::long_sum;
  if (method == Method::extremum) {
    plan_extremum(problem, arithmetic);
  } else if (!rescales_itself) {
    arithmetic.rescales =
        problem.source.scale != 1 || !(needs_real_values(problem) || stores_plainly(problem));
  }
  plan_store(problem, rescales_itself, arithmetic);
  return true;
}

POOL_END_GENERAL_CODE
