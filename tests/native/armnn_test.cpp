// armnn.h where Arm NN cannot be the oracle: refusals, and the results that depart from it.
#include "pool/armnn.h"

#include "native/support.hpp"

namespace pool::test {
namespace {

struct Rank2 {
  pool_armnn_pooling2d_descriptor_t descriptor = {
      POOL_ARMNN_MAX, 0, 0, 0, 0, 2, 2, 2, 2, POOL_ARMNN_FLOOR, POOL_ARMNN_EXCLUDE,
      POOL_ARMNN_NCHW};
  pool_armnn_tensor_info_t input = {4, {1, 1, 2, 4}, POOL_ARMNN_FLOAT32, 0, 0};
  static constexpr auto pooling = pool_armnn_pooling2d;
  static constexpr auto infer = pool_armnn_pooling2d_infer_output;
  static constexpr auto stringify = pool_armnn_pooling2d_stringify;
};

struct Rank3 {
  pool_armnn_pooling3d_descriptor_t descriptor = {
      POOL_ARMNN_MAX,  0, 0, 0, 0, 0, 0, 2, 2, 1, 2, 2, 1, POOL_ARMNN_FLOOR, POOL_ARMNN_EXCLUDE,
      POOL_ARMNN_NCDHW};
  pool_armnn_tensor_info_t input = {5, {1, 1, 1, 2, 4}, POOL_ARMNN_FLOAT32, 0, 0};
  static constexpr auto pooling = pool_armnn_pooling3d;
  static constexpr auto infer = pool_armnn_pooling3d_infer_output;
  static constexpr auto stringify = pool_armnn_pooling3d_stringify;
};

// A valid call, for each test to spoil.
template <class Rank>
struct Layer : Rank {
  Layer() { EXPECT_EQ(Rank::infer(&this->input, &output, &this->descriptor), POOL_SUCCESS); }
  pool_status_t run() {
    return Rank::pooling(x.data(), y.data(), &this->input, &output, &this->descriptor);
  }

