#include "cpu/ops/arrays/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/element.hpp"
#include "common/error.hpp"
#include "cpu/base/float_environment.hpp"

namespace pool::arrays {
namespace {

using enum DataType;

uint64_t bits_of(DataType type, double value) {
  uint64_t bits = 0;
  store_element(type, &bits, 0, value);
  return bits;
}

uint64_t bits_at(const void* element, DataType type) {
  uint64_t bits = 0;
  std::memcpy(&bits, element, traits(type).bytes);
  return bits;
}

uint64_t sign_bit(DataType type) { return uint64_t{1} << (8 * traits(type).bytes - 1); }

// The value that wins no maximum, or no minimum.
double weakest(DataType type, bool is_min) {
  const double end = type == f8_e4m3 ? traits(type).highest : HUGE_VAL;
  return is_min ? end : -end;
}

uint64_t most_magnitude(DataType type) {
  return traits(type).is_float ? bits_of(type, weakest(type, true)) : ~uint64_t{0};
}

KeyCoding coding_of(const Request& request) {
  const DataType type = request.arrays[input].type;
  const bool is_float = traits(type).is_float;
  const uint64_t sign = sign_bit(type);
  return {.negative_flips = is_float ? sign - 1 : 0,
          .flips = (traits(type).lowest < 0 ? 0 : sign) ^
                   (request.statistic == Statistic::min ? ~uint64_t{0} : 0),
          .most_magnitude = most_magnitude(type),
          .other_zero = is_float && request.selects() ? sign : 0};
}

Summing summing_of(const Request& request, int64_t terms, bool widens_border) {
  const Array& from = request.arrays[input];
  const DataType result = request.arrays[output].type;
  const DataTypeTraits limits = traits(from.type);
  if (limits.is_float || widens_border || request.statistic == Statistic::rms)
    return {Method::sums};
  const double bound =
      static_cast<double>(terms) * (from.is_boolean ? 1 : std::max(limits.highest, -limits.lowest));
  if (bound >= 0x1p52)
    return traits(result).is_float ? Summing{Method::sums} : Summing{Method::words, s64};
  const DataType work = bound <= INT16_MAX ? s16 : bound <= INT32_MAX ? s32 : s64;
  // Below this, an f32 quotient lies on the same side of every tie as the true one.
  const bool suits_f32 = result == f32 || (!traits(result).is_float && traits(result).bytes <= 2);
  return {Method::sums, work, bound < 0x1p23 && suits_f32 ? f32 : f64};
}

AbsenceTest test_of(const Request& request, bool has_keys) {
  const Array& array = request.arrays[input];
  const bool is_float = traits(array.type).is_float;
  AbsenceTest test = {.values = {}, .most_magnitude = ~uint64_t{0}, .blank = 0, .compares = false};
  bool skips_nan = request.skips_nan;
  if (request.nodata != nullptr) {
    const double value = load_element(array.type, request.nodata, 0);
    const uint64_t bits =
        array.is_boolean ? uint64_t{value != 0} : bits_at(request.nodata, array.type);
    test.values[0] = bits,
    test.values[1] = is_float && value == 0 ? bits ^ sign_bit(array.type) : bits;
    test.compares = !std::isnan(value);
    skips_nan |= std::isnan(value);
  }
  if (skips_nan) test.most_magnitude = most_magnitude(array.type);
  if (has_keys)
    test.blank = bits_of(array.type, weakest(array.type, request.statistic == Statistic::min));
  return test;
}

void choose_border(const Request& request, Recipe& recipe) {
  if (recipe.border != Border::constant) return;
  const Array& array = request.arrays[input];
  const double value = request.border_value;
  const DataTypeTraits limits = traits(array.type);
  const double highest = array.is_boolean ? 1 : limits.highest;
  recipe.border_bits = array.is_boolean ? uint64_t{value >= 1} : bits_of(array.type, value);
  if (limits.is_float || (value >= limits.lowest && value <= highest && value == std::floor(value)))
    return;
  if (std::isnan(value) && request.skips_nan) {
    recipe.border = Border::absent;
  } else if (request.statistic == Statistic::min || request.statistic == Statistic::max) {
    POOL_REQUIRE(request.statistic == Statistic::min ? value > highest : value < limits.lowest,
                 "the border's value, cval, could win, but is no value of the input's type");
  } else {
    recipe.widens_border = true;
  }
}

void choose_fill(const Request& request, const Grid& grid, Recipe& recipe) {
  const Array& result = request.arrays[output];
  if (request.statistic == Statistic::count) return;
  const int64_t needed = request.statistic == Statistic::sum ? 0 : request.ddof + 1;
  const int64_t least = std::max(request.min_count, needed);
  recipe.least_count = static_cast<int32_t>(std::min<int64_t>(least, INT32_MAX));
  if (request.fill != nullptr) {
    recipe.fill = bits_at(request.fill, result.type);
    if (result.is_boolean) recipe.fill = std::min<uint64_t>(recipe.fill, 1);
  } else if (traits(result.type).is_float) {
    recipe.fill = bits_of(result.type, NAN);
  } else if (!request.arrays[output_mask].is_given) {
    const int64_t fewest = recipe.has_absent_elements        ? 0
                           : recipe.border == Border::absent ? grid.fewest_inside
                                                             : grid.window_elements;
    POOL_REQUIRE(fewest >= least,
                 "a window may have too few elements present, and a result of integers has no "
                 "value for that: give a nodata that its type holds, or ask for floats");
  }
}

void choose_rescaling(const Request& request, Recipe& recipe) {
  using enum Statistic;
  const bool squares = request.statistic == rms || request.takes_moments();
  const bool divides = squares || request.statistic == mean || request.statistic == median;
  if (!divides || (request.arrays[input].type != f64 && !recipe.widens_border)) return;
  recipe.rescaled_planes = request.takes_moments() ? square_plane + 1 : 1;
  recipe.range_flags = squares ? range_flags : overflow_flag;
}

void list_folds(const ArrayPasses& passes, DataType input, Recipe& recipe) {
  const auto add = [&](const FoldPasses& fold) {
    recipe.folds[recipe.fold_count++] = &fold;
    recipe.planes += fold.planes;
    recipe.state_bytes += fold.planes * fold.bytes;
    recipe.widest_bytes = std::max(recipe.widest_bytes, fold.bytes);
  };
  const auto sum_of = [&](DataType type) -> const FoldPasses& {
    return type == f64 ? passes.real_sum : passes.of_width(traits(type).bytes).sum;
  };
  if (recipe.method == Method::keys) add(passes.of_width(traits(input).bytes).maximum);
  if (recipe.method == Method::sums || recipe.method == Method::words)
    add(sum_of(recipe.summing.work));
  if (recipe.method == Method::words) add(sum_of(s64));
  if (recipe.method == Method::moments) add(passes.moments);
  if (recipe.has_count_plane) add(sum_of(recipe.count_type));
}

}  // namespace

Recipe::Recipe(const Request& request, const Grid& grid, const ArrayPasses& passes)
    : border(request.border) {
  using enum Statistic;
  const Statistic statistic = request.statistic;
  const bool has_keys = statistic == min || statistic == max || request.selects();
  choose_border(request, *this);
  test = test_of(request, has_keys);
  has_absent_elements = request.arrays[where].is_given || request.arrays[mask].is_given ||
                        test.compares || test.most_magnitude != ~uint64_t{0};
  choose_fill(request, grid, *this);
  if (has_keys) {
    method = Method::keys;
    coding = coding_of(request);
    if (statistic == median) summing = summing_of(request, 2, false);
  } else if (request.takes_moments()) {
    method = Method::moments;
  } else if (statistic != count) {
    summing = summing_of(request, grid.window_elements, widens_border);
    method = summing.method;
  }
  choose_rescaling(request, *this);
  const bool is_clipped = border == Border::absent && grid.fewest_inside < grid.window_elements;
  has_count_plane = method != Method::moments && (has_absent_elements || is_clipped);
  if (grid.window_elements <= INT16_MAX) count_type = s16;
  list_folds(passes, request.arrays[input].type, *this);
}

}  // namespace pool::arrays
