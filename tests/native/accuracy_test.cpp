// Float means are correctly rounded where their sums are exact, and long sums do not drift.
#include <cmath>
#include <cstring>

#include "common/element.hpp"
#include "cpu/base/isa.hpp"
#include "native/support.hpp"
#include "support/random.hpp"

namespace pool::test {
namespace {

struct FloatType {
  uint32_t code;
  DataType type;
  int64_t largest;  // of the integers that it is filled with, so that they and their sums are exact
};
constexpr std::array<FloatType, 4> float_types = {{{POOL_F32, DataType::f32, 1000},
                                                   {POOL_F64, DataType::f64, 1'000'000},
                                                   {POOL_BF16, DataType::bf16, 256},
                                                   {POOL_F16, DataType::f16, 1000}}};

// Its values are numbered in row-major order, whatever the layout.
class Array {
 public:
  Array(const pool_tensor_t& tensor, DataType type)
      : tensor(tensor), type_(type), offsets_(offsets_of(tensor)) {
    int64_t size = 0;
    EXPECT_EQ(pool_tensor_bytes(&tensor, &size), POOL_SUCCESS);
    bytes.resize(size);
  }

  int64_t size() const { return std::ssize(offsets_); }
  double at(int64_t number) const { return load_element(type_, bytes.data(), offsets_[number]); }
  void set(int64_t number, double value) {
    store_element(type_, bytes.data(), offsets_[number], value);
  }

  // Ones, or integers of one sign or of both.
  void fill(Random& random, int64_t largest) {
    const int64_t highest = random.pick<int64_t>({1, 9, largest, largest});
    const int64_t lowest = random.pick<int64_t>({1, -highest});
    for (int64_t number = 0; number < size(); ++number)
      set(number, random.between(lowest, highest));
  }

  pool_tensor_t tensor;
  std::vector<std::byte> bytes;

 private:
  DataType type_;
  std::vector<int64_t> offsets_;
};

pool_tensor_t pooled_tensor(const pool_desc_t& desc, const pool_tensor_t& input) {
  pool_tensor_t output = input;
  EXPECT_EQ(pool_infer_output(&desc, &input, &output), POOL_SUCCESS) << pool_last_error();
  return output;
}

// A mean over two axes, of which the first has size 1 at times.
struct Mean {
  Mean(Random& random, const FloatType& type) : desc(desc_of(POOL_MEAN, {})) {
    desc.window = random.pick<uint32_t>(
        {POOL_WINDOW_FIXED, POOL_WINDOW_FIXED, POOL_WINDOW_FIXED, POOL_WINDOW_GLOBAL});
    desc.divisor = random.pick<uint32_t>({POOL_DIVISOR_WHOLE_KERNEL, POOL_DIVISOR_REAL_ELEMENTS});
    if (random.one_in(8)) desc.divisor_override = random.between(1, 999);
    Shape shape = {1, random.pick({1, 3, 8, 17}), 1, 1};
    const bool is_line = random.one_in(3);
    const int64_t usual = random.pick({0, 0, 2, 3, 3});
    for (int axis = is_line ? 1 : 0; axis < 2; ++axis) {
      const int64_t kernel = usual != 0 ? usual : random.between(1, is_line ? 100 : 11);
      shape[2 + axis] = kernel + random.between(0, is_line ? 150 : 10 + 25 * axis);
      desc.kernel_size[axis] = kernel;
      desc.stride[axis] = random.pick<int64_t>({1, 2, kernel});
      desc.padding_before[axis] = desc.padding_after[axis] = random.pick<int64_t>({0, kernel / 2});
    }
    source = tensor_of(shape, random.between(POOL_LAYOUT_PLAIN, POOL_LAYOUT_BLOCKED_16), type.code);
    pooled = pooled_tensor(desc, source);
  }