  pool_armnn_tensor_info_t output{};
  Values x = {-1, -2, -3, -4, -5, -6, -7, -8};
  Values y = Values(8, 9);
};

template <class Rank>
class Armnn : public testing::Test {};
using Ranks = testing::Types<Rank2, Rank3>;
TYPED_TEST_SUITE(Armnn, Ranks);

TYPED_TEST(Armnn, BadLayersAreRefused) {
  using L = Layer<TypeParam>;
  const std::pair<const char*, void (*)(L&)> flaws[] = {
      {"pool_type", [](L& l) { l.descriptor.pool_type = 3; }},
      {"output_shape_rounding", [](L& l) { l.descriptor.output_shape_rounding = 2; }},
      {"padding_method", [](L& l) { l.descriptor.padding_method = 2; }},
      {"data_layout", [](L& l) { l.descriptor.data_layout = 5 - l.descriptor.data_layout; }},
      {"stride", [](L& l) { l.descriptor.stride_y = 0; }},
      {"kernel", [](L& l) { l.descriptor.pool_width = 0; }},
      {"kernel", [](L& l) { l.descriptor.pool_width = 5; }},
      {"kernel",
       [](L& l) {
         l.descriptor.pool_width = 5, l.descriptor.output_shape_rounding = POOL_ARMNN_CEILING;
       }},
      {"32 bits", [](L& l) { l.descriptor.pad_left = l.descriptor.pad_right = UINT32_MAX; }},
      {"rank", [](L& l) { l.input.rank = 3; }},
      {"data_type", [](L& l) { l.input.data_type = 3; }},
      {"too large", [](L& l) { l.input.shape[0] = l.input.shape[1] = UINT32_MAX; }},
      {"rank", [](L& l) { l.output.rank = 6; }},
      {"data_type", [](L& l) { l.output.data_type = POOL_ARMNN_FLOAT16; }},
      {"width of 2", [](L& l) { l.output.shape[l.output.rank - 1] = 1; }},
      {"batch", [](L& l) { l.output.shape[0] = 2; }},
      {"scale", [](L& l) { l.input.data_type = l.output.data_type = POOL_ARMNN_QASYMM_U8; }},
  };
  for (const auto& [cause, spoil] : flaws) {
    L layer;
    spoil(layer);
    EXPECT_TRUE(refuses(layer.run(), cause));
    EXPECT_EQ(layer.y, Values(8, 9));
  }
}

TYPED_TEST(Armnn, NullAndOverlappingArguments) {
  Layer<TypeParam> l;
  const auto expect_named = [](pool_status_t status, const char* cause) {
    EXPECT_TRUE(refuses(status, cause));
  };
  expect_named(l.pooling(nullptr, l.y.data(), &l.input, &l.output, &l.descriptor), "the input");
  expect_named(l.pooling(l.x.data(), nullptr, &l.input, &l.output, &l.descriptor), "the output");
  expect_named(l.pooling(l.x.data(), l.y.data(), nullptr, &l.output, &l.descriptor), "input_info");
  expect_named(l.pooling(l.x.data(), l.y.data(), &l.input, nullptr, &l.descriptor), "output_info");
  expect_named(l.pooling(l.x.data(), l.y.data(), &l.input, &l.output, nullptr), "descriptor");
  expect_named(l.pooling(l.y.data(), l.y.data(), &l.input, &l.output, &l.descriptor), "overlaps");
  expect_named(l.infer(nullptr, &l.output, &l.descriptor), "input_info");
  expect_named(l.infer(&l.input, nullptr, &l.descriptor), "output_info");
  expect_named(l.infer(&l.input, &l.output, nullptr), "descriptor");
  expect_named(l.stringify(&l.descriptor, nullptr, nullptr), "callback");
  expect_named(l.stringify(
                   nullptr, [](void*, const char*, const char*) { ADD_FAILURE(); }, nullptr),
               "descriptor");
  EXPECT_EQ(l.y, Values(8, 9));
}

TYPED_TEST(Armnn, AWindowHoldingOnlyPaddingGivesZero) {
  for_each_isa([] {
    Layer<TypeParam> layer;
    layer.descriptor.pad_left = 2;
    layer.descriptor.pad_right = 6;
    ASSERT_EQ(layer.infer(&layer.input, &layer.output, &layer.descriptor), POOL_SUCCESS);
    ASSERT_EQ(layer.run(), POOL_SUCCESS);
    EXPECT_EQ(layer.y, (Values{0, -1, -3, 0, 0, 9, 9, 9}));
    layer.descriptor.pool_type = POOL_ARMNN_AVERAGE;
    ASSERT_EQ(layer.run(), POOL_SUCCESS);
    EXPECT_EQ(layer.y, (Values{0, -3.5, -5.5, 0, 0, 9, 9, 9}));
  });
}

TEST(ArmnnShapes, NeitherWrapNorLoseDigits) {
  pool_armnn_pooling2d_descriptor_t descriptor = {
      POOL_ARMNN_AVERAGE, 0, 0, 0, 0, 7, 7, 2, 2, POOL_ARMNN_FLOOR, POOL_ARMNN_EXCLUDE,
      POOL_ARMNN_NHWC};
  pool_armnn_tensor_info_t info = {4, {4, 5, 7, 1024}, POOL_ARMNN_FLOAT32, 0, 0};
  EXPECT_TRUE(refuses(pool_armnn_pooling2d_infer_output(&info, &info, &descriptor), "height"));
  EXPECT_EQ(info.shape[1], 5);
  descriptor.pool_height = descriptor.stride_y = 1;
  info.shape[1] = 16777218;
  ASSERT_EQ(pool_armnn_pooling2d_infer_output(&info, &info, &descriptor), POOL_SUCCESS);
  EXPECT_EQ(info.shape[1], 16777218);
}

}  // namespace
}  // namespace pool::test
