// Any call of pool.h or armnn.h either fails and writes nothing, or gives what the scalar
// reference gives. Buffers have their exact sizes, so the sanitizers see any stray access.
#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

#include "common/element.hpp"
#include "cpu/base/isa.hpp"
#include "pool/armnn.h"
#include "pool/pool.h"
#include "support/random.hpp"

namespace pool::test {
namespace {

constexpr int64_t max_elements = 3000;  // larger problems are planned, but not executed
constexpr uint8_t untouched = 0x42;

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "%s (last error: %s)\n", what, pool_last_error());
  std::abort();
}

class Choices {
 public:
  Choices(const uint8_t* data, size_t size) : provider_(data, size) {}

  // Mostly within the range; now and then anything at all, or near a power of two.
  int64_t number(int64_t low, int64_t high) {
    const auto byte = provider_.ConsumeIntegral<uint8_t>();
    if (byte == 255) return provider_.ConsumeIntegral<int64_t>();
    if (byte < 253) return low + byte % (high - low + 1);
    const int64_t power = int64_t{1} << provider_.ConsumeIntegralInRange(0, 62);
    return power + provider_.ConsumeIntegralInRange(-2, 1);
  }
  uint32_t field(int64_t low, int64_t high) { return static_cast<uint32_t>(number(low, high)); }
  bool one_in(int chances) { return provider_.ConsumeIntegralInRange(1, chances) == chances; }
  float scale() { return provider_.PickValueInArray({1.F, 0.5F, 0.1F, 3.F, 0.F, -1.F, NAN}); }
  double power() {
    return provider_.PickValueInArray<double>({2, 1, 3, 1.5, 100, 0, INFINITY, -INFINITY});
  }

 private:
  FuzzedDataProvider provider_;
};

// Its elements are misaligned, and end where its allocation does.
class Buffer {
 public:
  explicit Buffer(int64_t bytes) : bytes_(1 + bytes, untouched) {}
  uint8_t* data() { return bytes_.data() + 1; }
  const uint8_t* data() const { return bytes_.data() + 1; }
  bool operator==(const Buffer&) const = default;

 private:
  std::vector<uint8_t> bytes_;
};

// Small integers, whose sums are exact in any order, and NaN and infinities among floats.
Buffer random_data(Random& random, DataType type, int64_t bytes, bool is_boolean = false) {
  Buffer data(bytes);
  const bool has_specials = traits(type).is_float && random.one_in(3);
  for (int64_t item = 0; item < bytes / traits(type).bytes; ++item) {
    const bool is_special = has_specials && random.one_in(6);
    const int64_t number = is_boolean ? random.pick({0, 0, 1, 255}) : random.between(-9, 9);
    store_element(type, data.data(), item,
                  is_special ? random.pick({NAN, INFINITY, -INFINITY}) : number);
  }
  return data;
}

// `run` writes the result where it is told and returns its status.
template <class Run>
void compare_with_reference(DataType type, int64_t bytes, bool is_exact, const Run& run) {
  const Buffer blank(bytes);
  Buffer expected = blank;
  set_isa_cap(Isa::scalar);
  const pool_status_t status = run(expected.data());
  require(status == POOL_SUCCESS || status == POOL_INVALID_ARGUMENT || status == POOL_UNSUPPORTED,
          "an internal error");
  require(status == POOL_SUCCESS || expected == blank, "a refused call wrote");
  const double step = traits(type).bytes == 1 ? 0x1p-2 : traits(type).bytes == 2 ? 0x1p-7 : 1e-4;
  for (const Isa isa : {Isa::neon, Isa::sse42, Isa::avx2, Isa::avx512}) {
    if (!is_available(isa)) continue;
    set_isa_cap(isa);
    Buffer actual = blank;
    require(run(actual.data()) == status, "the status depends on the instruction set");
    for (int64_t item = 0; item < bytes / traits(type).bytes; ++item) {
      const double a = load_element(type, actual.data(), item);
      const double b = load_element(type, expected.data(), item);
      const double tolerance =
          traits(type).is_float ? step * std::abs(b) + 1e-3 : 1 + 1e-4 * std::abs(b);
      require(a == b || (std::isnan(a) && std::isnan(b)) ||
                  (!is_exact && std::isfinite(b) && std::abs(a - b) <= tolerance),
              "a result differs from the reference's");
    }
  }
}