  // Calls visit(number) for the source's elements under one result, and returns the divisor.
  template <class Visit>
  double visit_window(int64_t result, const Visit& visit) const {
    const std::array position = {result / pooled.shape[3] % pooled.shape[2],
                                 result % pooled.shape[3]};
    std::array<int64_t, 2> begin = {0, 0};
    std::array end = {source.shape[2], source.shape[3]};
    int64_t divisor = 1;
    for (int axis = 0; axis < 2; ++axis) {
      const bool is_fixed = desc.window == POOL_WINDOW_FIXED;
      if (is_fixed) {
        const int64_t start = position[axis] * desc.stride[axis] - desc.padding_before[axis];
        begin[axis] = std::max<int64_t>(start, 0);
        end[axis] = std::min(start + desc.kernel_size[axis], end[axis]);
      }
      divisor *= is_fixed && desc.divisor == POOL_DIVISOR_WHOLE_KERNEL ? desc.kernel_size[axis]
                                                                       : end[axis] - begin[axis];
    }
    const int64_t plane = result / (pooled.shape[2] * pooled.shape[3]);
    for (int64_t row = begin[0]; row < end[0]; ++row) {
      for (int64_t column = begin[1]; column < end[1]; ++column) {
        visit((plane * source.shape[2] + row) * source.shape[3] + column);
      }
    }
    return desc.divisor_override != 0 ? desc.divisor_override : divisor;
  }

