// <pool/pool.hpp>, as a program that has only the public headers sees it.
#include "pool/pool.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <span>
#include <utility>

namespace libpool {
namespace {

using Floats = std::vector<float>;
using Numbers = std::vector<int64_t>;

static_assert(std::is_nothrow_move_constructible_v<Plan> && !std::is_copy_constructible_v<Plan>);
static_assert(!std::is_constructible_v<Span, Floats>, "a temporary would dangle");
static_assert(!std::is_constructible_v<Span, float*>, "a pointer has no length");

const Tensor four = {.shape = {1, 1, 4}};
const Tensor two = {.shape = {1, 1, 2}};
const Desc indexed_max = {.indices = Indices::plane, .kernel_size = {2}, .stride = {2}};

template <class Body>
std::string refusal(const Body& body, Status status = Status::invalid_argument) {
  try {
    body();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), status);
    return error.what();
  }
  return "none";
}

TEST(CppHeader, PoolsAndUnpoolsThroughAnyContiguousRange) {
  const float x[] = {1, 5, 7, 2};
  std::array<float, 2> y = {};
  Numbers indices(2);
  Plan(indexed_max, four, infer_output(indexed_max, four)).run({x, y, indices});
  EXPECT_EQ(y, (std::array<float, 2>{5, 7}));

  Desc unpool = indexed_max;
  unpool.operation = Operation::unpool;
  Floats z(5, 77);
  Plan(unpool, two, four)
      .run({std::as_bytes(std::span(y)), std::span(z), std::span<const int64_t>(indices)});
  EXPECT_EQ(z, (Floats{0, 5, 7, 0, 77}));
}

TEST(CppHeader, PassesTheForwardInput) {
  const Plan plan({.operation = Operation::backward,
                   .reduction = Reduction::lp,
                   .kernel_size = {2},
                   .stride = {2},
                   .power = 2},
                  two, four);
  const Floats gradient = {5, 1}, x = {3, -4, 0, 2};
  Floats result(4);
  EXPECT_EQ(refusal([&] { plan.run({gradient, result}); }), "forward_input is missing");
  plan.run({.input = gradient, .output = result, .forward_input = x});
  EXPECT_EQ(result, (Floats{3, -4, 0, 1}));
}

TEST(CppHeader, CarriesEveryFieldOfADesc) {
  const pool_desc_t made = detail::to_c(Desc{
      Operation(1), Reduction(2), Convention(3), Window(4), Padding(5), Rounding(6), Divisor(7),
      NanRule(8),   Ties(9),      Indices(10),   11,        {12},       {13},        {14},
      {15},         {16},         {0, 0, 17},    18,        19,         true});
  const pool_desc_t expected = {
      sizeof expected, 1,  2,  3, 4, 5, 6, 7, 8, 9, 10, 11, {12}, {13}, {14}, {15}, {16},
      {0, 0, 17},      18, 19, 1};
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(&made, 1)),
                                 std::as_bytes(std::span(&expected, 1))));
}

TEST(CppHeader, DescribesViewsBlocksAndQuantization) {
  const Tensor view = {.data_type = DataType::s16,
                       .layout = Layout::custom,
                       .shape = {1, 1, 2},
                       .scale = 0.5,
                       .zero_point = 2,
                       .strides = {8, 8, 3}};
  EXPECT_EQ(view.buffer_bytes(), 8U);
  EXPECT_EQ(view.buffer_elements(), 4U);
  const Desc copy = {.kernel_size = {1}, .stride = {1}};
  EXPECT_EQ(infer_output(copy, view).buffer_elements(), 2U);
  const int16_t x[] = {4, 0, 0, 10};
  Floats y(2);
  Plan(copy, view, two).run({x, y});
  EXPECT_EQ(y, (Floats{1, 4}));
  const Tensor blocked = {.layout = Layout::custom,
                          .shape = {1, 3, 2},
                          .strides = {8, 8, 4},
                          .blocks = {{.size = 4, .axis = 1}}};
  EXPECT_EQ(blocked.buffer_elements(), 8U);
}

TEST(CppHeader, ThrowsForBadDescriptions) {
  const auto of_input = [](const Tensor& input, Status status = Status::invalid_argument) {
    return refusal([&] { Plan(indexed_max, input, two).part_count(); }, status);
  };
  EXPECT_EQ(of_input({.shape = {1, 4}}), "input must have rank 3, 4 or 5, not 2");
  EXPECT_EQ(of_input({.shape = Numbers(6, 1)}), "input must have rank 3, 4 or 5");
  EXPECT_EQ(of_input({.layout = Layout::custom, .shape = {1, 1, 4}, .strides = Numbers(6, 1)}),
            "input needs one stride for each axis");
  EXPECT_EQ(of_input({.shape = {1, 1, 4}, .strides = {8, 8, 2}}),
            "input has strides or blocks, so it needs Layout::custom");
  EXPECT_EQ(of_input({.blocks = std::vector<Block>(13)}), "input has more than 12 blocks");
  const Desc desc = {.reduction = Reduction::lp,
                     .nan_rule = NanRule::skip_in_sums_too,
                     .kernel_size = {2},
                     .stride = {2},
                     .power = 2};
  EXPECT_NE(refusal([&] { Plan(desc, four, two).part_count(); }, Status::unsupported), "none");
}

