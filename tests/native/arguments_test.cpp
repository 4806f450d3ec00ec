// Bad arguments to the calls of pool.h get a status and a message, and nothing is written.
#include <array>
#include <cmath>
#include <string>
#include <thread>

#include "native/support.hpp"

namespace pool::test {
namespace {

// A valid call, for each test to spoil.
struct Call {
  pool_desc_t desc = desc_of(POOL_MAX, {.kernel = 2, .stride = 2});
  pool_tensor_t input = tensor_of({1, 2, 4, 4});
  pool_tensor_t output = tensor_of({1, 2, 2, 2});
  Values x = Values(32, 1);
  Values y = Values(32, -7);
  Shape indices = Shape(32, 3);

  pool_status_t compute() {
    return pool_compute(&desc, &input, x.data(), &output, y.data(),
                        desc.indices == POOL_INDICES_NONE ? nullptr : indices.data());
  }
  bool wrote_nothing() const { return y == Values(32, -7) && indices[0] == 3; }

  void reverse(uint32_t operation) {
    desc.operation = operation;
    desc.indices = POOL_INDICES_PLANE;
    std::swap(input, output);
  }
};

struct Flaw {
  const char* cause;
  void (*spoil)(Call&);
  pool_status_t status = POOL_INVALID_ARGUMENT;
};

void expect_refused(const Flaw& flaw) {
  Call call;
  flaw.spoil(call);
  EXPECT_TRUE(refuses(call.compute(), flaw.cause, flaw.status));
  EXPECT_TRUE(call.wrote_nothing()) << flaw.cause;
  pool_plan_t* plan = nullptr;
  EXPECT_TRUE(refuses(pool_plan_create(&call.desc, &call.input, &call.output, &plan), flaw.cause,
                      flaw.status));
  EXPECT_EQ(plan, nullptr);
}

TEST(Arguments, BadDescriptorsAndInputsAreRefusedByEveryCall) {
  const Flaw flaws[] = {
      {"struct_size", [](Call& c) { c.desc.struct_size = 0; }},
      {"struct_size", [](Call& c) { c.desc.struct_size = offsetof(pool_desc_t, power); }},
      {"struct_size", [](Call& c) { c.input.struct_size = UINT32_MAX; }},
      {"struct_size", [](Call& c) { c.output.struct_size = 8; }},
      {"operation", [](Call& c) { c.desc.operation = 3; }},
      {"reduction", [](Call& c) { c.desc.reduction = 6; }},
      {"convention", [](Call& c) { c.desc.convention = 5; }},
      {"window", [](Call& c) { c.desc.window = 3; }},
      {"padding", [](Call& c) { c.desc.padding = 3; }},
      {"rounding", [](Call& c) { c.desc.rounding = 2; }},
      {"divisor", [](Call& c) { c.desc.divisor = 4; }},
      {"nan_rule", [](Call& c) { c.desc.nan_rule = 4; }},
      {"ties", [](Call& c) { c.desc.ties = 3; }},
      {"indices", [](Call& c) { c.desc.indices = 5; }},
      {"scales_to_whole_kernel", [](Call& c) { c.desc.scales_to_whole_kernel = 2; }},
      {"thread count", [](Call& c) { c.desc.thread_count = -1; }},
      {"kernel_size[1]", [](Call& c) { c.desc.kernel_size[1] = 0; }},
      {"kernel_size[0]", [](Call& c) { c.desc.kernel_size[0] = INT64_MIN; }},
      {"kernel_size", [](Call& c) { c.desc.kernel_size[0] = 5; }},
      {"stride[0]", [](Call& c) { c.desc.stride[0] = 0; }},
      {"stride[1]", [](Call& c) { c.desc.stride[1] = INT64_MAX; }},
      {"dilation[0]", [](Call& c) { c.desc.dilation[0] = -1; }},
      {"too large", [](Call& c) { c.desc.kernel_size[0] = c.desc.dilation[0] = 1LL << 40; }},
      {"padding_before[0]", [](Call& c) { c.desc.padding_before[0] = -1; }},
      {"padding_after[1]", [](Call& c) { c.desc.padding_after[1] = INT64_MAX; }},
      {"too large",
       [](Call& c) { c.desc.padding_before[0] = c.desc.padding_after[0] = 1LL << 61; }},
      {"output_size[0]",
       [](Call& c) { c.desc.window = POOL_WINDOW_ADAPTIVE, c.desc.output_size[0] = -1; }},
      {"height", [](Call& c) { c.desc.window = POOL_WINDOW_GLOBAL, c.input.shape[2] = 0; }},
      {"rank", [](Call& c) { c.input.rank = 2; }},
      {"rank", [](Call& c) { c.input.rank = 6; }},
      {"data_type", [](Call& c) { c.input.data_type = 0; }},
      {"data_type", [](Call& c) { c.input.data_type = 16; }},
      {"layout", [](Call& c) { c.input.layout = 5; }},
      {"negative", [](Call& c) { c.input.shape[1] = -1; }},
      {"too large", [](Call& c) { c.input.shape[0] = c.input.shape[1] = 1LL << 32; }},
      {"stride", [](Call& c) { c.input.layout = POOL_LAYOUT_CUSTOM, c.input.strides[3] = -1; }},
      {"block_count",
       [](Call& c) { c.input.layout = POOL_LAYOUT_CUSTOM, c.input.block_count = 13; }},
      {"block", [](Call& c) { c.input.layout = POOL_LAYOUT_CUSTOM, c.input.block_count = 1; }},
  };
  for (const Flaw& flaw : flaws) {
    expect_refused(flaw);
    Call call;
    flaw.spoil(call);
    call.output.shape[0] = -7;
    EXPECT_TRUE(refuses(pool_infer_output(&call.desc, &call.input, &call.output), flaw.cause));
    EXPECT_EQ(call.output.shape[0], -7);
  }
}

TEST(Arguments, TensorsMustSuitTheOperation) {
  const Flaw flaws[] = {
      {"rank", [](Call& c) { c.output.rank = 3; }},
      {"output must have a width of 2", [](Call& c) { c.output.shape[3] = 3; }},
      {"input must have a width of 2",
       [](Call& c) { c.reverse(POOL_BACKWARD), c.input.shape[3] = 3; }},
      {"channels", [](Call& c) { c.output.shape[1] = 1; }},
      {"overlap", [](Call& c) { c.output.layout = POOL_LAYOUT_CUSTOM; }},
      {"scale", [](Call& c) { c.input.scale = 2; }},
      {"scale", [](Call& c) { c.input.data_type = POOL_U8, c.input.scale = NAN; }},
      {"power", [](Call& c) { c.desc.reduction = POOL_LP; }},
      {"power", [](Call& c) { c.desc.reduction = POOL_LP, c.desc.power = -2; }},
      {"power", [](Call& c) { c.desc.reduction = POOL_LP, c.desc.power = NAN; }},
      {"cannot skip NaN",
       [](Call& c) {
         c.desc.reduction = POOL_ROOT_MEAN_SQUARE, c.desc.nan_rule = POOL_NAN_SKIP_IN_SUMS_TOO;
       },
       POOL_UNSUPPORTED},
      {"skips NaN has no gradient",
       [](Call& c) {
         c.reverse(POOL_BACKWARD);
         c.desc.reduction = POOL_SUM, c.desc.indices = POOL_INDICES_NONE;
         c.desc.nan_rule = POOL_NAN_SKIP_IN_SUMS_TOO;
       },
       POOL_UNSUPPORTED},
      {"input holds booleans", [](Call& c) { c.input.data_type = POOL_BOOL, c.input.scale = 2; }},
      {"output holds booleans",
       [](Call& c) { c.output.data_type = POOL_BOOL, c.output.zero_point = 1; }},
      {"keeps the input's type",
       [](Call& c) {
         c.reverse(POOL_UNPOOL), c.input.data_type = POOL_U8, c.output.data_type = POOL_BOOL;
       },
       POOL_UNSUPPORTED},
      {"divisor_override",
       [](Call& c) { c.desc.reduction = POOL_ROOT_MEAN_SQUARE, c.desc.divisor_override = -1; }},
      {"indices",
       [](Call& c) { c.desc.reduction = POOL_MEAN, c.desc.indices = POOL_INDICES_PLANE; }},
      {"indices", [](Call& c) { c.reverse(POOL_BACKWARD), c.desc.indices = POOL_INDICES_NONE; }},
      {"floating", [](Call& c) { c.reverse(POOL_BACKWARD), c.input.data_type = POOL_S32; },
       POOL_UNSUPPORTED},
      {"indices", [](Call& c) { c.reverse(POOL_UNPOOL), c.desc.indices = POOL_INDICES_NONE; }},
      {"channels", [](Call& c) { c.reverse(POOL_UNPOOL), c.output.shape[1] = 1; }},
      {"overlap", [](Call& c) { c.reverse(POOL_UNPOOL), c.output.layout = POOL_LAYOUT_CUSTOM; }},
      {"zero point", [](Call& c) { c.reverse(POOL_UNPOOL), c.input.zero_point = 1; }},
      {"type", [](Call& c) { c.reverse(POOL_UNPOOL), c.output.data_type = POOL_F16; },
       POOL_UNSUPPORTED},
  };
  for (const Flaw& flaw : flaws) expect_refused(flaw);
}

TEST(Arguments, NullPointers) {
  Call c;
  pool_plan_t* plan = nullptr;
  int64_t bytes = 0;
  const char* name = nullptr;
  const auto expect_named = [](pool_status_t status, const char* cause) {
    EXPECT_TRUE(refuses(status, cause));
  };
  expect_named(pool_tensor_bytes(nullptr, &bytes), "tensor is null");
  expect_named(pool_tensor_bytes(&c.input, nullptr), "bytes is null");
  expect_named(pool_infer_output(nullptr, &c.input, &c.output), "desc is null");
  expect_named(pool_infer_output(&c.desc, nullptr, &c.output), "input is null");
  expect_named(pool_infer_output(&c.desc, &c.input, nullptr), "output is null");
  expect_named(pool_compute(nullptr, &c.input, c.x.data(), &c.output, c.y.data(), nullptr), "desc");
  expect_named(pool_compute(&c.desc, nullptr, c.x.data(), &c.output, c.y.data(), nullptr), "input");
  expect_named(pool_compute(&c.desc, &c.input, c.x.data(), nullptr, c.y.data(), nullptr), "output");
  expect_named(pool_plan_create(nullptr, &c.input, &c.output, &plan), "desc is null");
  expect_named(pool_plan_create(&c.desc, nullptr, &c.output, &plan), "input is null");
  expect_named(pool_plan_create(&c.desc, &c.input, nullptr, &plan), "output is null");
  expect_named(pool_plan_create(&c.desc, &c.input, &c.output, nullptr), "plan is null");
  expect_named(pool_plan_execute(nullptr, c.x.data(), c.y.data(), nullptr), "plan is null");
  expect_named(pool_plan_kernel_name(nullptr, &name), "plan is null");
  pool_plan_destroy(nullptr);
  ASSERT_EQ(pool_plan_create(&c.desc, &c.input, &c.output, &plan), POOL_SUCCESS);
  expect_named(pool_plan_kernel_name(plan, nullptr), "name is null");
  expect_named(pool_plan_execute(plan, c.x.data(), c.y.data(), c.indices.data()), "indices");
  pool_plan_destroy(plan);
  EXPECT_TRUE(c.wrote_nothing());
}

TEST(Arguments, MissingAndOverlappingBuffers) {
  for (const uint32_t operation : {POOL_FORWARD, POOL_BACKWARD, POOL_UNPOOL}) {
    Call c;
    c.desc.indices = POOL_INDICES_PLANE;
    if (operation != POOL_FORWARD) c.reverse(operation);
    const auto compute = [&](const void* input, void* output, void* indices) {
      return pool_compute(&c.desc, &c.input, input, &c.output, output,
                          static_cast<int64_t*>(indices));
    };
    EXPECT_TRUE(refuses(compute(nullptr, c.y.data(), c.indices.data()), "input has no data"));
    EXPECT_TRUE(refuses(compute(c.x.data(), nullptr, c.indices.data()), "output has no data"));
    EXPECT_TRUE(refuses(compute(c.x.data(), c.y.data(), nullptr), "indices is null"));
    EXPECT_TRUE(refuses(compute(&c.y[7], c.y.data(), c.indices.data()), "overlaps the input"));
    EXPECT_TRUE(refuses(compute(c.x.data(), c.y.data(), &c.y[6]), "overlaps the indices"));
    EXPECT_TRUE(c.wrote_nothing());
    c.input.shape[0] = c.output.shape[0] = 0;
    EXPECT_EQ(compute(nullptr, nullptr, nullptr), POOL_SUCCESS) << pool_last_error();
  }
}

TEST(Arguments, UnpoolingRefusesAnIndexOutsideTheOutput) {
  for (const int64_t index : Shape{-1, 16, INT64_MIN, INT64_MAX}) {
    Call call;
    call.reverse(POOL_UNPOOL);
    call.indices[7] = index;
    EXPECT_TRUE(refuses(call.compute(), std::to_string(index).c_str()));
    EXPECT_TRUE(call.wrote_nothing());
  }
}

TEST(Arguments, UnpoolingInfersWhatTheWindowsCover) {
  Call c;
  c.reverse(POOL_UNPOOL);
  const auto infer = [&] { return pool_infer_output(&c.desc, &c.input, &c.output); };
  c.desc.kernel_size[0] = 3, c.desc.padding_before[1] = 1;
  ASSERT_EQ(infer(), POOL_SUCCESS);
  EXPECT_EQ(Shape(c.output.shape, c.output.shape + 4), (Shape{1, 2, 5, 3}));
  c.desc.padding_after[1] = 4;
  EXPECT_TRUE(refuses(infer(), "padding exceeds"));
  c.desc.padding = POOL_PADDING_SAME_UPPER;
  ASSERT_EQ(infer(), POOL_SUCCESS);
  EXPECT_EQ(Shape(c.output.shape, c.output.shape + 4), (Shape{1, 2, 4, 4}));
  c.desc.window = POOL_WINDOW_GLOBAL;
  EXPECT_TRUE(refuses(infer(), "fixed window"));
}

TEST(Arguments, GradientsIgnoreIndicesOutsideTheirWindow) {
  Call call;
  call.reverse(POOL_BACKWARD);
  const Shape indices = {-1, 16, INT64_MIN, INT64_MAX, 15, (1LL << 32) + 2, 0, 5};
  for_each_isa([&] {
    for (uint32_t layout = POOL_LAYOUT_PLAIN; layout <= POOL_LAYOUT_BLOCKED_16; ++layout) {
      call.input.layout = call.output.layout = layout;
      EXPECT_EQ(compute(call.desc, call.input, call.output, Values(8, 1), indices).values,
                Values(32));
    }
  });
}

TEST(Structs, OfALaterReleaseAreTakenWhileTheirNewFieldsAreZero) {
  Call call;
  struct {
    pool_desc_t desc;
    int64_t added;
  } later = {call.desc, 0};
  struct {
    pool_tensor_t tensor;
    int64_t added;
  } output = {{}, 1};
  later.desc.struct_size = sizeof later;
  output.tensor.struct_size = sizeof output;
  ASSERT_EQ(pool_infer_output(&later.desc, &call.input, &output.tensor), POOL_SUCCESS);
  EXPECT_EQ(output.tensor.struct_size, sizeof output);
  EXPECT_EQ(output.tensor.shape[3], 2);
  EXPECT_EQ(output.added, 0);
  later.added = 1;
  EXPECT_TRUE(refuses(pool_infer_output(&later.desc, &call.input, &output.tensor), "does not know",
                      POOL_UNSUPPORTED));
}

TEST(Threads, TheCountIsCheckedAndKept) {
  const int32_t usual = pool_get_thread_count();
  ASSERT_EQ(pool_set_thread_count(usual + 1), POOL_SUCCESS);
  EXPECT_TRUE(refuses(pool_set_thread_count(-1), "thread count"));
  EXPECT_TRUE(refuses(pool_set_thread_count(1025), "thread count"));
  EXPECT_EQ(pool_get_thread_count(), usual + 1);
  ASSERT_EQ(pool_set_thread_count(0), POOL_SUCCESS);
  EXPECT_EQ(pool_get_thread_count(), usual);
}

TEST(Threads, ShareAPlanButNotTheirMessages) {
  const Call call;
  pool_plan_t* plan = nullptr;
  ASSERT_EQ(pool_plan_create(&call.desc, &call.input, &call.output, &plan), POOL_SUCCESS);
  const auto work = [&](int number) {
    EXPECT_STREQ(pool_last_error(), "");
    const Values x(32, number);
    for (int round = 0; round < 200; ++round) {
      Values y(8);
      const pool_status_t status = pool_set_thread_count(-number);
      ASSERT_EQ(pool_plan_execute(plan, x.data(), y.data(), nullptr), POOL_SUCCESS);
      ASSERT_EQ(y, Values(8, number));
      ASSERT_TRUE(refuses(status, std::to_string(-number).c_str()));
    }
  };
  std::array threads = {std::thread(work, 1), std::thread(work, 2), std::thread(work, 3)};
  for (std::thread& thread : threads) thread.join();
  pool_plan_destroy(plan);
}

}  // namespace
}  // namespace pool::test
