// Reorders on every instruction set against their formula.
#include "cpu/ops/reorder/reorder.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "core/describe.hpp"
#include "core/random_layout.hpp"
#include "core/refusal.hpp"
#include "core/rounds.hpp"
#include "core/tensor_data.hpp"

namespace pool::test {
namespace {

std::vector<int64_t> random_sizes(Random& random) {
  std::vector<int64_t> sizes(random.one_in(8) ? random.between(2, max_rank) : random.between(3, 5),
                             1);
  for (int64_t& size : sizes) size = random.pick({1, 1, 1, 2, sizes.size() > 5 ? 1 : 3});
  sizes[1] = random_length(random, random.pick({4, 20, 70, 300}));
  const int64_t elements = random.one_in(10) ? 12000 : 1500;
  if (!random.one_in(10)) sizes.back() = random_length(random, elements / (sizes[1] + 1));
  return sizes;
}

Reorder random_reorder(Random& random) {
  const std::vector<int64_t> sizes = random_sizes(random);
  const auto layout = [&] {
    Layout result = random.one_in(8) ? arbitrary_layout(random, sizes)
                                     : layout_of(random.up_to(Format::blocked_16), sizes);
    if (random.one_in(8)) result.offset = random.between(1, 50);
    return result;
  };
  const auto type = [&] {
    const DataType drawn = random_type(random);
    return is_wide(drawn) ? DataType::f64 : drawn;
  };
  Reorder reorder{type(), type(), layout(), layout()};
  if (random.one_in(2))
    reorder.destination_type = random.pick({reorder.source_type, DataType::f32});
  if (!random.one_in(3)) return reorder;
  const int any_mask = static_cast<int>(random.between(0, (1 << sizes.size()) - 1));
  const int varying = random.pick({0, 0, 0, 2, any_mask});
  for (int* mask : {&reorder.source_scale_mask, &reorder.destination_scale_mask,
                    &reorder.source_zero_point_mask, &reorder.destination_zero_point_mask}) {
    *mask = random.pick({Reorder::absent, 0, varying});
  }
  if (random.one_in(6)) {
    reorder.accumulate = random.pick({1.0F, -0.3F});
    reorder.accumulate_zero_point = random.pick({0, 5});
  }
  return reorder;
}

// Scales or zero points, broadcast along the axes outside their mask.
struct Parameters {
  Parameters(DataType type, int mask, const Layout& tensor, Random& random) : mask(mask) {
    if (mask == Reorder::absent) return;
    std::vector<int64_t> sizes(tensor.rank);
    for (int axis = 0; axis < tensor.rank; ++axis) {
      sizes[axis] = (mask >> axis & 1) != 0 ? tensor.sizes[axis] : 1;
    }
    data = TensorData(type, row_major_layout(sizes), random);
    for_each_position(data.layout, [&](const Dims& position) {
      data.set(position, type == DataType::s32 ? random.between(-9, 130)
                                               : random.pick({1.0, 0.5, 0.1, 7.3, -2.0}));
    });
  }

  double at(Dims position, double otherwise) const {
    if (mask == Reorder::absent) return otherwise;
    for (int axis = 0; axis < data.layout.rank; ++axis) position[axis] *= mask >> axis & 1;
    return data.at(position);
  }

  int mask;
  TensorData data;
};

struct ReorderTrial {
  ReorderTrial(const Reorder& reorder, Random& random)
      : reorder(reorder),
        source(reorder.source_type, reorder.source, random),
        destination(reorder.destination_type, reorder.destination, random),
        source_scales(DataType::f32, reorder.source_scale_mask, reorder.source, random),
        destination_scales(DataType::f32, reorder.destination_scale_mask, reorder.source, random),
        source_zeros(DataType::s32, reorder.source_zero_point_mask, reorder.source, random),
        destination_zeros(DataType::s32, reorder.destination_zero_point_mask, reorder.source,
                          random) {
    // Left as junk, the source holds all sorts of bit patterns.
    if (!random.one_in(4)) source.fill(random, random_flavour(random));
    if (reorder.accumulate != 0) destination.fill(random, Flavour::ordinary);
  }

