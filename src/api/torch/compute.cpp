#include "api/torch/compute.hpp"

#include <algorithm>

#include "api/torch/plans.hpp"
#include "api/torch/speed.hpp"
#include "api/torch/translate.hpp"

namespace pool::torch {
namespace {

// 0 unless PyTorch's own kernel takes the type too.
uint32_t data_type_of(const Tensor& tensor, const Habits& habits) {
  const auto number = static_cast<uint32_t>(std::ranges::find(runtime.float_types, tensor.type()) -
                                            runtime.float_types);
  return (habits.types >> number & 1) != 0 ? POOL_F32 + number : 0;
}

// The shapes of one call, which always have a batch axis for the library.
class Job {
 public:
  Job(const Call& call, size_t rank, uint32_t data_type, bool is_channels_last)
      : call_(call), missing_axes_(rank + 2 - call.input.sizes().size()) {
    given_.struct_size = sizeof given_;
    given_.data_type = data_type;
    given_.layout = is_channels_last ? POOL_LAYOUT_CHANNELS_LAST : POOL_LAYOUT_PLAIN;
    given_.rank = static_cast<uint32_t>(rank + 2);
    given_.shape[0] = 1;
    std::ranges::copy(call.input.sizes(), given_.shape + missing_axes_);
  }

  std::optional<Results> run(const pool_desc_t& desc) const {
    pool_tensor_t other = given_;
    if (desc.operation == POOL_UNPOOL) {
      std::copy_n(desc.output_size, given_.rank - 2, other.shape + 2);
      if (is_left_for_speed(desc, other, given_)) return std::nullopt;
      return read_and_write(desc, call_.input, given_, other);
    }
    pool_desc_t forward = desc;
    forward.operation = POOL_FORWARD;
    if (pool_infer_output(&forward, &given_, &other) != POOL_SUCCESS ||
        *std::ranges::min_element(sizes_of(other)) == 0 || is_left_for_speed(desc, given_, other)) {
      return std::nullopt;
    }
    return desc.operation == POOL_FORWARD ? read_and_write(desc, call_.input, given_, other)
                                          : read_and_write(desc, call_.gradient, other, given_);
  }

 private:
  bool is_channels_last() const { return given_.layout == POOL_LAYOUT_CHANNELS_LAST; }

  Sizes sizes_of(const pool_tensor_t& tensor) const {
    return Sizes(tensor.shape, tensor.rank).subspan(missing_axes_);
  }

  // Describes a view whose rows or channels are contiguous, which the library reads in place.
  bool describe_view(const Tensor& tensor, pool_tensor_t& view) const {
    pool_tensor_t strided = view;
    strided.layout = POOL_LAYOUT_CUSTOM;
    std::ranges::copy(tensor.strides(), strided.strides + missing_axes_);
    const auto is_contiguous = [&](size_t axis) {
      return strided.shape[axis] > 1 && strided.strides[axis] == 1;
    };
    if (!is_contiguous(1) && !is_contiguous(view.rank - 1)) return false;
    view = strided;
    return true;
  }

  // The elements in the job's layout, or null if there is no memory for `copy`.
  void* dense_data(const Tensor& tensor, Tensor& copy) const {
    if (tensor.is_dense(is_channels_last())) return tensor.data();
    copy = Tensor::allocate(tensor.sizes(), tensor.type(), is_channels_last());
    return copy && runtime.copy(copy.get(), tensor.get(), 0) == 0 ? copy.data() : nullptr;
  }

  std::optional<Results> read_and_write(const pool_desc_t& desc, const Tensor& tensor,
                                        pool_tensor_t read, const pool_tensor_t& written) const {
    const Sizes sizes = sizes_of(read);
    if (!std::ranges::equal(tensor.sizes(), sizes) ||
        (call_.indices && !std::ranges::equal(call_.indices.sizes(), sizes))) {
      return std::nullopt;
    }
    const bool is_view =
        !call_.indices && !tensor.is_dense(is_channels_last()) && describe_view(tensor, read);
    const pool_plan_t* const plan = find_plan(desc, read, written);
    if (plan == nullptr) return std::nullopt;

    Tensor copies[2];
    const void* const data = is_view ? tensor.data() : dense_data(tensor, copies[0]);
    void* indices = call_.indices ? dense_data(call_.indices, copies[1]) : nullptr;
    Results results = {Tensor::allocate(sizes_of(written), tensor.type(), is_channels_last()), {}};
    if (desc.indices != POOL_INDICES_NONE && !call_.indices) {
      results.indices = Tensor::allocate(sizes_of(written), runtime.index_type, is_channels_last());
      if (results.indices) indices = results.indices.data();
    }
    // The library refuses what is missing for lack of memory, and indices that cannot be unpooled.
    if (!results.values || !run_plan(plan, data, results.values.data(), indices))
      return std::nullopt;
    return results;
  }

  const Call& call_;
  const size_t missing_axes_;
  pool_tensor_t given_ = {};  // the call's `input`, as if it were dense
};

}  // namespace

std::optional<Results> compute(const Kind& kind, size_t rank, const Habits& habits,
                               const Call& call) {
  if (!call.input.is_plain()) return std::nullopt;
  const Sizes sizes = call.input.sizes();
  const bool is_batched = sizes.size() == rank + 2;
  const auto fits = [&](const Tensor& tensor, int32_t type) {
    return !tensor ||
           (tensor.is_plain() && tensor.type() == type && tensor.sizes().size() == sizes.size());
  };
  const uint32_t data_type = data_type_of(call.input, habits);
  if (data_type == 0 || (!is_batched && sizes.size() != rank + 1) ||
      *std::ranges::min_element(sizes) == 0 || !fits(call.gradient, call.input.type()) ||
      !fits(call.indices, runtime.index_type)) {
    return std::nullopt;
  }
  // Some operators refuse one volume that looks like a batch of channels-last images.
  const bool looks_channels_last = call.input.looks_channels_last();
  const std::optional<pool_desc_t> desc = describe(kind, call, sizes.last(rank));
  if (!desc || (looks_channels_last && !is_batched)) return std::nullopt;
  return Job(call, rank, data_type, looks_channels_last && habits.keeps_channels_last).run(*desc);
}

}  // namespace pool::torch
