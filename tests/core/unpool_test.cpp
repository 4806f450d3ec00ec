// Unpooling in any layouts, types and numbering against a plain loop.
#include "cpu/ops/unpool/unpool.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "core/describe.hpp"
#include "core/random_layout.hpp"
#include "core/refusal.hpp"
#include "core/rounds.hpp"
#include "core/tensor_data.hpp"
#include "cpu/ops/unpool/reference.hpp"
#include "cpu/ops/unpool/strided.hpp"

namespace pool::test {
namespace {

using Sizes = std::array<int64_t, 5>;

// Dense, or cut out of a tensor that is longer on some axes.
Layout random_view(Random& random, Format format, const Sizes& sizes) {
  Sizes parent = sizes;
  if (random.one_in(2)) {
    for (int64_t& size : parent) size += random.pick({0, 0, 1, 3});
  }
  Layout layout = layout_of(format, sizes);
  layout.strides = layout_of(format, parent).strides;
  layout.offset = random.pick({0, 7});
  return layout;
}

Unpool random_unpool(Random& random, int64_t elements, bool allows_any_layout) {
  Sizes small = {random.between(1, 2), random.pick({1, 2, 3, 5, 16, 19, 70}),
                 random.pick({1, 1, 2}), random.pick({1, 3, 9}), 1};
  small[4] = random.between(1, 1 + elements / (small[0] * small[1] * small[2] * small[3]));
  Sizes large = small;
  for (int axis = 2; axis < 5; ++axis) large[axis] *= random.between(1, 2);
  const Format format = random.up_to(Format::blocked_16);
  const auto layout = [&](const Sizes& sizes) {
    if (allows_any_layout && random.one_in(6)) return arbitrary_layout(random, sizes);
    return random_view(random, random.one_in(4) ? random.up_to(Format::blocked_16) : format, sizes);
  };
  Unpool unpool{{random_type(random), layout(small)}, {}};
  unpool.output = {unpool.input.type, layout(large)};
  unpool.output.layout.padded_offsets = {};
  if (!traits(unpool.input.type).is_float) {
    unpool.input.zero_point = unpool.output.zero_point = random.pick({0, 5});
  }
  unpool.index_kind = random.pick(
      {IndexKind::plane, IndexKind::plane, IndexKind::tensor, IndexKind::tensor_column_major});
  return unpool;
}

int64_t pixels_of(const Layout& layout) {
  return layout.sizes[2] * layout.sizes[3] * layout.sizes[4];
}

struct UnpoolTrial {
  // Indices either rise through their plane, as a pooling's do, or are anywhere in it.
  UnpoolTrial(const Unpool& unpool, Random& random)
      : unpool(unpool),
        input(unpool.input.type, unpool.input.layout, random),
        indices(DataType::s64, unpool.input.layout, random),
        output(unpool.output.type, unpool.output.layout, random) {
    const int64_t pixels = pixels_of(output.layout);
    const int64_t spread = random.pick<int64_t>({3, 3, pixels});
    const int64_t slope = random.pick<int64_t>({1, pixels / pixels_of(input.layout)});
    int64_t number = 0;
    for_each_position(input.layout, [&](const Dims& at) {
      const int64_t plane = spans_tensor() ? number / pixels_of(input.layout) : 0;
      const int64_t pixel = number++ % pixels_of(input.layout) * slope + random.between(0, spread);
      indices.set(at, plane * pixels + pixel % pixels);
    });
  }

  bool spans_tensor() const { return unpool.index_kind != IndexKind::plane; }
  int64_t index_limit() const {
    return spans_tensor() ? output.layout.element_count() : pixels_of(output.layout);
  }

  Dims random_position(Random& random) const {
    Dims at{};
    for (int axis = 0; axis < 5; ++axis) at[axis] = random.between(0, input.layout.sizes[axis] - 1);
    return at;
  }

  TensorData expected() const {
    TensorData result = output;
    result.zero_padding();
    for_each_position(result.layout,
                      [&](const Dims& at) { result.set(at, unpool.output.zero_point); });
    const bool is_reversed = unpool.index_kind == IndexKind::tensor_column_major;
    const std::array order = is_reversed ? std::array{2, 3, 4, 1, 0} : std::array{4, 3, 2, 1, 0};
    const int bytes = traits(input.type).bytes;
    for_each_position(input.layout, [&](const Dims& from) {
      Dims to = from;
      auto rest = static_cast<int64_t>(indices.at(from));
      for (const int axis : std::span(order).first(spans_tensor() ? 5 : 3)) {
        to[axis] = rest % result.layout.sizes[axis];
        rest /= result.layout.sizes[axis];
      }
      std::memcpy(&result.bytes[result.index_of(to) * bytes],
                  &input.bytes[input.index_of(from) * bytes], bytes);
    });
    return result;
  }