  template <class Real>
  double formula(const Dims& position) const {
    Real value = Real(source.at(position)) - Real(source_zeros.at(position, 0));
    // Volatile, so that the product is not fused with the sum.
    volatile const Real scaled = value * Real(source_scales.at(position, 1));
    volatile const Real before =
        reorder.accumulate * (Real(destination.at(position)) - reorder.accumulate_zero_point);
    value = reorder.accumulate != 0 ? scaled + before : scaled;
    return value / Real(destination_scales.at(position, 1)) +
           Real(destination_zeros.at(position, -0.0));
  }

  bool copies_bits() const { return source.type == destination.type && !reorder.has_arithmetic(); }

  TensorData expected() const {
    TensorData result = destination;
    result.zero_padding();
    const int size = traits(source.type).bytes;
    const bool is_wide = source.type == DataType::f64 || result.type == DataType::f64;
    for_each_position(result.layout, [&](const Dims& position) {
      if (copies_bits()) {
        std::memcpy(&result.bytes[result.index_of(position) * size],
                    &source.bytes[source.index_of(position) * size], size);
      } else {
        result.set(position, is_wide ? formula<double>(position) : formula<float>(position));
      }
    });
    return result;
  }

  std::string check(const ReorderPlan& plan, Placement placement, int threads,
                    const TensorData& expected) const {
    const GuardedBuffer from = guarded_copy(source, placement);
    const GuardedBuffer to = guarded_copy(destination, placement);
    from.make_read_only();
    plan.execute({source.base_for(from.data()), destination.base_for(to.data()),
                  static_cast<const float*>(source_scales.data.base()),
                  static_cast<const float*>(destination_scales.data.base()),
                  static_cast<const int32_t*>(source_zeros.data.base()),
                  static_cast<const int32_t*>(destination_zeros.data.base())},
                 threads);
    if (!to.surroundings_are_intact()) return "bytes next to the destination were written";
    TensorData actual = destination;
    std::copy_n(to.data(), to.size(), actual.bytes.data());
    return compare(actual, expected, [&](const Dims& position) -> std::string {
      const double value = actual.at(position);
      if (!copies_bits() && std::isnan(value) && std::isnan(expected.at(position))) return "";
      return "at " + describe(position, actual.layout.rank) + " the result is " + describe(value);
    });
  }

