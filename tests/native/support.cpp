#include "native/support.hpp"

#include <algorithm>
#include <cstring>

#include "cpu/base/isa.hpp"
#include "support/guarded_buffer.hpp"

namespace pool::test {
namespace {

int64_t element_capacity(const pool_tensor_t& tensor) {
  int64_t bytes = 0;
  EXPECT_EQ(pool_tensor_bytes(&tensor, &bytes), POOL_SUCCESS) << pool_last_error();
  return bytes / int64_t{sizeof(float)};
}

template <class T>
class Memory {
 public:
  explicit Memory(const pool_tensor_t& tensor)
      : offsets_(offsets_of(tensor)),
        buffer_(element_capacity(tensor) * sizeof(T), Placement::at_end) {}

  T* data() const { return reinterpret_cast<T*>(buffer_.data()); }

  void write(const std::vector<T>& values) const {
    ASSERT_EQ(values.size(), offsets_.size());
    std::memset(data(), 0, buffer_.size());
    for (size_t item = 0; item < values.size(); ++item) data()[offsets_[item]] = values[item];
    buffer_.make_read_only();
  }

  std::vector<T> read() const {
    EXPECT_TRUE(buffer_.surroundings_are_intact());
    std::vector<T> values(offsets_.size());
    for (size_t item = 0; item < values.size(); ++item) values[item] = data()[offsets_[item]];
    return values;
  }

 private:
  std::vector<int64_t> offsets_;
  GuardedBuffer buffer_;
};

int64_t custom_offset(const pool_tensor_t& tensor, int64_t number) {
  Shape position(tensor.rank);
  for (int axis = static_cast<int>(tensor.rank) - 1; axis >= 0; number /= tensor.shape[axis--]) {
    position[axis] = number % tensor.shape[axis];
  }
  int64_t offset = 0;
  for (int64_t block = tensor.block_count - 1, step = 1; block >= 0;
       step *= tensor.block_sizes[block--]) {
    offset += position[tensor.block_axes[block]] % tensor.block_sizes[block] * step;
    position[tensor.block_axes[block]] /= tensor.block_sizes[block];
  }
  for (uint32_t axis = 0; axis < tensor.rank; ++axis)
    offset += position[axis] * tensor.strides[axis];
  return offset;
}

}  // namespace

pool_tensor_t tensor_of(const Shape& shape, uint32_t layout, uint32_t data_type) {
  pool_tensor_t tensor{};
  tensor.struct_size = sizeof tensor;
  tensor.data_type = data_type;
  tensor.layout = layout;
  tensor.rank = shape.size();
  std::ranges::copy(shape, tensor.shape);
  return tensor;
}

pool_desc_t desc_of(uint32_t reduction, const WindowSizes& window) {
  pool_desc_t desc{};
  desc.struct_size = sizeof desc;
  desc.reduction = reduction;
  desc.rounding = window.rounding;
  desc.convention = window.convention;
  for (int axis = 0; axis < 3; ++axis) {
    desc.kernel_size[axis] = window.kernel;
    desc.stride[axis] = window.stride;
    desc.dilation[axis] = window.dilation;
    desc.padding_before[axis] = desc.padding_after[axis] = window.padding;
  }
  return desc;
}

std::vector<int64_t> offsets_of(const pool_tensor_t& tensor) {
  const int64_t channels = tensor.shape[1];
  const int64_t lanes = Shape{1, channels, 8, 16, 1}[tensor.layout];
  int64_t pixels = 1;
  for (uint32_t axis = 2; axis < tensor.rank; ++axis) pixels *= tensor.shape[axis];
  std::vector<int64_t> offsets(tensor.shape[0] * channels * pixels);
  for (int64_t number = 0; number < std::ssize(offsets); ++number) {
    const int64_t channel = number / pixels % channels;
    const int64_t image =
        number / pixels / channels * ((channels + lanes - 1) / lanes) + channel / lanes;
    offsets[number] = tensor.layout == POOL_LAYOUT_CUSTOM
                          ? custom_offset(tensor, number)
                          : (image * pixels + number % pixels) * lanes + channel % lanes;
  }
  return offsets;
}

Result compute(const pool_desc_t& desc, const pool_tensor_t& input, const pool_tensor_t& output,
               const Values& values, const std::vector<int64_t>& indices) {
  const bool is_forward = desc.operation == POOL_FORWARD;
  const bool has_indices = desc.indices != POOL_INDICES_NONE;
  const Memory<float> source(input);
  const Memory<float> result(output);
  const Memory<int64_t> winners(is_forward ? output : input);
  source.write(values);
  if (has_indices && !is_forward) winners.write(indices);
  EXPECT_EQ(pool_compute(&desc, &input, source.data(), &output, result.data(),
                         has_indices ? winners.data() : nullptr),
            POOL_SUCCESS)
      << pool_last_error();
  return {Shape(output.shape, output.shape + output.rank), result.read(),
          has_indices ? winners.read() : Shape{}};
}

Result compute(const pool_desc_t& desc, const pool_tensor_t& input, const Values& values) {
  pool_tensor_t output = tensor_of({0, 0, 0});
  EXPECT_EQ(pool_infer_output(&desc, &input, &output), POOL_SUCCESS) << pool_last_error();
  return compute(desc, input, output, values);
}

void for_each_isa(const std::function<void()>& body) {
  const Isa before = effective_isa();
  for (const Isa isa : {Isa::scalar, Isa::neon, Isa::sse42, Isa::avx2, Isa::avx512}) {
    if (!is_available(isa)) continue;
    SCOPED_TRACE(isa_name(isa));
    set_isa_cap(isa);
    body();
  }
  set_isa_cap(before);
}

testing::AssertionResult refuses(pool_status_t status, const char* cause, pool_status_t expected) {
  for (const char* word : {"source", "destination", "workspace", "post-op"}) {
    if (std::strstr(pool_last_error(), word) != nullptr)
      return testing::AssertionFailure() << "not in the caller's words: " << pool_last_error();
  }
  if (status == expected && std::strstr(pool_last_error(), cause) != nullptr)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "expected a refusal that names \"" << cause
                                     << "\", got status " << status << ": " << pool_last_error();
}

}  // namespace pool::test
