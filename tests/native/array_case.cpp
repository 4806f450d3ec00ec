#include "native/array_case.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>
#include <sstream>

#include "api/native/versioned.hpp"
#include "common/element.hpp"

namespace pool::test {
namespace {

using Position = std::vector<int64_t>;

DataType type_of(const pool_array_t& array) { return native::data_type_of(array.data_type, ""); }

template <class Visit>
void for_each(const Position& shape, const Visit& visit) {
  if (std::ranges::count(shape, 0) != 0) return;
  for (Position position(shape.size());;) {
    visit(position);
    int64_t axis = std::ssize(shape) - 1;
    while (axis >= 0 && ++position[axis] == shape[axis]) position[axis--] = 0;
    if (axis < 0) return;
  }
}

uint64_t bits_of(DataType type, double value) {
  uint64_t bits = 0;
  store_element(type, &bits, 0, value);
  return bits;
}

// -1 outside the array.
int64_t source_of(int64_t position, int64_t size, uint32_t border) {
  while (position < 0 || position >= size) {
    if (border == POOL_BORDER_ABSENT || border == POOL_BORDER_CONSTANT) return -1;
    const int64_t skip = border == POOL_BORDER_MIRROR ? 1 : 0;
    if (border == POOL_BORDER_NEAREST || size == 1) return position < 0 ? 0 : size - 1;
    if (border == POOL_BORDER_WRAP) return (position % size + size) % size;
    position = position < 0 ? skip - 1 - position : 2 * size - 1 - skip - position;
  }
  return position;
}

}  // namespace

OwnedArray::OwnedArray(uint32_t type, const std::vector<int64_t>& shape, Random& random) {
  array.struct_size = sizeof array, array.data_type = type, array.rank = shape.size();
  std::ranges::copy(shape, array.shape);
  std::vector<int> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  const bool is_odd = random.one_in(3);
  if (is_odd) random.shuffle(order);
  array.flags = is_odd ? POOL_ARRAY_STRIDED | random.pick<uint32_t>({0, POOL_ARRAY_SWAPPED}) : 0;
  int64_t reach = traits(type_of(array)).bytes, first = is_odd ? random.between(0, 3) : 0;
  const int64_t misalignment = first;
  for (const int axis : order) {
    const int64_t stride = reach * (is_odd && random.one_in(4) ? 2 : 1);
    const int64_t steps = std::max<int64_t>(shape[axis] - 1, 0);
    const bool flips = is_odd && random.one_in(3);
    array.byte_strides[axis] = flips ? -stride : stride;
    first += flips ? steps * stride : 0, reach += steps * stride;
  }
  memory.assign(reach + misalignment, std::byte{0x42});
  array.data = memory.data() + first;
}

std::byte* OwnedArray::element(const Position& position) const {
  auto* address = static_cast<std::byte*>(array.data);
  for (uint32_t axis = 0; axis < array.rank; ++axis) {
    if (array.shape[axis] > 1)
      address += position[position.size() - array.rank + axis] * array.byte_strides[axis];
  }
  return address;
}

uint64_t OwnedArray::get(const Position& position) const {
  const int bytes = traits(type_of(array)).bytes;
  uint64_t bits = 0;
  std::memcpy(&bits, element(position), bytes);
  return (array.flags & POOL_ARRAY_SWAPPED) != 0 ? __builtin_bswap64(bits) >> (64 - 8 * bytes)
                                                 : bits;
}

void OwnedArray::set(const Position& position, uint64_t bits) {
  const int bytes = traits(type_of(array)).bytes;
  if ((array.flags & POOL_ARRAY_SWAPPED) != 0) bits = __builtin_bswap64(bits) >> (64 - 8 * bytes);
  std::memcpy(element(position), &bits, bytes);
}

void ArrayCase::choose_windows(Random& random, int64_t most_elements) {
  windows.struct_size = sizeof windows;
  windows.placement = random.between(0, POOL_PLACEMENT_TRAILING);
  const bool has_blocks = windows.placement <= POOL_PLACEMENT_WHOLE_BLOCKS;
  windows.statistic =
      random.between(0, has_blocks ? POOL_STATISTIC_MEDIAN : POOL_STATISTIC_DEVIATION);
  windows.border = has_blocks ? 0 : random.between(0, POOL_BORDER_CONSTANT);
  const int64_t rank = random.pick({0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5});
  int64_t room = is_plain_ ? most_elements : random.between(1, most_elements), window = 1;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const double even = std::pow(static_cast<double>(room), 1.0 / static_cast<double>(rank - axis));
    const int64_t side = random.one_in(60)  ? 0
                         : random.one_in(5) ? random.between(1, 4)
                                            : random.between(is_plain_ ? std::llround(even) : 1,
                                                             std::llround(2 * even));
    room = std::max<int64_t>(room / std::max<int64_t>(side, 1), 1);
    const int64_t size = random.pick<int64_t>(
        {1, 2, 2, 3, random.between(1, 9), random.between(1, 40), random.between(1, 2 * side + 3)});
    window *= windows.size[axis] = std::clamp<int64_t>(most_elements / window, 1, size);
    shape_.push_back(side);
  }
  windows.min_count = random.pick<int64_t>({0, 1, 1, window, random.between(0, window)});
  windows.skips_nan = random.one_in(3) ? 1 : 0;
  if (windows.statistic == POOL_STATISTIC_VARIANCE || windows.statistic == POOL_STATISTIC_DEVIATION)
    windows.ddof = random.between(0, 2);
  const bool is_extremum =
      windows.statistic == POOL_STATISTIC_MIN || windows.statistic == POOL_STATISTIC_MAX;
  windows.border_value = random.pick({0.0, 1.0, is_extremum ? 1 : -2.5});
}

