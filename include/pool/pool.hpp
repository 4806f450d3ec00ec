// pool.h for C++20: an owning plan, spans, enums and exceptions. Names and fields mean what they
// do there. It is all inline, so it adds nothing to the library's ABI.
#pragma once

#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#error "pool.hpp needs C++20: compile with -std=c++20, or include <pool/pool.h> instead"
#else

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "pool.h"

namespace libpool {

enum class Status : pool_status_t {
  invalid_argument = POOL_INVALID_ARGUMENT,
  unsupported = POOL_UNSUPPORTED,
  out_of_memory = POOL_OUT_OF_MEMORY,
  internal_error = POOL_INTERNAL_ERROR,
};

// What every refusal throws. Nothing has been written.
class Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  Status status() const noexcept { return status_; }

 private:
  Status status_;
};

enum class DataType : uint32_t {
  f32 = POOL_F32,
  f64 = POOL_F64,
  f16 = POOL_F16,
  bf16 = POOL_BF16,
  s32 = POOL_S32,
  s16 = POOL_S16,
  s8 = POOL_S8,
  u8 = POOL_U8,
  boolean = POOL_BOOL,
  u16 = POOL_U16,
  u32 = POOL_U32,
  s64 = POOL_S64,
  u64 = POOL_U64,
  f8_e5m2 = POOL_F8_E5M2,
  f8_e4m3 = POOL_F8_E4M3,
};
enum class Layout : uint32_t {
  plain = POOL_LAYOUT_PLAIN,
  channels_last = POOL_LAYOUT_CHANNELS_LAST,
  blocked_8 = POOL_LAYOUT_BLOCKED_8,
  blocked_16 = POOL_LAYOUT_BLOCKED_16,
  custom = POOL_LAYOUT_CUSTOM,
};
enum class Operation : uint32_t {
  forward = POOL_FORWARD,
  backward = POOL_BACKWARD,
  unpool = POOL_UNPOOL,
};
enum class Reduction : uint32_t {
  max = POOL_MAX,
  min = POOL_MIN,
  sum = POOL_SUM,
  mean = POOL_MEAN,
  root_mean_square = POOL_ROOT_MEAN_SQUARE,
  lp = POOL_LP,
};
enum class Convention : uint32_t {
  pytorch = POOL_CONVENTION_PYTORCH,
  onnx = POOL_CONVENTION_ONNX,
  onednn = POOL_CONVENTION_ONEDNN,
  armnn = POOL_CONVENTION_ARMNN,
  tensorflow = POOL_CONVENTION_TENSORFLOW,
};
enum class Window : uint32_t {
  fixed = POOL_WINDOW_FIXED,
  global = POOL_WINDOW_GLOBAL,
  adaptive = POOL_WINDOW_ADAPTIVE,
};
enum class Padding : uint32_t {
  as_given = POOL_PADDING_EXPLICIT,
  same_upper = POOL_PADDING_SAME_UPPER,
  same_lower = POOL_PADDING_SAME_LOWER,
};
enum class Rounding : uint32_t { floor = POOL_ROUNDING_FLOOR, ceil = POOL_ROUNDING_CEIL };
enum class Divisor : uint32_t {
  by_convention = POOL_DIVISOR_BY_CONVENTION,
  whole_kernel = POOL_DIVISOR_WHOLE_KERNEL,
  padded_window = POOL_DIVISOR_PADDED_WINDOW,
  real_elements = POOL_DIVISOR_REAL_ELEMENTS,
};
enum class NanRule : uint32_t {
  by_convention = POOL_NAN_BY_CONVENTION,
  propagate = POOL_NAN_PROPAGATE,
  skip = POOL_NAN_SKIP,
  skip_in_sums_too = POOL_NAN_SKIP_IN_SUMS_TOO,
};
enum class Ties : uint32_t {
  by_convention = POOL_TIES_BY_CONVENTION,
  to_even = POOL_TIES_TO_EVEN,
  away_from_zero = POOL_TIES_AWAY_FROM_ZERO,
};
enum class Indices : uint32_t {
  none = POOL_INDICES_NONE,
  by_convention = POOL_INDICES_BY_CONVENTION,
  plane = POOL_INDICES_PLANE,
  tensor = POOL_INDICES_TENSOR,
  tensor_column_major = POOL_INDICES_TENSOR_COLUMN_MAJOR,
};