  std::string check(Placement placement, const TensorData& expected,
                    const std::function<void(const Buffers&)>& execute) const {
    const GuardedBuffer from = guarded_copy(input, placement);
    const GuardedBuffer where = guarded_copy(indices, placement);
    const GuardedBuffer to = guarded_copy(output, placement);
    execute(
        {input.base_for(from.data()), output.base_for(to.data()), indices.base_for(where.data())});
    if (!to.surroundings_are_intact()) return "bytes next to the output were written";
    TensorData actual = output;
    std::copy_n(to.data(), to.size(), actual.bytes.data());
    return compare(actual, expected, [](const Dims& at) { return "wrong at " + describe(at, 5); });
  }

  Unpool unpool;
  TensorData input;
  TensorData indices;
  TensorData output;
};

TEST(Unpool, PlacesEachElementAndTheLastOfEqualIndices) {
  for (int64_t round = 0; round < scaled_rounds(400); ++round) {
    const uint64_t seed = first_seed() + round;
    const CrashNote note("POOL_TEST_SEED=" + std::to_string(seed));
    Random random(seed);
    UnpoolTrial trial(random_unpool(random, random.pick({100, 100, 4000}), true), random);
    if (random.one_in(4)) {
      trial.indices.set(trial.random_position(random), random.between(0, trial.index_limit() - 1));
    }
    const auto execute = [&](const Buffers& buffers) { UnpoolPlan(trial.unpool).execute(buffers); };
    const auto define = [&](const Buffers& buffers) {
      unpool_by_definition(trial.unpool, buffers);
    };
    const TensorData expected = trial.expected();
    ASSERT_EQ(trial.check(placements[seed % 3], expected, execute), "") << note.text();
    ASSERT_EQ(trial.check(placements[seed % 3], expected, define), "") << note.text();
  }
}

TEST(Unpool, TakesViewsOnTheFastLoopsWithAnyThreadCount) {
  for (int64_t round = 0; round < scaled_rounds(24); ++round) {
    const uint64_t seed = first_seed() + round;
    const CrashNote note("POOL_TEST_SEED=" + std::to_string(seed));
    Random random(seed);
    const UnpoolTrial trial(random_unpool(random, 40000, false), random);
    const TensorData expected = trial.expected();
    for (const int threads : {1, 3}) {
      const auto execute = [&](const Buffers& buffers) {
        EXPECT_TRUE(try_strided_unpool(trial.unpool, buffers, threads));
      };
      ASSERT_EQ(trial.check(Placement::at_end, expected, execute), "") << note.text();
    }
  }
}

TEST(Unpool, OfAnEmptyInputFillsTheOutputWithTheZeroPoint) {
  const Tensor input{DataType::u8, row_major_layout(Sizes{1, 2, 1, 1, 0}), 1, 5};
  const Tensor output{DataType::u8, row_major_layout(Sizes{1, 2, 1, 1, 2}), 1, 5};
  std::array<uint8_t, 5> result{};
  UnpoolPlan({input, output}).execute({nullptr, result.data(), nullptr});
  EXPECT_EQ(result, (std::array<uint8_t, 5>{5, 5, 5, 5, 0}));
}

TEST(Unpool, RefusesOneBadIndexAnywhereAndWritesNothing) {
  for (int64_t round = 0; round < scaled_rounds(400); ++round) {
    const uint64_t seed = first_seed() + round;
    const CrashNote note("POOL_TEST_SEED=" + std::to_string(seed));
    Random random(seed);
    UnpoolTrial trial(random_unpool(random, 100, true), random);
    const auto bad =
        random.pick<int64_t>({-1, trial.index_limit(), int64_t{1} << 32, INT64_MIN, INT64_MAX});
    store_index(DataType::s64, trial.indices.bytes.data(),
                trial.indices.index_of(trial.random_position(random)), bad);
    const auto execute = [&](const Buffers& buffers) {
      EXPECT_TRUE(
          refuses([&] { UnpoolPlan(trial.unpool).execute(buffers); }, std::to_string(bad).c_str()));
    };
    ASSERT_EQ(trial.check(placements[seed % 3], trial.output, execute), "") << note.text();
  }
}

}  // namespace
}  // namespace pool::test