  Reorder reorder;
  TensorData source;
  TensorData destination;
  Parameters source_scales;
  Parameters destination_scales;
  Parameters source_zeros;
  Parameters destination_zeros;
};

TEST(Reorder, FollowsItsFormula) {
  for (int64_t round = 0; round < scaled_rounds(1200); ++round) {
    const uint64_t seed = first_seed() + round;
    Random random(seed);
    const Reorder reorder = random_reorder(random);
    const ReorderTrial trial(reorder, random);
    const TensorData expected = trial.expected();
    for (const Isa isa : available_isas()) {
      const IsaScope scope(isa);
      const ReorderPlan plan(reorder);
      const bool is_scalar = std::strstr(plan.kernel_name(), "scalar") != nullptr;
      if (is_scalar && isa != Isa::scalar) continue;
      const CrashNote note(std::string(plan.kernel_name()) +
                           ", POOL_TEST_SEED=" + std::to_string(seed) + "\n  " +
                           describe(reorder.source_type, reorder.source) + "\n  " +
                           describe(reorder.destination_type, reorder.destination));
      for (const Placement placement : placements) {
        if (is_scalar && placement != placements[seed % 3]) continue;
        ASSERT_EQ(trial.check(plan, placement, round % 40 == 0 ? 3 : 1, expected), "")
            << note.text();
      }
    }
  }
}

TEST(Reorder, RunsTheMainLayoutsAndTypesOnVectorCode) {
  using enum DataType;
  const std::array<int64_t, 4> sizes = {2, 19, 5, 7};
  const std::string name = std::string("libpool:") + isa_name(effective_isa()) + ":reorder";
  for (int formats = 0; formats < 16; ++formats) {
    for (const DataType from : {f32, bf16, f16, s32, s8, u8}) {
      for (const DataType to : {f32, bf16, f16, s32, s8, u8}) {
        Reorder reorder{from, to, layout_of(Format(formats / 4), sizes),
                        layout_of(Format(formats % 4), sizes)};
        ASSERT_EQ(ReorderPlan(reorder).kernel_name(), name);
        reorder.source_scale_mask = reorder.destination_zero_point_mask = 0;
        ASSERT_EQ(ReorderPlan(reorder).kernel_name(), name);
      }
    }
  }
}

Reorder small_reorder(DataType to = DataType::f32) {
  const Layout layout = row_major_layout(std::array<int64_t, 3>{1, 2, 5});
  return {DataType::f32, to, layout, layout};
}

TEST(Reorder, WorksInPlace) {
  Random random(1);
  const Reorder reorder = small_reorder(DataType::s32);
  TensorData data(DataType::f32, reorder.source, random);
  for_each_position(data.layout,
                    [&](const Dims& at) { data.set(at, 10.0 * at[1] + at[2] + 0.25); });
  ReorderPlan(reorder).execute({data.base(), data.base()});
  data.type = DataType::s32;
  for_each_position(data.layout,
                    [&](const Dims& at) { EXPECT_EQ(data.at(at), 10 * at[1] + at[2]); });
}

TEST(Reorder, RefusesBadDescriptions) {
  const auto planning = [](void (*damage)(Reorder&)) {
    Reorder reorder = small_reorder();
    damage(reorder);
    return [reorder] { ReorderPlan{reorder}; };
  };
  EXPECT_TRUE(refuses(planning([](Reorder& r) { r.destination.sizes[2] = 4; }), "differ in shape"));
  EXPECT_TRUE(refuses(planning([](Reorder& r) { r.destination.strides[1] = 4; }), "overlap"));
  EXPECT_TRUE(refuses(planning([](Reorder& r) { r.source.rank = 13; }), "rank"));
  EXPECT_TRUE(refuses(planning([](Reorder& r) { r.source_scale_mask = 8; }), "mask"));
  EXPECT_TRUE(refuses(planning([](Reorder& r) { r.source_zero_point_mask = -2; }), "mask"));
  EXPECT_TRUE(refuses(planning([](Reorder& r) { r.source_type = DataType::s64; }), "s64",
                      Status::unsupported));
}

TEST(Reorder, RefusesBadBuffersAndWritesNothing) {
  Reorder reorder = small_reorder();
  reorder.source_scale_mask = 2;
  const ReorderPlan plan(reorder);
  std::vector<float> memory(22, 3);
  float* const data = memory.data();
  EXPECT_TRUE(refuses([&] { plan.execute({nullptr, data + 10, data + 20}); }, "source has no"));
  EXPECT_TRUE(refuses([&] { plan.execute({data, nullptr, data + 20}); }, "destination has no"));
  EXPECT_TRUE(refuses([&] { plan.execute({data, data + 10, nullptr}); }, "scale has no"));
  EXPECT_TRUE(refuses([&] { plan.execute({data, data + 9, data + 20}); }, "overlaps the source"));
  EXPECT_TRUE(refuses([&] { plan.execute({data, data + 10, data + 9}); }, "source's scale"));
  EXPECT_EQ(memory, std::vector<float>(22, 3));
  plan.execute({data, data + 10, data + 20});
  EXPECT_EQ(memory[19], 9);
}

TEST(Reorder, OfAnEmptyTensorNeedsNoBuffers) {
  const std::array<int64_t, 4> sizes = {0, 3, 4, 4};
  const ReorderPlan plan(
      {DataType::f32, DataType::u8, row_major_layout(sizes), channels_last_layout(sizes)});
  EXPECT_NO_THROW(plan.execute({}));
}

}  // namespace
}  // namespace pool::test
