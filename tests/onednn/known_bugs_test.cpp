// Inputs on which oneDNN 2.6.3 or 3.13 crashes or is wrong. Only our libraries run here.
#include <algorithm>

#include "onednn/examples.hpp"

namespace pool::test::onednn {
namespace {

Pooling with_type(Pooling pooling, Type type) {
  pooling.source.type = pooling.destination.type = type;
  return pooling;
}

class KnownBugs : public Examples {
 protected:
  Status status_of(const Pooling& pooling, const Primitive* hint = nullptr) const {
    return Primitive(ours, pooling, hint).status();
  }
  static Pooling small_training() {
    Pooling pooling = simple_pooling(max, {{2, 1, 2, 2}}, 2, 2);
    pooling.pass = training;
    return pooling;
  }
};

TEST_P(KnownBugs, NegativePaddingAfterTheLastAxis) {
  in_main_layouts(row_pooling(max, 9, 2, 1, 1, -1), [&](const Pooling& pooling) {
    expect_values(run(pooling, ramp(9)), ramp(8));
    expect_values(run_backward(pooling, ramp(9), ramp(8)), {1, 2, 3, 4, 5, 6, 7, 8, 0});
  });
}

TEST_P(KnownBugs, SmallIntegerDestinationBesideAnUnreadablePage) {
  const Primitive primitive(ours, simple_pooling(max, {{1, 1, 8, 16}, u8, "last"}, 2, 2));
  for (const Placement placement : placements) {
    const GuardedBuffer source(128, placement);
    const GuardedBuffer destination(32, placement);
    std::fill_n(source.data(), 128, std::byte{9});
    const Object from = ours.memory(primitive.tensor_descriptor(query::source), source.data());
    const Object to =
        ours.memory(primitive.tensor_descriptor(query::destination), destination.data());
    ASSERT_EQ(
        primitive.execute({{argument::source, from.get()}, {argument::destination, to.get()}}),
        success);
    EXPECT_EQ(std::count(destination.data(), destination.data() + 32, std::byte{9}), 32);
    EXPECT_TRUE(destination.surroundings_are_intact());
  }
}

TEST_P(KnownBugs, GradientIntoAViewLeavesItsNeighbours) {
  Pooling pooling = small_training();
  pooling.source.parent = {2, 3, 2, 4};
  pooling.source.corner = {0, 1, 0, 1};
  expect_values(run_backward(pooling, ramp(8), {5, 7}), {0, 0, 0, 5, 0, 0, 0, 7});
}

TEST_P(KnownBugs, BatchSlicesKeepTheirOffset) {
  Pooling pooling = small_training();
  pooling.source.parent = {5, 1, 2, 2};
  pooling.destination.parent = {5, 1, 1, 1};
  pooling.source.corner = pooling.destination.corner = {3, 0, 0, 0};
  expect_values(run(pooling, ramp(8)), {4, 8});
  expect_values(run_backward(pooling, ramp(8), {5, 7}), {0, 0, 0, 5, 0, 0, 0, 7});
}

TEST_P(KnownBugs, WorkspaceOfAViewIsDenseAndStartsAtZero) {
  Pooling pooling = small_training();
  pooling.destination.parent = {5, 4, 1, 1};
  pooling.destination.corner = {3, 1, 0, 0};
  const Primitive primitive(ours, pooling);
  ASSERT_EQ(primitive.status(), success);
  EXPECT_EQ(primitive.fields(query::workspace).offset, 0);
  EXPECT_EQ(
      ours.call<size_t>("memory_desc_get_size", primitive.tensor_descriptor(query::workspace)), 2);
}

TEST_P(KnownBugs, NullDilationIsDense) {
  Pooling pooling = row_pooling(max, 4, 2, 1);
  pooling.dilation.clear();
  expect_forward(pooling, ramp(4), {2, 3, 4});
}

TEST_P(KnownBugs, NullEngineAndNullResultAreRefused) {
  const Pooling pooling = small_training();
  const Object source = ours.descriptor(pooling.source);
  const Object destination = ours.descriptor(pooling.destination);
  const Array twos(pooling.kernel);
  const Array zeros(pooling.before);
  const auto create = [&](void** result, void* engine) {
    if (generation == 3) {
      return ours.call("pooling_forward_primitive_desc_create", result, engine, training, max,
                       source.get(), destination.get(), twos.get(), twos.get(), zeros.get(),
                       zeros.get(), zeros.get(), nullptr);
    }
    OperationFields operation{};
    EXPECT_EQ(ours.call("pooling_forward_desc_init", &operation, training, max, source.get(),
                        destination.get(), twos.get(), twos.get(), zeros.get(), zeros.get()),
              success);
    return ours.call("primitive_desc_create", result, &operation, nullptr, engine, nullptr);
  };
  void* result = nullptr;
  EXPECT_EQ(create(&result, nullptr), invalid);
  EXPECT_EQ(create(nullptr, ours.engine()), invalid);
  ASSERT_EQ(create(&result, ours.engine()), success);
  ours.own("primitive_desc", result);
}

TEST_P(KnownBugs, MaxBackwardNeedsAFittingHint) {
  const Pooling pooling = backward_of(small_training());
  EXPECT_EQ(status_of(pooling), unimplemented);
  Pooling for_inference = small_training();
  for_inference.pass = inference;
  Pooling mean = small_training();
  mean.algorithm = mean_with_padding;
  Pooling other_batch = small_training();
  other_batch.source.sizes[0] = other_batch.destination.sizes[0] = 1;
  for (const Pooling& forward : {for_inference, mean, other_batch}) {
    const Primitive hint(ours, forward);
    ASSERT_EQ(hint.status(), success);
    EXPECT_EQ(status_of(pooling, &hint), unimplemented) << to_text(forward);
  }
}

TEST_P(KnownBugs, BadRanksAreRefused) {
  Pooling pooling = small_training();
  pooling.destination.sizes.push_back(1);
  EXPECT_EQ(status_of(pooling), invalid);
  pooling = small_training();
  pooling.source.sizes.clear();
  EXPECT_EQ(status_of(pooling), invalid);
}

TEST_P(KnownBugs, KernelsBelowOneAreRefused) {
  for (const Algorithm algorithm : {max, mean_with_padding, mean_without_padding}) {
    EXPECT_EQ(status_of(row_pooling(algorithm, 4, 0, 1)), invalid);
    EXPECT_EQ(status_of(row_pooling(algorithm, 4, -1, 1)), invalid);
  }
}

TEST_P(KnownBugs, SizesAreNotTruncatedTo32Bits) {
  EXPECT_EQ(status_of(row_pooling(max, (int64_t{1} << 31) + 2, 2, 2)), success);
  Pooling pooling = row_pooling(max, (int64_t{1} << 32) + 4, 2, 2);
  pooling.destination.sizes[3] = 2;
  EXPECT_EQ(status_of(pooling), invalid);
}

TEST_P(KnownBugs, NullAndSharedBuffersAreRefused) {
  Pooling pooling = simple_pooling(max, {{1, 8, 4, 4}}, 3, 1, 1);
  pooling.pass = training;
  const Primitive primitive(ours, pooling);
  const Tensor first(primitive.fields(query::source), false);
  const Tensor second(primitive.fields(query::destination), false);
  const Tensor third(primitive.fields(query::workspace), false);
  const auto execute = [&](void* source, void* destination, void* workspace) {
    return primitive.execute(
        {{argument::source, ours.memory(primitive.tensor_descriptor(query::source), source).get()},
         {argument::destination,
          ours.memory(primitive.tensor_descriptor(query::destination), destination).get()},
         {argument::workspace,
          ours.memory(primitive.tensor_descriptor(query::workspace), workspace).get()}});
  };
  EXPECT_EQ(execute(nullptr, second.data(), third.data()), invalid);
  EXPECT_EQ(execute(first.data(), nullptr, third.data()), invalid);
  EXPECT_EQ(execute(first.data(), second.data(), nullptr), invalid);
  EXPECT_EQ(execute(first.data(), first.data(), third.data()), invalid);
  EXPECT_TRUE(first.is_untouched() && second.is_untouched() && third.is_untouched());
  EXPECT_EQ(execute(first.data(), second.data(), third.data()), success);
}

TEST_P(KnownBugs, BackwardWithNoOutputsWritesZeros) {
  for (const Algorithm algorithm : {max, mean_with_padding}) {
    in_main_layouts(row_pooling(algorithm, 2, 3, 1), [&](const Pooling& pooling) {
      expect_values(run_backward(pooling, {1, 2}, {}), {0, 0});
    });
  }
}

TEST_P(KnownBugs, LargeIntegersAreExact) {
  Pooling pooling = with_type(row_pooling(max, 4, 2, 2), s32);
  const Values large = {16777216, 16777217, INT32_MAX, INT32_MAX};
  expect_forward(pooling, large, {16777217, INT32_MAX});
  pooling.pass = training;
  EXPECT_EQ(run(pooling, large).workspace, (Values{1, 0}));
  expect_forward(with_type(row_pooling(mean_with_padding, 4, 2, 2), s32), large,
                 {16777216, INT32_MAX});
}

TEST_P(KnownBugs, IntegerTiesRoundToEvenForEveryDivisor) {
  Values source(14, 6);
  std::fill_n(source.begin(), 7, 7);
  expect_forward(with_type(row_pooling(mean_with_padding, 14, 14, 1), u8), source, {6});
}

TEST_P(KnownBugs, SumPostOpIsRefused) {
  Pooling pooling = small_training();
  pooling.post_ops = {{"sum"}};
  EXPECT_EQ(status_of(pooling), unimplemented);
}

POOL_FOR_GENERATIONS(KnownBugs, (std::array{1, 2, 3}));

class KnownOperandBugs : public KnownBugs {};

TEST_P(KnownOperandBugs, FullOperandMayBeLaidOutUnlikeTheDestination) {
  Pooling pooling = simple_pooling(max, {{1, 8, 2, 3}}, 1, 1);
  pooling.post_ops = {{.name = "binary_add", .operand = {pooling.destination.sizes}}};
  in_main_layouts(pooling, [&](const Pooling& laid_out) {
    const Inputs inputs{{argument::source, {100}}, {operand_role(ours, 0), ramp(48)}};
    expect_values(Primitive(ours, laid_out).run(inputs), ramp(48, 101));
  });
}

TEST_P(KnownOperandBugs, OperandThatDoesNotBroadcastIsRefused) {
  Pooling pooling = simple_pooling(max, {{1, 8, 2, 3}}, 1, 1);
  pooling.post_ops = {{.name = "binary_add", .operand = {{1, 4, 1, 1}}}};
  EXPECT_EQ(status_of(pooling), invalid);
}

POOL_FOR_GENERATIONS(KnownOperandBugs, (std::array{2, 3}));

TEST(KnownTypeBugs, FourBitTensorsAreRefused) {
  const Pooling pooling = simple_pooling(max, {{1, 8, 4, 4}, s4}, 2, 2);
  EXPECT_EQ(Primitive(our_library(3), pooling).status(), unimplemented);
}

}  // namespace
}  // namespace pool::test::onednn
