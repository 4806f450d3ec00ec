#include "onednn/driver/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "common/element.hpp"

namespace pool::test::onednn {
namespace {

constexpr std::byte filler{0x5a};
constexpr size_t slack_bytes = 1024;

DataType element_type(Type type) {
  constexpr std::array types = {DataType::u8,  DataType::f16, DataType::bf16, DataType::f32,
                                DataType::s32, DataType::s8,  DataType::u8,   DataType::f64};
  if (type == f8_e5m2 || type == f8_e4m3)
    return type == f8_e5m2 ? DataType::f8_e5m2 : DataType::f8_e4m3;
  return types.at(type);
}

int element_bytes(Type type) { return traits(element_type(type)).bytes; }

int64_t offset_of(const Fields& fields, Dims position) {
  int64_t offset = fields.offset;
  int64_t step = 1;
  for (int block = fields.block_count - 1; block >= 0; --block) {
    int64_t& index = position[fields.block_axes[block]];
    offset += index % fields.block_sizes[block] * step;
    index /= fields.block_sizes[block];
    step *= fields.block_sizes[block];
  }
  for (int axis = 0; axis < fields.rank; ++axis) offset += position[axis] * fields.strides[axis];
  return offset;
}

bool is_filler(std::byte value) { return value == filler; }

}  // namespace

int64_t element_count(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

Tensor::Offsets Tensor::locate(const Fields& fields) {
  Offsets offsets;
  if (fields.rank == 0) return offsets;
  const Dims& padded = fields.padded_sizes;
  Dims position{};
  for (int64_t left = element_count({padded.begin(), padded.begin() + fields.rank}); left > 0;
       --left) {
    const bool is_real = std::equal(position.begin(), position.begin() + fields.rank,
                                    fields.sizes.begin(), std::less());
    const int64_t offset = offset_of(fields, position);
    (is_real ? offsets.elements : offsets.padding).push_back(offset);
    offsets.end = std::max(offsets.end, offset + 1);
    for (int axis = fields.rank - 1; axis >= 0 && ++position[axis] == padded[axis]; --axis) {
      position[axis] = 0;
    }
  }
  return offsets;
}

Tensor::Tensor(const Fields& fields, bool slack)
    : type_(fields.type),
      offsets_(locate(fields)),
      buffer_(offsets_.end * element_bytes(type_) + (slack ? 2 * slack_bytes : 0),
              slack ? Placement::at_start : Placement::at_end),
      data_(buffer_.data() + (slack ? slack_bytes : 0)) {
  std::fill_n(buffer_.data(), buffer_.size(), filler);
}

void Tensor::write(const Values& values) {
  const DataType type = element_type(type_);
  for (size_t index = 0; index < offsets_.elements.size(); ++index) {
    store_element(type, data_, offsets_.elements[index], values[index % values.size()]);
  }
  for (const int64_t offset : offsets_.padding) store_element(type, data_, offset, 0);
}

Values Tensor::read() const {
  const DataType type = element_type(type_);
  Values values;
  values.reserve(offsets_.elements.size());
  for (const int64_t offset : offsets_.elements)
    values.push_back(load_element(type, data_, offset));
  return values;
}

bool Tensor::is_tidy() const {
  std::vector<std::byte> rest(buffer_.data(), buffer_.data() + buffer_.size());
  const int bytes = element_bytes(type_);
  const auto cover = [&](int64_t offset) {
    std::fill_n(rest.begin() + (data_ - buffer_.data()) + offset * bytes, bytes, filler);
  };
  for (const int64_t offset : offsets_.elements) cover(offset);
  for (const int64_t offset : offsets_.padding) {
    if (load_element(element_type(type_), data_, offset) != 0) return false;
    cover(offset);
  }
  return std::all_of(rest.begin(), rest.end(), is_filler) && buffer_.surroundings_are_intact();
}

bool Tensor::is_untouched() const {
  return std::all_of(buffer_.data(), buffer_.data() + buffer_.size(), is_filler);
}

Values rounded_to(Type type, Values values) {
  for (double& value : values) {
    double storage = 0;
    store_element(element_type(type), &storage, 0, value);
    value = load_element(element_type(type), &storage, 0);
  }
  return values;
}

std::string first_difference(const Values& actual, const Values& expected, double tolerance) {
  std::ostringstream text;
  text.precision(10);
  if (actual.size() != expected.size()) {
    text << actual.size() << " values instead of " << expected.size();
    return text.str();
  }
  for (size_t index = 0; index < actual.size(); ++index) {
    const double got = actual[index];
    const double want = expected[index];
    if (got == want || (std::isnan(got) && std::isnan(want))) continue;
    const double bound = tolerance == one_step ? 1 : tolerance * std::max(1.0, std::abs(want));
    if (std::isfinite(want) && std::abs(got - want) <= bound) continue;
    text << "element " << index << " is " << got << " instead of " << want;
    break;
  }
  return text.str();
}

}  // namespace pool::test::onednn