  pool_desc_t desc;
  pool_tensor_t source{};
  pool_tensor_t pooled{};
};

void expect_result(const pool_desc_t& desc, const Array& input, const Array& expected) {
  for_each_isa([&] {
    Array actual = expected;
    std::ranges::fill(actual.bytes, std::byte{0xff});
    ASSERT_EQ(pool_compute(&desc, &input.tensor, input.bytes.data(), &actual.tensor,
                           actual.bytes.data(), nullptr),
              POOL_SUCCESS)
        << pool_last_error();
    for (int64_t number = 0; number < actual.size(); ++number) {
      ASSERT_EQ(actual.at(number), expected.at(number))
          << "off by " << actual.at(number) - expected.at(number) << " at " << number;
    }
  });
}

// With divisors this small, a quotient in f64 rounds to a narrower type as the exact one does.
TEST(Accuracy, TheMeanOfAnExactSumIsCorrectlyRounded) {
  for (uint64_t seed = 0; seed < 800 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const FloatType& type = float_types[seed % float_types.size()];
    const Mean mean(random, type);
    Array source(mean.source, type.type);
    Array expected(mean.pooled, type.type);
    source.fill(random, type.largest);
    for (int64_t result = 0; result < expected.size(); ++result) {
      double sum = 0;
      const double divisor = mean.visit_window(result, [&](int64_t at) { sum += source.at(at); });
      expected.set(result, sum / divisor);
    }
    expect_result(mean.desc, source, expected);
  }
}

// Each channel holds one value: equal terms all round the same way, which is the worst drift.
void expect_no_drift(pool_desc_t desc, const Shape& shape, Isa lowest_isa = Isa::scalar) {
  constexpr std::array levels = {1.0F, 0.1F, -0.7F};
  const int64_t channels = shape[1];
  const int64_t pixels = shape[2] * shape[3];
  Values values(channels * pixels);
  for (const uint32_t layout : {POOL_LAYOUT_PLAIN, POOL_LAYOUT_CHANNELS_LAST}) {
    SCOPED_TRACE(testing::PrintToString(shape) + " in layout " + std::to_string(layout));
    const bool is_plain = layout == POOL_LAYOUT_PLAIN;
    for (int64_t channel = 0; channel < channels; ++channel) {
      float* const first = &values[is_plain ? channel * pixels : channel];
      const int64_t stride = is_plain ? 1 : channels;
      const float level = levels[channel % levels.size()];
      for (int64_t pixel = 0; pixel < pixels; ++pixel) first[pixel * stride] = level;
    }
    const pool_tensor_t input = tensor_of(shape, layout);
    const pool_tensor_t output = pooled_tensor(desc, input);
    const std::vector<int64_t> offsets = offsets_of(output);
    const auto means_on = [&](int threads) {
      Values means(offsets.size());
      desc.thread_count = threads;
      EXPECT_EQ(pool_compute(&desc, &input, values.data(), &output, means.data(), nullptr),
                POOL_SUCCESS);
      return means;
    };
    for_each_isa([&] {
      if (effective_isa() < lowest_isa) return;
      const Values means = means_on(1);
      for (size_t number = 0; number < means.size(); ++number) {
        const double level = levels[number / (means.size() / channels) % levels.size()];
        ASSERT_NEAR(means[offsets[number]] / level, 1, 1e-5) << "at " << number;
      }
      for (const int threads : {2, 5}) EXPECT_EQ(means_on(threads), means) << threads;
    });
  }
}

// A 1 among terms that are each just too small to change it. So that each axis loses all it can,
// the terms grow smaller with the number of axes along which they lie away from the 1.
void expect_no_drift_from_a_corner(const WindowSizes& window, int axes, int64_t channels) {
  const int64_t side = window.kernel + window.stride;
  Shape shape(2 + axes, side);
  shape[0] = 1, shape[1] = channels;
  const pool_desc_t desc = desc_of(POOL_MEAN, window);
  const auto pixels = static_cast<int64_t>(std::pow(side, axes));
  for (const int64_t corner : {int64_t{0}, window.kernel - 1}) {
    for (const double shrinking : {1.0, 1.0 / static_cast<double>(window.kernel)}) {
      Values plane(pixels);
      double sum = 0;
      for (int64_t pixel = 0; pixel < pixels; ++pixel) {
        int away = 0;
        bool is_in_first_window = true;
        for (int64_t axis = 0, rest = pixel; axis < axes; ++axis, rest /= side) {
          away += rest % side != corner ? 1 : 0;
          is_in_first_window &= rest % side < window.kernel;
        }
        plane[pixel] = away == 0 ? 1 : static_cast<float>(5.9e-8 * std::pow(shrinking, away - 1));
        if (is_in_first_window) sum += plane[pixel];
      }
      Values values;
      for (int64_t channel = 0; channel < channels; ++channel)
        values.insert(values.end(), plane.begin(), plane.end());
      for (const uint32_t layout : {POOL_LAYOUT_PLAIN, POOL_LAYOUT_CHANNELS_LAST}) {
        for_each_isa([&] {
          if (effective_isa() == Isa::scalar) return;
          const float mean = compute(desc, tensor_of(shape, layout), values).values[0];
          EXPECT_NEAR(mean * std::pow(window.kernel, axes) / sum, 1, 1e-5)
              << axes << " axes of " << window.kernel << " at stride " << window.stride
              << " in layout " << layout;
        });
      }
    }
  }
}

TEST(Accuracy, SeveralLongAxesDoNotDrift) {
  for (const int64_t stride : {1, 4}) {
    expect_no_drift_from_a_corner({.kernel = 120, .stride = stride}, 2, 16);
    expect_no_drift_from_a_corner({.kernel = 63, .stride = stride}, 3, 2);
  }
  expect_no_drift_from_a_corner({.kernel = 120, .stride = 60}, 2, 40);
  expect_no_drift_from_a_corner({.kernel = 1100, .stride = 1}, 2, 1);
}

TEST(Accuracy, GlobalMeansDoNotDrift) {
  pool_desc_t desc = desc_of(POOL_MEAN, {});
  desc.window = POOL_WINDOW_GLOBAL;
  expect_no_drift(desc, {1, 3, 300, 500});
  expect_no_drift(desc, {1, 19, 50000, 1});
  // The reference would take many seconds over this one.
  expect_no_drift(desc, {1, 3, 4000, 6000}, Isa::neon);
}

TEST(Accuracy, LongWindowsDoNotDrift) {
  pool_desc_t desc = desc_of(POOL_MEAN, {});
  desc.kernel_size[1] = 100'000;
  desc.stride[1] = 70'000;
  expect_no_drift(desc, {1, 3, 1, 240'000});
  desc.kernel_size[1] = 10'000;
  desc.stride[1] = 1;
  expect_no_drift(desc, {1, 3, 1, 10'040});
  expect_no_drift(desc, {1, 17, 1, 10'005});
  desc.kernel_size[0] = 20'000;
  desc.kernel_size[1] = 2;
  expect_no_drift(desc, {1, 2, 20'001, 5});
}

}  // namespace
}  // namespace pool::test