struct Desc {
  Operation operation = Operation::forward;
  Reduction reduction = Reduction::max;
  Convention convention = Convention::pytorch;
  Window window = Window::fixed;
  Padding padding = Padding::as_given;
  Rounding rounding = Rounding::floor;
  Divisor divisor = Divisor::by_convention;
  NanRule nan_rule = NanRule::by_convention;
  Ties ties = Ties::by_convention;
  Indices indices = Indices::none;
  int32_t thread_count = 0;
  std::array<int64_t, 3> kernel_size = {};
  std::array<int64_t, 3> stride = {};
  std::array<int64_t, 3> dilation = {};
  std::array<int64_t, 3> padding_before = {};
  std::array<int64_t, 3> padding_after = {};
  std::array<int64_t, 3> output_size = {};
  int64_t divisor_override = 0;
  double power = 0;
  bool scales_to_whole_kernel = false;
};

struct Block {
  int64_t size;
  int64_t axis;
};

struct Tensor {
  DataType data_type = DataType::f32;
  Layout layout = Layout::plain;
  std::vector<int64_t> shape = {};
  float scale = 1;
  int32_t zero_point = 0;
  std::vector<int64_t> strides = {};  // one for each axis, with Layout::custom alone
  std::vector<Block> blocks = {};     // with Layout::custom alone

  // What a buffer needs, padding and gaps included.
  size_t buffer_bytes() const;
  size_t buffer_elements() const;
};

namespace detail {

inline void check(pool_status_t status) {
  if (status != POOL_SUCCESS) throw Error(static_cast<Status>(status), pool_last_error());
}

inline void require(bool condition, const char* name, const char* complaint) {
  if (!condition) throw Error(Status::invalid_argument, std::string(name) + " " + complaint);
}

inline pool_desc_t to_c(const Desc& desc) {
  pool_desc_t result = {};
  result.struct_size = sizeof result;
  result.operation = static_cast<uint32_t>(desc.operation);
  result.reduction = static_cast<uint32_t>(desc.reduction);
  result.convention = static_cast<uint32_t>(desc.convention);
  result.window = static_cast<uint32_t>(desc.window);
  result.padding = static_cast<uint32_t>(desc.padding);
  result.rounding = static_cast<uint32_t>(desc.rounding);
  result.divisor = static_cast<uint32_t>(desc.divisor);
  result.nan_rule = static_cast<uint32_t>(desc.nan_rule);
  result.ties = static_cast<uint32_t>(desc.ties);
  result.indices = static_cast<uint32_t>(desc.indices);
  result.thread_count = desc.thread_count;
  std::ranges::copy(desc.kernel_size, result.kernel_size);
  std::ranges::copy(desc.stride, result.stride);
  std::ranges::copy(desc.dilation, result.dilation);
  std::ranges::copy(desc.padding_before, result.padding_before);
  std::ranges::copy(desc.padding_after, result.padding_after);
  std::ranges::copy(desc.output_size, result.output_size);
  result.divisor_override = desc.divisor_override;
  result.power = desc.power;
  result.scales_to_whole_kernel = desc.scales_to_whole_kernel ? 1 : 0;
  return result;
}

inline pool_tensor_t to_c(const Tensor& tensor, const char* name) {
  pool_tensor_t result = {};
  require(tensor.shape.size() <= std::size(result.shape), name, "must have rank 3, 4 or 5");
  require(tensor.blocks.size() <= std::size(result.block_sizes), name, "has more than 12 blocks");
  if (tensor.layout == Layout::custom) {
    require(tensor.strides.size() == tensor.shape.size(), name, "needs one stride for each axis");
  } else {
    require(tensor.strides.empty() && tensor.blocks.empty(), name,
            "has strides or blocks, so it needs Layout::custom");
  }
  result.struct_size = sizeof result;
  result.data_type = static_cast<uint32_t>(tensor.data_type);
  result.layout = static_cast<uint32_t>(tensor.layout);
  result.rank = static_cast<uint32_t>(tensor.shape.size());
  std::ranges::copy(tensor.shape, result.shape);
  result.scale = tensor.scale;
  result.zero_point = tensor.zero_point;
  std::ranges::copy(tensor.strides, result.strides);
  result.block_count = std::ssize(tensor.blocks);
  std::ranges::transform(tensor.blocks, result.block_sizes, &Block::size);
  std::ranges::transform(tensor.blocks, result.block_axes, &Block::axis);
  return result;
}

// C++ has no types for the short floats, and no contiguous std::vector<bool>.
template <class T>
bool holds(DataType type) {
  using enum DataType;
  constexpr size_t size = sizeof(T);
  const bool is_short_float =
      size == 2 ? type == f16 || type == bf16 : size == 1 && (type == f8_e5m2 || type == f8_e4m3);
  if constexpr (std::is_same_v<T, std::byte>) {
    return true;
  } else if constexpr (std::is_same_v<T, bool>) {
    return type == boolean;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return type == (size == 4 ? f32 : f64);
  } else if constexpr (!std::is_integral_v<T> || size > 8) {
    return is_short_float;
  } else if constexpr (std::is_signed_v<T>) {
    return type == (size == 1 ? s8 : size == 2 ? s16 : size == 4 ? s32 : s64);
  } else {
    return type == (size == 1   ? u8
                    : size == 2 ? u16
                    : size == 4 ? u32
                                : u64) ||
           is_short_float || (size == 1 && type == boolean);
  }
}

}  // namespace detail

