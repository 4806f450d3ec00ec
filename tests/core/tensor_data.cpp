#include "core/tensor_data.hpp"

#include <algorithm>
#include <cstring>

#include "common/element.hpp"
#include "core/describe.hpp"

namespace pool::test {
namespace {

// Turns a quiet NaN into a signalling one, which Arm's maximum treats differently.
void make_signalling(DataType type, std::byte* element) {
  const int quiet_bit = type == DataType::f64    ? 51
                        : type == DataType::f32  ? 22
                        : type == DataType::bf16 ? 6
                                                 : 9;
  element[quiet_bit / 8] &= ~(std::byte{1} << quiet_bit % 8);
  element[0] |= std::byte{1};
}

}  // namespace

TensorData::TensorData(DataType type, const Layout& layout, Random& random)
    : type(type), layout(layout), bytes(layout.extent() * traits(type).bytes) {
  uint64_t bits = 0;
  for (size_t index = 0; index < bytes.size(); ++index) {
    if (index % 8 == 0) {
      bits = random.pick<uint64_t>({random.bits(), ~uint64_t{0}, 0x7b7b7b7b7b7b7b7b});
    }
    bytes[index] = static_cast<std::byte>(bits >> index % 8 * 8);
  }
}

void TensorData::fill(Random& random, Flavour flavour) {
  const DataTypeTraits properties = traits(type);
  const ValueRange range{properties.lowest, properties.highest, properties.is_float};
  for_each_position(layout, [&](const Dims& position) {
    const double value = random_value(random, flavour, range);
    const int64_t index = index_of(position);
    store_element(type, bytes.data(), index, value);
    if (std::isnan(value) && properties.bytes > 1 && random.one_in(3)) {
      make_signalling(type, &bytes[index * properties.bytes]);
    }
  });
}

void TensorData::zero_padding() {
  if (layout.element_count() == 0) return;
  for_each_position(layout.rank, layout.padded_sizes, [&](const Dims& position) {
    for (int axis = 0; axis < layout.rank; ++axis) {
      const int64_t inner = position[axis] - layout.padded_offsets[axis];
      if (inner >= 0 && inner < layout.sizes[axis]) continue;
      store_element(type, bytes.data(), layout.offset_of_padded(position) - layout.offset, 0);
    }
  });
}

double TensorData::at(const Dims& position) const {
  return load_element(type, bytes.data(),
                      index_of(position) % (std::ssize(bytes) / traits(type).bytes));
}

void TensorData::set(const Dims& position, double value) {
  store_element(type, bytes.data(), index_of(position), value);
}

void TensorData::set_nan(const Dims& position, bool is_signalling) {
  set(position, NAN);
  if (is_signalling) make_signalling(type, &bytes[index_of(position) * traits(type).bytes]);
}

void* TensorData::base_for(const void* first) const {
  return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(first) -
                                 layout.offset * traits(type).bytes);
}

std::string compare(const TensorData& actual, TensorData expected, const ElementCheck& check) {
  if (actual.bytes == expected.bytes) return "";
  const int size = traits(actual.type).bytes;
  std::string error;
  for_each_position(actual.layout, [&](const Dims& position) {
    const int64_t byte = actual.index_of(position) * size;
    if (!error.empty() || std::memcmp(&actual.bytes[byte], &expected.bytes[byte], size) == 0)
      return;
    error = check(position);
    if (!error.empty()) error += "; expected " + describe(expected.at(position));
    std::memcpy(&expected.bytes[byte], &actual.bytes[byte], size);
  });
  if (!error.empty() || actual.bytes == expected.bytes) return error;
  const auto byte = std::ranges::mismatch(actual.bytes, expected.bytes).in1 - actual.bytes.begin();
  return "padding is not zero, or a gap was written, at element " + std::to_string(byte / size);
}

GuardedBuffer guarded_copy(const TensorData& tensor, Placement placement) {
  GuardedBuffer buffer(tensor.bytes.size(), placement);
  std::ranges::copy(tensor.bytes, buffer.data());
  return buffer;
}

}  // namespace pool::test