pool_desc_t choose_desc(Choices& choices) {
  pool_desc_t desc{};
  desc.struct_size = sizeof desc;
  desc.operation = choices.field(0, POOL_UNPOOL);
  desc.reduction = choices.field(0, POOL_LP);
  desc.convention = choices.field(0, POOL_CONVENTION_TENSORFLOW);
  desc.window = choices.one_in(3) ? choices.field(0, POOL_WINDOW_ADAPTIVE) : 0;
  desc.padding = choices.one_in(3) ? choices.field(0, POOL_PADDING_SAME_LOWER) : 0;
  desc.rounding = choices.field(0, POOL_ROUNDING_CEIL);
  desc.divisor = choices.field(0, POOL_DIVISOR_REAL_ELEMENTS);
  desc.nan_rule = choices.field(0, POOL_NAN_SKIP_IN_SUMS_TOO);
  desc.ties = choices.field(0, POOL_TIES_AWAY_FROM_ZERO);
  desc.indices = desc.reduction <= POOL_MIN || choices.one_in(16)
                     ? choices.field(0, POOL_INDICES_TENSOR_COLUMN_MAJOR)
                     : 0;
  desc.thread_count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    desc.kernel_size[axis] = choices.number(1, 5);
    desc.stride[axis] = choices.number(1, 4);
    desc.dilation[axis] = choices.number(0, 2);
    desc.padding_before[axis] = choices.number(0, 3);
    desc.padding_after[axis] = choices.number(0, 3);
    desc.output_size[axis] = choices.number(0, 9);
  }
  desc.divisor_override = choices.one_in(4) ? choices.number(-3, 9) : 0;
  desc.power = choices.power();
  desc.scales_to_whole_kernel = choices.number(0, 1);
  return desc;
}

void choose_values(Choices& choices, pool_tensor_t& tensor) {
  tensor.data_type = choices.field(POOL_F32, POOL_F8_E4M3);
  const bool is_quantized =
      choices.one_in(tensor.data_type >= POOL_S32 && tensor.data_type <= POOL_U64 ? 2 : 32);
  tensor.scale = is_quantized ? choices.scale() : 0;
  tensor.zero_point = is_quantized ? static_cast<int32_t>(choices.number(-5, 130)) : 0;
}

void choose_layout(Choices& choices, pool_tensor_t& tensor) {
  tensor.layout = choices.field(0, POOL_LAYOUT_CUSTOM);
  if (tensor.layout != POOL_LAYOUT_CUSTOM) return;
  for (int64_t& stride : tensor.strides) stride = choices.number(0, 200);
  tensor.block_count = choices.number(0, 2);
  for (int block = 0; block < 2; ++block) {
    tensor.block_axes[block] = choices.number(0, 2);
    tensor.block_sizes[block] = choices.number(1, 16);
  }
}

DataType type_of(const pool_tensor_t& tensor) {
  using enum DataType;
  constexpr std::array types = {f32, f64, f16, bf16, s32, s16,     s8,     u8,
                                u8,  u16, u32, s64,  u64, f8_e5m2, f8_e4m3};
  return types.at(tensor.data_type - POOL_F32);
}

Buffer random_data(Random& random, const pool_tensor_t& tensor, int64_t elements) {
  const DataType type = type_of(tensor);
  return random_data(random, type, elements * traits(type).bytes, tensor.data_type == POOL_BOOL);
}

// Elements of its buffer, or -1 if it is invalid or too large to run.
int64_t capacity(const pool_tensor_t& tensor) {
  int64_t bytes = 0;
  if (pool_tensor_bytes(&tensor, &bytes) != POOL_SUCCESS) return -1;
  double count = 1;
  for (uint32_t axis = 0; axis < tensor.rank; ++axis)
    count *= static_cast<double>(tensor.shape[axis]);
  const int64_t elements = bytes / traits(type_of(tensor)).bytes;
  return count > max_elements || elements > 8 * max_elements ? -1 : elements;
}

// By way of a plan, which may record its tiles, and can be given the input of a norm.
pool_status_t plan_and_run(const pool_desc_t& desc, const pool_tensor_t& input,
                           const pool_tensor_t& output, const pool_execution_t& execution) {
  pool_plan_t* plan = nullptr;
  pool_status_t status = pool_plan_create(&desc, &input, &output, &plan);
  if (status == POOL_SUCCESS) status = pool_plan_run(plan, &execution);
  pool_plan_destroy(plan);
  return status;
}

void execute(const pool_desc_t& desc, const pool_tensor_t& input, const pool_tensor_t& output,
             Random& random) {
  const int64_t input_size = capacity(input);
  const int64_t output_size = capacity(output);
  if (input_size < 0 || output_size < 0) return;
  const Buffer data = random_data(random, input, input_size);
  const Buffer forward_input = random_data(random, output, output_size);
  const bool uses_plan = random.one_in(2);
  const bool is_forward = desc.operation == POOL_FORWARD;
  std::vector<int64_t> given(is_forward ? output_size : input_size);
  const bool has_wild_indices = random.one_in(4);
  for (int64_t& index : given) {
    index = random.between(0, random.pick({0, 3, 30}));
    if (has_wild_indices && random.one_in(4)) index |= static_cast<int64_t>(random.bits() << 8);
  }
  std::vector<int64_t> expected;
  const bool is_exact =
      is_forward && desc.reduction <= POOL_MIN && input.scale == 0 && output.scale == 0;
  const DataType type = type_of(output);
  compare_with_reference(type, output_size * traits(type).bytes, is_exact, [&](void* result) {
    std::vector<int64_t> indices = given;
    pool_execution_t execution{};
    execution.struct_size = sizeof execution;
    execution.input_data = data.data();
    execution.output_data = result;
    execution.indices = desc.indices == POOL_INDICES_NONE ? nullptr : indices.data();
    execution.forward_input_data = forward_input.data();
    const pool_status_t status =
        uses_plan ? plan_and_run(desc, input, output, execution)
                  : pool_compute(&desc, &input, data.data(), &output, result, execution.indices);
    if (expected.empty()) expected = status == POOL_SUCCESS && is_forward ? indices : given;
    require(indices == expected, "the indices differ from the reference's, or were written");
    return status;
  });
}