inline size_t Tensor::buffer_bytes() const {
  const pool_tensor_t tensor = detail::to_c(*this, "tensor");
  int64_t bytes = 0;
  detail::check(pool_tensor_bytes(&tensor, &bytes));
  return static_cast<size_t>(bytes);
}

inline size_t Tensor::buffer_elements() const {
  const size_t bytes = buffer_bytes();
  return bytes / Tensor{.data_type = data_type, .shape = {1, 1, 1}}.buffer_bytes();
}

inline Tensor infer_output(const Desc& desc, const Tensor& input) {
  const pool_desc_t how = detail::to_c(desc);
  const pool_tensor_t from = detail::to_c(input, "input");
  pool_tensor_t to = from;
  detail::check(pool_infer_output(&how, &from, &to));
  Tensor output = input;
  std::copy_n(to.shape, output.shape.size(), output.shape.begin());
  std::copy_n(to.strides, output.strides.size(), output.strides.begin());
  return output;
}

// A view of a std::span, a std::vector, an array or the like, which remembers its element type.
// That must be the tensor's, or std::byte. For f16, bf16 and f8, an unsigned integer or a class of
// the same size serves; for booleans, uint8_t does too.
class Span {
 public:
  Span() = default;

  template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> && std::ranges::sized_range<Range> &&
      std::is_trivially_copyable_v<std::ranges::range_value_t<Range> >
      Span(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): a Span is not a range
      : data_(std::ranges::data(range)),
        bytes_(std::ranges::size(range) * sizeof(std::ranges::range_value_t<Range>)),
        holds_(detail::holds<std::ranges::range_value_t<Range> >),
        is_writable_(!std::is_const_v<std::remove_pointer_t<decltype(std::ranges::data(range))> >) {
  }

 private:
  friend class Plan;

  const void* data_ = nullptr;
  size_t bytes_ = 0;
  bool (*holds_)(DataType) = nullptr;
  bool is_writable_ = false;
};

// Each may be longer than its tensor needs.
struct Buffers {
  Span input = {};
  Span output = {};
  Span indices = {};        // of int64_t
  Span forward_input = {};  // for the gradient of Lp and of root mean square
};

// Move-only. Threads may share one.
class Plan {
 public:
  Plan(const Desc& desc, const Tensor& input, const Tensor& output) {
    const pool_desc_t how = detail::to_c(desc);
    const pool_tensor_t from = detail::to_c(input, "input");
    const pool_tensor_t to = detail::to_c(output, "output");
    pool_plan_t* plan = nullptr;
    detail::check(pool_plan_create(&how, &from, &to, &plan));
    plan_.reset(plan);

    const bool is_forward = desc.operation == Operation::forward;
    input_ = {input.data_type, input.buffer_bytes(), false};
    output_ = {output.data_type, output.buffer_bytes(), true};
    if (desc.indices != Indices::none) {
      indices_ = {DataType::s64, (is_forward ? output : input).buffer_elements() * sizeof(int64_t),
                  is_forward};
    }
    if (desc.operation == Operation::backward &&
        (desc.reduction == Reduction::lp || desc.reduction == Reduction::root_mean_square)) {
      forward_input_ = {output.data_type, output_.bytes, false};
    }
  }