void ArrayCase::fill_input(Random& random) {
  const DataType type = type_of(input->array);
  const bool has_few_values = random.one_in(2), has_oddities = random.one_in(3);
  const auto draw = [&]() -> uint64_t {
    if (has_few_values) return bits_of(type, static_cast<double>(random.between(-2, 4)));
    if (!traits(type).is_float) return random.bits() >> (64 - 8 * traits(type).bytes);
    return bits_of(type, static_cast<double>(random.between(-100'000, 100'000)) / 997);
  };
  for_each(shape_, [&](const Position& position) {
    const bool is_odd = has_oddities && random.one_in(50) && traits(type).is_float;
    input->set(position,
               is_odd ? bits_of(type, random.pick<double>({NAN, -NAN, HUGE_VAL, -HUGE_VAL, -0.0}))
                      : draw());
  });
  nodata_ = draw();
}

ArrayCase::ArrayCase(Random& random, int64_t most_elements, bool is_plain) : is_plain_(is_plain) {
  choose_windows(random, most_elements);
  input.emplace(random.between(POOL_F32, POOL_F8_E4M3), shape_, random);
  fill_input(random);
  if (is_plain)
    windows.statistic %= POOL_STATISTIC_MAX + 1, windows.min_count = 1,
                                                 windows.skips_nan = windows.ddof = 0;
  if (is_plain) windows.border_value = 1;
  if (!is_plain && random.one_in(4)) windows.nodata = &nodata_;
  for (std::optional<OwnedArray>* flags : {&where, &mask}) {
    if (is_plain || !random.one_in(5)) continue;
    Position shape(shape_.begin() + random.between(0, std::ssize(shape_) / 2), shape_.end());
    for (int64_t& side : shape) side = random.one_in(4) ? 1 : side;
    OwnedArray& made = flags->emplace(POOL_BOOL, shape, random);
    for_each(shape, [&](const Position& at) { made.set(at, random.pick({0, 1, 254})); });
  }
  pool_array_t result = {};
  result.struct_size = sizeof result;
  pool_infer_array(&windows, &input->array, &result);
  result_shape_.assign(result.shape, result.shape + result.rank);
  output.emplace(
      random.pick<uint32_t>({result.data_type, result.data_type, input->array.data_type,
                             static_cast<uint32_t>(random.between(POOL_F32, POOL_F8_E4M3))}),
      result_shape_, random);
  if (!traits(type_of(output->array)).is_float || random.one_in(4)) windows.fill = &fill_;
  if (!is_plain && random.one_in(3)) output_mask.emplace(POOL_BOOL, result_shape_, random);
}

