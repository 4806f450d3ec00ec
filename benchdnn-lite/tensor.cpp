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

TensorInfo make_info(const Shape& shape, Type type, Tag tag, int64_t Axis::*size) {
  const auto& [depth, height, width] = shape.axes;
  return {type,
          tag,
          shape.spatial_rank,
          {shape.batch, shape.channels, depth.*size, height.*size, width.*size}};
}

double sample_value(Type type, int index) {
  if (type == Type::u8) return index;
  return is_integer(type) ? index - 128 : (index - 128) / 16.0;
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

// A full operand is laid out like the destination, as a residual input is; others are plain.
TensorInfo operand_info(const Problem& problem, const PostOp& post_op) {
  const TensorInfo destination = destination_info(problem);
  TensorInfo info = destination;
  info.type = post_op.operand_type;
  for (int dimension = 0; dimension < 2 + info.spatial_rank; ++dimension) {
    const int index = dimension < 2 ? dimension : dimension + 3 - info.spatial_rank;
    if ((post_op.mask >> dimension & 1) == 0) info.sizes[index] = 1;
  }
  if (info.sizes != destination.sizes) info.tag = Tag::plain;
  return info;
}

Tensor::Tensor(const TensorInfo& info) : info_(info), data_(nullptr, &std::free) {
  const int64_t capacity = (bytes() + cache_line - 1) / cache_line * cache_line;
  void* memory = nullptr;
  if (posix_memalign(&memory, page_bytes, capacity) != 0) throw std::bad_alloc();
  data_.reset(static_cast<std::byte*>(memory));
  std::memset(data(), 0, capacity);
}

int64_t Tensor::plane_size() const { return info_.sizes[2] * info_.sizes[3] * info_.sizes[4]; }

// How many channels lie side by side.
int64_t Tensor::block_size() const {
  const std::array<int64_t, 5> by_tag = {1, info_.sizes[1], 4, 8, 16};
  return by_tag[static_cast<size_t>(info_.tag)];
}

int64_t Tensor::padded_channels() const {
  return (info_.sizes[1] + block_size() - 1) / block_size() * block_size();
}

int64_t Tensor::bytes() const {
  return info_.sizes[0] * padded_channels() * plane_size() * element_size(info_.type);
}

template <class Visit>
void Tensor::for_each_element(int64_t first_channel, int64_t end_channel, Visit visit) const {
  const int64_t block = block_size();
  const int64_t plane = plane_size();
  const int64_t size = element_size(info_.type);
  for (int64_t image = 0; image < info_.sizes[0]; ++image) {
    for (int64_t channel = first_channel; channel < end_channel; ++channel) {
      const int64_t lane = channel % block;
      const int64_t start = (image * padded_channels() + channel - lane) * plane + lane;
      for (int64_t pixel = 0; pixel < plane; ++pixel)
        visit(data() + (start + pixel * block) * size);
    }
  }
}

void Tensor::fill_random(uint64_t seed) {
  const int size = element_size(info_.type);
  const auto fill = size == 1   ? fill_with_samples<uint8_t>
                    : size == 2 ? fill_with_samples<uint16_t>
                    : size == 4 ? fill_with_samples<uint32_t>
                                : fill_with_samples<uint64_t>;
  fill(info_.type, seed, data(), bytes());
  const int64_t channels = info_.sizes[1];
  const int64_t padding_bytes = (padded_channels() - channels) * size;
  if (padding_bytes == 0) return;
  for_each_element(channels, channels + 1,
                   [&](std::byte* first) { std::memset(first, 0, padding_bytes); });
}

void Tensor::poison() { std::memset(data(), 0x7b, bytes()); }

std::vector<double> Tensor::values() const {
  std::vector<double> result;
  result.reserve(info_.sizes[0] * info_.sizes[1] * plane_size());
  for_each_element(0, info_.sizes[1],
                   [&](const std::byte* element) { result.push_back(load(info_.type, element)); });
  return result;
}

bool Tensor::padding_is_zero() const {
  bool zero = true;
  for_each_element(info_.sizes[1], padded_channels(),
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