  // On libpool's threads. A `thread_count` of 0 keeps the plan's or the process's.
  void run(const Buffers& buffers, int32_t thread_count = 0) const {
    const pool_execution_t execution = execution_of(buffers, thread_count);
    detail::check(pool_plan_run(get(), &execution));
  }

  // On your threads: `run_tasks(count, task)` should call `task(n)` for each n below `count`, and
  // must not return or throw while one is running or still to come. If it throws, the calling
  // thread finishes the work, and then rethrows.
  template <class RunTasks>
  void run_on(RunTasks&& run_tasks, const Buffers& buffers, int32_t thread_count = 0) const {
    std::exception_ptr failure;
    auto run_job = [&](int64_t count, pool_task_t task, void* context) {
      try {
        if (!failure) run_tasks(count, [task, context](int64_t number) { task(context, number); });
      } catch (...) {
        failure = std::current_exception();
      }
    };
    pool_execution_t execution = execution_of(buffers, thread_count);
    execution.pool = &run_job;
    execution.run_tasks = [](void* pool, int64_t count, pool_task_t task, void* context) {
      (*static_cast<decltype(run_job)*>(pool))(count, task, context);
    };
    detail::check(pool_plan_run(get(), &execution));
    if (failure) std::rethrow_exception(failure);
  }

  int64_t part_count() const {
    int64_t count = 0;
    detail::check(pool_plan_part_count(get(), &count));
    return count;
  }

  void run_part(const Buffers& buffers, int64_t part) const {
    const pool_execution_t execution = execution_of(buffers, 0);
    detail::check(pool_plan_run_part(get(), &execution, part));
  }

  std::string_view kernel_name() const {
    const char* name = nullptr;
    detail::check(pool_plan_kernel_name(get(), &name));
    return name;
  }

  // For the calls of pool.h. It is null after a move.
  const pool_plan_t* get() const noexcept { return plan_.get(); }

 private:
  struct Destroy {
    void operator()(pool_plan_t* plan) const noexcept { pool_plan_destroy(plan); }
  };

  struct Need {
    DataType type = DataType::f32;
    size_t bytes = 0;
    bool is_written = false;
  };

  static void* checked(const Span& span, const Need& need, const char* name) {
    if (span.bytes_ == 0 && need.bytes == 0) return nullptr;
    if (need.bytes != 0) {
      detail::require(span.bytes_ != 0, name, "is missing");
      detail::require(span.holds_(need.type), name, "has the wrong element type");
      detail::require(span.is_writable_ || !need.is_written, name, "is read-only");
    }
    if (span.bytes_ < need.bytes) {
      throw Error(Status::invalid_argument, std::string(name) + " has " +
                                                std::to_string(span.bytes_) + " bytes, but needs " +
                                                std::to_string(need.bytes));
    }
    return const_cast<void*>(span.data_);
  }

  pool_execution_t execution_of(const Buffers& buffers, int32_t thread_count) const {
    pool_execution_t execution = {};
    execution.struct_size = sizeof execution;
    execution.thread_count = thread_count;
    execution.input_data = checked(buffers.input, input_, "input");
    execution.output_data = checked(buffers.output, output_, "output");
    execution.indices = static_cast<int64_t*>(checked(buffers.indices, indices_, "indices"));
    execution.forward_input_data = checked(buffers.forward_input, forward_input_, "forward_input");
    return execution;
  }

  std::unique_ptr<pool_plan_t, Destroy> plan_;
  Need input_, output_, indices_, forward_input_;
};

inline void set_thread_count(int32_t count) { detail::check(pool_set_thread_count(count)); }
inline int32_t get_thread_count() noexcept { return pool_get_thread_count(); }
inline std::string_view version() noexcept { return pool_version(); }

}  // namespace libpool

#endif