pool_status_t ArrayCase::run() {
  const auto array_in = [](const auto& flags) { return flags ? &flags->array : nullptr; };
  const pool_masks_t masks = {sizeof masks, array_in(where), array_in(mask), array_in(output_mask)};
  return pool_reduce_array(&windows, &input->array, &output->array, &masks);
}

// The elements that are present, sorted, with NaN last. A long double holds any of them.
struct ArrayCase::Window {
  using Real = long double;

  Real sum(Real offset = 0, bool squares = false) const {
    Real total = 0;
    for (const Real value : values) total += squares ? (value - offset) * (value - offset) : value;
    return total;
  }

  Real mode() const {
    Real best = 0;
    int64_t most = 0;
    for (auto run = values.begin(), end = run; run != values.end(); run = end) {
      end = std::isnan(*run)
                ? values.end()
                : std::find_if(run, values.end(), [&](Real each) { return each != *run; });
      if (end - run > most) most = end - run, best = *run;
    }
    return best;
  }

  Real result(uint32_t statistic, int64_t ddof) const {
    const auto count = static_cast<Real>(values.size());
    if (statistic == POOL_STATISTIC_COUNT || values.empty()) return count;
    if (statistic == POOL_STATISTIC_MODE) return mode();
    if (std::isnan(values.back())) return NAN;
    switch (statistic) {
      case POOL_STATISTIC_MIN: return values.front();
      case POOL_STATISTIC_MAX: return values.back();
      case POOL_STATISTIC_SUM: return sum();
      case POOL_STATISTIC_MEAN: return sum() / count;
      case POOL_STATISTIC_ROOT_MEAN_SQUARE: return std::sqrt(sum(0, true) / count);
      case POOL_STATISTIC_MEDIAN:
        return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
      default: break;
    }
    Window centred = *this;
    for (Real& value : centred.values) value -= values.front();
    const Real variance =
        centred.sum(centred.sum() / count, true) / (count - static_cast<Real>(ddof));
    return statistic == POOL_STATISTIC_VARIANCE ? variance : std::sqrt(variance);
  }

  // For integers whose mean or sum is stored in integers, where no error is allowed.
  std::optional<Integer> exact_result(uint32_t statistic) const {
    Integer total = 0;
    for (const Real value : values) {
      if (value != std::floor(value)) return std::nullopt;
      total += static_cast<Integer>(value);
    }
    if (statistic == POOL_STATISTIC_SUM) return total;
    if (statistic == POOL_STATISTIC_MEAN)
      return exact_quotient(total, static_cast<double>(values.size()), Ties::to_even);
    if (statistic != POOL_STATISTIC_MEDIAN) return std::nullopt;
    return exact_quotient(static_cast<Integer>(values[(values.size() - 1) / 2]) +
                              static_cast<Integer>(values[values.size() / 2]),
                          2, Ties::to_even);
  }

  std::vector<Real> values;
};

ArrayCase::Window ArrayCase::window_at(const Position& position) const {
  const DataType type = type_of(input->array);
  const auto value_of = [&](uint64_t bits) -> Window::Real {
    if (input->array.data_type == POOL_BOOL) return bits != 0 ? 1 : 0;
    if (traits(type).is_float) return load_element(type, &bits, 0);
    return static_cast<Window::Real>(load_integer(type, &bits, 0));
  };
  Window window;
  Position source(position.size());
  for_each(Position(windows.size, windows.size + position.size()), [&](const Position& tap) {
    for (size_t axis = 0; axis < tap.size(); ++axis) {
      const int64_t size = windows.size[axis];
      const int64_t first = windows.placement == POOL_PLACEMENT_CENTRED ? position[axis] - size / 2
                            : windows.placement == POOL_PLACEMENT_TRAILING
                                ? position[axis] - size + 1
                                : position[axis] * size;
      source[axis] = source_of(first + tap[axis], shape_[axis], windows.border);
    }
    const bool is_outside = std::ranges::count(source, -1) != 0;
    if (is_outside ? windows.border == POOL_BORDER_ABSENT
                   : (where && where->get(source) == 0) || (mask && mask->get(source) != 0))
      return;
    const Window::Real value = is_outside ? windows.border_value : value_of(input->get(source));
    const bool is_nodata = windows.nodata != nullptr && value == value_of(nodata_);
    const bool is_skipped = windows.skips_nan != 0 && std::isnan(value);
    if (!is_nodata && !is_skipped) window.values.push_back(value);
  });
  std::ranges::sort(window.values, [](auto one, auto other) {
    return std::isnan(other) ? !std::isnan(one) : one < other;
  });
  return window;
}

