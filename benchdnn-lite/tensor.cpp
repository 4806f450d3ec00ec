#include "tensor.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "element.hpp"

namespace bench {
namespace {

// Copying is faster than drawing. A prime number of elements lines up with no row or plane.
constexpr int64_t random_period = 65'521;
// Where buffers lie within a page affects their speed, so it must not depend on earlier problems.
constexpr size_t page_bytes = 4096;

TensorInfo make_info(const Shape& shape, Type type, const Tag& tag, int64_t Axis::*size) {
  const auto& [depth, height, width] = shape.axes;
  return {type,
          tag,
          shape.spatial_rank,
          {shape.batch, shape.channels, depth.*size, height.*size, width.*size}};
}

double sample_value(Type type, int index) {
  if (type == Type::u8) return index;
  return is_integer(type) ? index - 128 : round_to(type, (index - 128) / 16.0);
}

template <class Bits>
void fill_with_samples(Type type, uint64_t state, std::byte* data, int64_t bytes) {
  std::array<Bits, 256> samples{};
  for (int index = 0; index < 256; ++index) {
    store(type, sample_value(type, index), reinterpret_cast<std::byte*>(&samples[index]));
  }
  const int64_t period = std::min<int64_t>(bytes, random_period * sizeof(Bits));
  for (int64_t offset = 0; offset < period; offset += sizeof(Bits)) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    std::memcpy(data + offset, &samples[state >> 56], sizeof(Bits));
  }
  for (int64_t offset = period; offset < bytes; offset += period) {
    std::memcpy(data + offset, data, std::min(period, bytes - offset));
  }
}

}  // namespace

TensorInfo source_info(const Problem& problem) {
  return make_info(problem.shape, problem.types.source, problem.tags.source, &Axis::input);
}

TensorInfo destination_info(const Problem& problem) {
  return make_info(problem.shape, problem.types.destination, problem.tags.destination,
                   &Axis::output);
}

TensorInfo workspace_info(const Problem& problem) {
  const auto& [depth, height, width] = problem.shape.axes;
  TensorInfo info = destination_info(problem);
  info.type = depth.kernel * height.kernel * width.kernel <= 255 ? Type::u8 : Type::s32;
  return info;
}

// Unless it has a tag, a full operand is laid out like the destination, as a residual input is;
// others are plain.
TensorInfo operand_info(const Problem& problem, const PostOp& post_op) {
  const TensorInfo destination = destination_info(problem);
  TensorInfo info = destination;
  info.type = post_op.operand_type;
  for (int dimension = 0; dimension < 2 + info.spatial_rank; ++dimension) {
    if ((post_op.mask >> dimension & 1) == 0) info.sizes[axis_of(dimension, info.spatial_rank)] = 1;
  }
  if (info.sizes != destination.sizes) info.tag = {};
  if (!post_op.operand_tag.is_any()) info.tag = post_op.operand_tag;
  return info;
}

Tensor::Tensor(const TensorInfo& info)
    : info_(info), layout_(info.layout()), data_(nullptr, &std::free) {
  const int64_t capacity = (bytes() + cache_line - 1) / cache_line * cache_line;
  void* memory = nullptr;
  if (posix_memalign(&memory, page_bytes, capacity) != 0) throw std::bad_alloc();
  data_.reset(static_cast<std::byte*>(memory));
  std::memset(data(), 0, capacity);
}

int64_t Tensor::bytes() const { return layout_.element_count() * element_size(info_.type); }

// Visits a box of elements, in plain order but for its innermost axis.
template <class Visit>
void Tensor::for_each_element(const Sizes& first, const Sizes& end, int innermost,
                              Visit visit) const {
  const int64_t size = element_size(info_.type);
  std::vector<int64_t> steps(end[innermost] - first[innermost]);
  for (int64_t index = 0; index < std::ssize(steps); ++index) {
    steps[index] = layout_.offset(innermost, first[innermost] + index) * size;
  }
  const auto walk = [&](const auto& self, int axis, std::byte* start) -> void {
    if (axis == innermost) return self(self, axis + 1, start);
    if (axis == std::ssize(first)) {
      for (const int64_t step : steps) visit(start + step);
      return;
    }
    for (int64_t index = first[axis]; index < end[axis]; ++index) {
      self(self, axis + 1, start + layout_.offset(axis, index) * size);
    }
  };
  if (!steps.empty()) walk(walk, 0, data());
}

template <class Visit>
void Tensor::for_each_padding_element(Visit visit) const {
  for (int axis = 0; axis < std::ssize(info_.sizes); ++axis) {
    Sizes first{};
    first[axis] = info_.sizes[axis];
    for_each_element(first, layout_.padded_sizes(), axis, visit);
  }
}

void Tensor::fill_random(uint64_t seed) {
  const int size = element_size(info_.type);
  const auto fill = size == 1   ? fill_with_samples<uint8_t>
                    : size == 2 ? fill_with_samples<uint16_t>
                    : size == 4 ? fill_with_samples<uint32_t>
                                : fill_with_samples<uint64_t>;
  fill(info_.type, seed, data(), bytes());
  for_each_padding_element([&](std::byte* element) { std::memset(element, 0, size); });
}

void Tensor::poison() { std::memset(data(), 0x7b, bytes()); }

std::vector<double> Tensor::values() const {
  std::vector<double> result;
  const auto& [batch, channels, depth, height, width] = info_.sizes;
  result.reserve(batch * channels * depth * height * width);
  for_each_element({}, info_.sizes, 4,
                   [&](const std::byte* element) { result.push_back(load(info_.type, element)); });
  return result;
}

bool Tensor::padding_is_zero() const {
  bool zero = true;
  for_each_padding_element(
      [&](const std::byte* element) { zero &= load(info_.type, element) == 0; });
  return zero;
}

Tensors::Tensors(const Problem& problem)
    : source(source_info(problem)), destination(destination_info(problem)) {
  if (problem.has_workspace()) workspace.emplace(workspace_info(problem));
  source.fill_random(1);
  for (const PostOp& post_op : problem.post_ops.chain) {
    std::optional<Tensor>& operand = operands.emplace_back();
    if (!post_op.operation->is_binary()) continue;
    operand.emplace(operand_info(problem, post_op)).fill_random(100 + operands.size());
  }
}

}  // namespace bench