TEST(CppHeader, ThrowsForBadBuffersAndWritesNothing) {
  const Plan plan(indexed_max, four, two);
  Floats x(4), y(2, 77), one(1);
  Numbers indices(2, 77), one_index(1);
  const auto of = [&](const Buffers& buffers) { return refusal([&] { plan.run(buffers); }); };
  EXPECT_EQ(of({one, y, indices}), "input has 4 bytes, but needs 16");
  EXPECT_EQ(of({x, one, indices}), "output has 4 bytes, but needs 8");
  EXPECT_EQ(of({x, y, one_index}), "indices has 8 bytes, but needs 16");
  EXPECT_EQ(of({x, y}), "indices is missing");
  EXPECT_EQ(of({indices, y, indices}), "input has the wrong element type");
  EXPECT_EQ(of({x, std::as_const(y), indices}), "output is read-only");
  EXPECT_EQ(of({x, y, std::as_const(indices)}), "indices is read-only");
  EXPECT_EQ(of({x, x, indices}), "the output overlaps the input");
  EXPECT_EQ(y, Floats(2, 77));
  EXPECT_EQ(indices, Numbers(2, 77));
}

template <class T>
std::vector<DataType> types_held() {
  std::vector<DataType> types;
  for (uint32_t type = POOL_F32; type <= POOL_F8_E4M3; ++type) {
    if (detail::holds<T>(DataType(type))) types.push_back(DataType(type));
  }
  return types;
}

TEST(CppHeader, MatchesElementTypes) {
  using enum DataType;
  using Types = std::vector<DataType>;
  struct Half {
    uint16_t bits;
  };
  EXPECT_EQ(types_held<float>(), Types{f32});
  EXPECT_EQ(types_held<double>(), Types{f64});
  EXPECT_EQ(types_held<bool>(), Types{boolean});
  EXPECT_EQ(types_held<int8_t>(), Types{s8});
  EXPECT_EQ(types_held<int16_t>(), Types{s16});
  EXPECT_EQ(types_held<int32_t>(), Types{s32});
  EXPECT_EQ(types_held<long long>(), Types{s64});
  EXPECT_EQ(types_held<uint8_t>(), (Types{u8, boolean, f8_e5m2, f8_e4m3}));
  EXPECT_EQ(types_held<uint16_t>(), (Types{f16, bf16, u16}));
  EXPECT_EQ(types_held<uint32_t>(), Types{u32});
  EXPECT_EQ(types_held<uint64_t>(), Types{u64});
  EXPECT_EQ(types_held<Half>(), (Types{f16, bf16}));
}

TEST(CppHeader, RunsOnTheCallersPoolOrInParts) {
  const Tensor tensor = {.shape = {4, 8, 8192}};
  const Plan plan({.kernel_size = {1}, .stride = {1}}, tensor, tensor);
  Floats x(tensor.buffer_elements()), pooled(x.size()), failed(x.size()), parted(x.size());
  std::iota(x.begin(), x.end(), 1);

  int64_t tasks = 0;
  plan.run_on(
      [&](int64_t count, const auto& task) {
        for (; tasks < count; ++tasks) task(tasks);
        EXPECT_TRUE(pooled == x);
      },
      {x, pooled}, 3);
  EXPECT_EQ(tasks, 3);

  const auto full = [](int64_t, const auto&) { throw std::length_error("full"); };
  EXPECT_THROW(plan.run_on(full, {x, failed}), std::length_error);
  EXPECT_TRUE(failed == x);

  ASSERT_GT(plan.part_count(), 1);
  for (int64_t part = 0; part < plan.part_count(); ++part) plan.run_part({x, parted}, part);
  EXPECT_TRUE(parted == x);
}

TEST(CppHeader, MovesAPlan) {
  Plan first(indexed_max, four, two);
  const Plan second = std::move(first);
  EXPECT_TRUE(second.kernel_name().starts_with("libpool:"));
  // NOLINTNEXTLINE(bugprone-use-after-move): that is what is tested
  EXPECT_EQ(refusal([&] { first.part_count(); }), "plan is null");
}

TEST(CppHeader, ReachesTheLibrarysSettings) {
  set_thread_count(5);
  EXPECT_EQ(get_thread_count(), 5);
  EXPECT_NE(refusal([] { set_thread_count(-1); }), "none");
  set_thread_count(0);
  EXPECT_EQ(version(), pool_version());
}

}  // namespace
}  // namespace libpool