void fuzz_native(Choices& choices, Random& random) {
  pool_desc_t desc = choose_desc(choices);
  pool_tensor_t large{};
  large.struct_size = sizeof large;
  large.rank = choices.field(3, 5);
  large.shape[0] = choices.number(1, 2);
  large.shape[1] = choices.number(1, 35);
  for (int axis = 2; axis < 5; ++axis)
    large.shape[axis] = choices.number(1, large.rank == 3 ? 90 : 12);
  choose_values(choices, large);
  choose_layout(choices, large);

  pool_tensor_t small = large;
  pool_infer_output(&desc, &large, &small);  // any operation, for its own sake
  pool_desc_t forward = desc;
  forward.operation = POOL_FORWARD;
  pool_infer_output(&forward, &large, &small);
  if (choices.one_in(4)) choose_values(choices, small);
  if (choices.one_in(4)) choose_layout(choices, small);
  if (choices.one_in(32)) small.shape[choices.field(0, 4) % 5] = choices.number(0, 9);

  const pool_tensor_t& input = desc.operation == POOL_FORWARD ? large : small;
  const pool_tensor_t& output = desc.operation == POOL_FORWARD ? small : large;
  pool_plan_t* plan = nullptr;
  const pool_status_t status = pool_plan_create(&desc, &input, &output, &plan);
  require((status == POOL_SUCCESS) == (plan != nullptr), "the plan and the status disagree");
  pool_plan_destroy(plan);
  execute(desc, input, output, random);
}

void fuzz_armnn(Choices& choices, Random& random) {
  using enum DataType;
  constexpr std::array<std::pair<uint32_t, DataType>, 6> types = {{{POOL_ARMNN_FLOAT32, f32},
                                                                   {POOL_ARMNN_FLOAT16, f16},
                                                                   {POOL_ARMNN_BFLOAT16, bf16},
                                                                   {POOL_ARMNN_QASYMM_U8, u8},
                                                                   {POOL_ARMNN_QASYMM_S8, s8},
                                                                   {POOL_ARMNN_QSYMM_S16, s16}}};
  const auto& [number, type] = types[choices.field(0, 5) % 6];
  const auto pad = [&] { return choices.field(0, 3); };
  const auto size = [&] { return choices.field(1, 7); };
  const auto stride = [&, least = choices.one_in(8) ? 0 : 1] {
    return choices.field(least, 3 * least);
  };
  const pool_armnn_pooling3d_descriptor_t descriptor = {choices.field(0, 2),
                                                        pad(),
                                                        pad(),
                                                        pad(),
                                                        pad(),
                                                        pad(),
                                                        pad(),
                                                        size(),
                                                        size(),
                                                        size(),
                                                        stride(),
                                                        stride(),
                                                        stride(),
                                                        choices.field(0, 1),
                                                        choices.field(0, 1),
                                                        choices.field(3, 4)};
  const pool_armnn_tensor_info_t input = {choices.field(5, 5),
                                          {size(), size(), size(), size(), size()},
                                          number,
                                          choices.scale(),
                                          static_cast<int32_t>(choices.number(0, 130))};
  pool_armnn_tensor_info_t output{};
  if (pool_armnn_pooling3d_infer_output(&input, &output, &descriptor) != POOL_SUCCESS) return;
  output.scale = choices.scale();

  const auto count = [](const pool_armnn_tensor_info_t& info) {
    return std::accumulate(info.shape, info.shape + 5, 1.0, std::multiplies());
  };
  if (std::max(count(input), count(output)) > max_elements) return;
  const int bytes = traits(type).bytes;
  const Buffer data = random_data(random, type, static_cast<int64_t>(count(input)) * bytes);
  compare_with_reference(
      type, static_cast<int64_t>(count(output)) * bytes, false, [&](void* result) {
        return pool_armnn_pooling3d(data.data(), result, &input, &output, &descriptor);
      });
}

}  // namespace
}  // namespace pool::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pool::test::Choices choices(data, size);
  pool::test::Random random(choices.number(0, 252));
  pool::set_isa_cap(pool::Isa::avx512);
  (choices.one_in(5) ? pool::test::fuzz_armnn : pool::test::fuzz_native)(choices, random);
  return 0;
}
