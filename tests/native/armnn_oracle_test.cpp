// Seeded random 2D layers against Arm NN 20.08's reference backend.
#include <gtest/gtest.h>

#include <armnn/Descriptors.hpp>
#include <armnn/INetwork.hpp>
#include <armnn/IRuntime.hpp>
#include <functional>
#include <string>
#include <vector>

#include "common/element.hpp"
#include "native/support.hpp"
#include "pool/armnn.h"
#include "support/random.hpp"

// The library exports this, but its header is private.
namespace armnn {
template <class Descriptor>
struct StringifyLayerParameters;
template <>
struct StringifyLayerParameters<Pooling2dDescriptor> {
  static void Serialize(std::function<void(const std::string&, const std::string&)>&,
                        const Pooling2dDescriptor&);
};
}  // namespace armnn

namespace pool::test {
namespace {

using Bytes = std::vector<char>;
using Descriptor = pool_armnn_pooling2d_descriptor_t;
using Info = pool_armnn_tensor_info_t;
using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Type {
  uint32_t ours;
  armnn::DataType theirs;
  DataType element;
  double step;  // by which a rounding can differ, relative to the value for floats
};
constexpr Type types[] = {
    {POOL_ARMNN_FLOAT32, armnn::DataType::Float32, DataType::f32, 2e-6},
    {POOL_ARMNN_FLOAT16, armnn::DataType::Float16, DataType::f16, 0x1p-10},
    {POOL_ARMNN_BFLOAT16, armnn::DataType::BFloat16, DataType::bf16, 0x1p-7},
    {POOL_ARMNN_QASYMM_U8, armnn::DataType::QAsymmU8, DataType::u8, 1},
    {POOL_ARMNN_QASYMM_S8, armnn::DataType::QAsymmS8, DataType::s8, 1},
    {POOL_ARMNN_QSYMM_S16, armnn::DataType::QSymmS16, DataType::s16, 1},
};

struct Layer {
  Descriptor descriptor;
  Type type;
  Info input;
  Info output;  // without its shape
};

// Padding after the data stays within the kernel: beyond it Arm NN gives NaN or aborts.
Layer random_layer(Random& random) {
  const auto number = [&](int64_t low, int64_t high) {
    return static_cast<uint32_t>(random.between(low, high));
  };
  Descriptor d{};
  d.pool_type = number(0, 2);
  d.output_shape_rounding = number(0, 1);
  d.padding_method = number(0, 1);
  d.data_layout = number(POOL_ARMNN_NCHW, POOL_ARMNN_NHWC);
  const uint32_t height = number(1, 9);
  const uint32_t width = number(1, 24);
  const uint32_t channels = random.pick({1, 3, 8, 19});
  const bool has_strides = !random.one_in(8);
  const auto choose = [&](uint32_t size, uint32_t& kernel, uint32_t& stride, uint32_t& before,
                          uint32_t& after) {
    before = number(0, 3);
    kernel = has_strides ? number(1, std::min(5U, size + before)) : number(0, size + 5);
    stride = has_strides ? number(1, 3) : 0;
    after = number(0, kernel);
  };
  choose(height, d.pool_height, d.stride_y, d.pad_top, d.pad_bottom);
  choose(width, d.pool_width, d.stride_x, d.pad_left, d.pad_right);

  const Type type = types[number(0, 5)];
  const auto scale = [&] { return random.pick({1.F, 0.5F, 0.25F, 0.1F, 0.037F}); };
  Info input = {
      4, {2, channels, height, width}, type.ours, scale(), static_cast<int32_t>(number(0, 120))};
  if (d.data_layout == POOL_ARMNN_NHWC)
    std::rotate(input.shape + 1, input.shape + 2, input.shape + 4);
  Info output = input;
  if (random.one_in(2)) output.scale = scale();
  if (random.one_in(2)) output.offset = static_cast<int32_t>(number(0, 120));
  return {d, type, input, output};
}

Bytes random_input(Random& random, const Layer& layer) {
  const DataTypeTraits type = traits(layer.type.element);
  const uint32_t* shape = layer.input.shape;
  const int64_t count = shape[0] * shape[1] * shape[2] * shape[3];
  const bool is_max = layer.descriptor.pool_type == POOL_ARMNN_MAX;
  const Flavour flavour = is_max
                              ? random.pick({Flavour::ordinary, Flavour::negative, Flavour::losing})
                              : Flavour::ordinary;
  Bytes bytes(count * type.bytes);
  for (int64_t item = 0; item < count; ++item) {
    store_element(layer.type.element, bytes.data(), item,
                  random_value(random, flavour, {type.lowest, type.highest, type.is_float}));
  }
  return bytes;
}

armnn::Pooling2dDescriptor to_armnn(const Descriptor& ours) {
  armnn::Pooling2dDescriptor theirs;
  theirs.m_PoolType = static_cast<armnn::PoolingAlgorithm>(ours.pool_type);
  theirs.m_PadLeft = ours.pad_left;
  theirs.m_PadRight = ours.pad_right;
  theirs.m_PadTop = ours.pad_top;
  theirs.m_PadBottom = ours.pad_bottom;
  theirs.m_PoolWidth = ours.pool_width;
  theirs.m_PoolHeight = ours.pool_height;
  theirs.m_StrideX = ours.stride_x;
  theirs.m_StrideY = ours.stride_y;
  theirs.m_OutputShapeRounding =
      static_cast<armnn::OutputShapeRounding>(ours.output_shape_rounding);
  theirs.m_PaddingMethod = static_cast<armnn::PaddingMethod>(ours.padding_method);
  theirs.m_DataLayout = static_cast<armnn::DataLayout>(ours.data_layout);
  return theirs;
}

// Arm NN throws unless the output has the shape that it infers itself.
Bytes run_armnn(armnn::IRuntime& runtime, const Layer& layer, const Bytes& input) {
  const auto info_of = [&](const Info& info) {
    return armnn::TensorInfo(4, info.shape, layer.type.theirs, info.scale, info.offset);
  };
  const armnn::INetworkPtr network = armnn::INetwork::Create();
  armnn::IOutputSlot& source = network->AddInputLayer(0)->GetOutputSlot(0);
  armnn::IConnectableLayer* pooling = network->AddPooling2dLayer(to_armnn(layer.descriptor));
  source.Connect(pooling->GetInputSlot(0));
  source.SetTensorInfo(info_of(layer.input));
  pooling->GetOutputSlot(0).Connect(network->AddOutputLayer(0)->GetInputSlot(0));
  pooling->GetOutputSlot(0).SetTensorInfo(info_of(layer.output));

  armnn::IOptimizedNetworkPtr optimized =
      armnn::Optimize(*network, {armnn::Compute::CpuRef}, runtime.GetDeviceSpec());
  if (!optimized) throw std::runtime_error("Arm NN has no CpuRef backend for this layer");
  armnn::NetworkId id = 0;
  EXPECT_EQ(runtime.LoadNetwork(id, std::move(optimized)), armnn::Status::Success);
  Bytes output(info_of(layer.output).GetNumBytes());
  EXPECT_EQ(
      runtime.EnqueueWorkload(id, {{0, armnn::ConstTensor(info_of(layer.input), input.data())}},
                              {{0, armnn::Tensor(info_of(layer.output), output.data())}}),
      armnn::Status::Success);
  runtime.UnloadNetwork(id);
  return output;
}

// Arm NN's float32 steps are exact for a maximum, and for an average with scales of 2^n.
double tolerance(const Layer& layer, double expected) {
  const uint32_t algorithm = layer.descriptor.pool_type;
  if (traits(layer.type.element).is_float) {
    return algorithm == POOL_ARMNN_MAX ? 0 : layer.type.step * std::abs(expected) + 1e-5;
  }
  const bool has_exact_scales = layer.input.scale >= 0.25F && layer.output.scale >= 0.25F;
  return has_exact_scales && algorithm != POOL_ARMNN_L2 ? 0 : layer.type.step;
}

void expect_same_results(const Layer& layer, const Bytes& input, const Bytes& expected) {
  Bytes actual(expected.size());
  ASSERT_EQ(pool_armnn_pooling2d(input.data(), actual.data(), &layer.input, &layer.output,
                                 &layer.descriptor),
            POOL_SUCCESS)
      << pool_last_error();
  const DataType type = layer.type.element;
  for (int64_t item = 0; item < std::ssize(actual) / traits(type).bytes; ++item) {
    const double ours = load_element(type, actual.data(), item);
    const double theirs = load_element(type, expected.data(), item);
    ASSERT_TRUE(ours == theirs || std::abs(ours - theirs) <= tolerance(layer, theirs))
        << traits(type).name << " element " << item << " is " << ours << ", not " << theirs;
  }
}

TEST(ArmnnOracle, ShapesAndResults) {
  const armnn::IRuntimePtr runtime = armnn::IRuntime::Create({});
  for (uint64_t seed = 0; seed < 1200 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Layer layer = random_layer(random);
    Info inferred{};
    ASSERT_EQ(pool_armnn_pooling2d_infer_output(&layer.input, &inferred, &layer.descriptor),
              POOL_SUCCESS)
        << pool_last_error();
    std::copy_n(inferred.shape, 4, layer.output.shape);
    const Bytes input = random_input(random, layer);
    const Bytes expected = run_armnn(*runtime, layer, input);
    for_each_isa([&] { expect_same_results(layer, input, expected); });
  }
}

TEST(ArmnnOracle, Stringify) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const Descriptor descriptor = random_layer(random).descriptor;
    Pairs expected;
    std::function<void(const std::string&, const std::string&)> collect =
        [&](const std::string& key, const std::string& value) {
          expected.emplace_back(key, value);
        };
    armnn::StringifyLayerParameters<armnn::Pooling2dDescriptor>::Serialize(collect,
                                                                           to_armnn(descriptor));
    Pairs actual;
    const auto callback = [](void* pairs, const char* key, const char* value) {
      static_cast<Pairs*>(pairs)->emplace_back(key, value);
    };
    ASSERT_EQ(pool_armnn_pooling2d_stringify(&descriptor, callback, &actual), POOL_SUCCESS);
    ASSERT_EQ(actual, expected);
  }
}

}  // namespace
}  // namespace pool::test