std::string ArrayCase::check_at(const Position& position) const {
  const Window window = window_at(position);
  const uint32_t statistic = windows.statistic;
  const int64_t needed = statistic == POOL_STATISTIC_SUM ? 0 : windows.ddof + 1;
  const bool is_absent = statistic != POOL_STATISTIC_COUNT &&
                         std::ssize(window.values) < std::max(windows.min_count, needed);
  if (output_mask && output_mask->get(position) != (is_absent ? 1 : 0)) return "the mask is wrong";
  const DataType type = type_of(output->array), from = type_of(input->array);
  const bool is_boolean = output->array.data_type == POOL_BOOL;
  const uint64_t bits = output->get(position);
  const double actual = load_element(type, &bits, 0);
  if (is_absent)
    return (windows.fill != nullptr ? bits == fill_ : std::isnan(actual)) ? "" : "it is not absent";

  const bool has_real_border = windows.border == POOL_BORDER_CONSTANT && windows.border_value < 0;
  if (!traits(type).is_float && !traits(from).is_float && !has_real_border && !is_boolean) {
    if (const std::optional<Integer> exact = window.exact_result(statistic)) {
      uint64_t stored = 0;
      store_integer(type, &stored, 0, *exact);
      return stored == bits ? ""
                            : "it is " + std::to_string(bits) + ", not " + std::to_string(stored);
    }
  }
  const auto wanted = static_cast<double>(window.result(statistic, windows.ddof));
  const bool is_summed = statistic <= POOL_STATISTIC_SUM || statistic == POOL_STATISTIC_MEDIAN;
  const double scale = is_summed && std::isfinite(wanted) && !window.values.empty()
                           ? static_cast<double>(std::sqrt(window.sum(0, true)))
                           : 0;
  const auto stored = [&](double value) {
    if (std::isnan(value) && !traits(type).is_float)
      return windows.fill != nullptr ? load_element(type, &fill_, 0) : 0;
    const uint64_t rounded = bits_of(type, value);
    return std::min(load_element(type, &rounded, 0), is_boolean ? 1 : HUGE_VAL);
  };
  // A layer sums short floats in f32.
  const bool may_be_rough = is_summed && traits(from).is_float && from != DataType::f64 &&
                            input->memory.size() >= 1 << 17;
  const double margin = std::isfinite(wanted) ? (may_be_rough ? 1e-5 : 1e-11) *
                                                    (std::abs(wanted) + std::min(scale, 1e30))
                                              : 0;
  const double low = stored(wanted - margin), high = stored(wanted + margin);
  const bool is_outside = actual < low || actual > high || (std::isnan(low) && std::isnan(high));
  const bool is_right = std::isnan(actual) ? std::isnan(low) || std::isnan(high) : !is_outside;
  return is_right ? "" : "it is " + std::to_string(actual) + ", not " + std::to_string(wanted);
}

std::string ArrayCase::check(Random& random) const {
  const auto product = [](const auto& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
  };
  const int64_t work = product(result_shape_) * product(std::span(windows.size, shape_.size()));
  std::string error;
  for_each(result_shape_, [&](const Position& position) {
    if (!error.empty() || !random.one_in(work / 20'000 + 1)) return;
    error = check_at(position);
    if (error.empty()) return;
    error += " at";
    for (const int64_t each : position) error += " " + std::to_string(each);
  });
  return error;
}

std::string ArrayCase::describe() const {
  std::ostringstream text;
  text << "statistic " << windows.statistic << ", placement " << windows.placement << ", border "
       << windows.border << ", min_count " << windows.min_count << ", types "
       << input->array.data_type << " to " << output->array.data_type
       << (windows.skips_nan != 0 ? ", NaN skipped" : "")
       << (windows.nodata != nullptr ? ", nodata" : "") << (where ? ", where" : "")
       << (mask ? ", mask" : "");
  for (size_t axis = 0; axis < shape_.size(); ++axis)
    text << ", " << windows.size[axis] << " of " << shape_[axis];
  return text.str();
}

}  // namespace pool::test
