// Transfers on matrices with any strides, which reorders alone do not reach.
#include "cpu/kernels/interface/transfer.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <functional>

#include "common/element.hpp"
#include "core/describe.hpp"
#include "core/rounds.hpp"
#include "core/tensor_data.hpp"

namespace pool::test {
namespace {

using enum DataType;

std::pair<DataType, DataType> random_types(Random& random) {
  DataType from = random.up_to(f8_e4m3);
  DataType to = from;
  if (!is_wide(from) && random.one_in(2)) (random.one_in(3) ? from : to) = f32;
  if (random.one_in(2)) std::swap(from, to);
  return {from, to};
}

TensorData random_matrix(Random& random, DataType type, int64_t rows, int64_t columns) {
  const int64_t stride = columns + random.pick({0, 0, 0, 1, 9});
  return {type, strided_layout(std::array{rows, columns}, std::array{stride, int64_t{1}}), random};
}

// A third axis, if the tensors have one, counts layers.
std::string check(const std::function<void(const Transfer&)>& function, bool transposes,
                  const TensorData& source, const TensorData& destination, Placement placement) {
  const Dims& sizes = source.layout.sizes;
  TensorData expected = destination;
  for_each_position(expected.layout, [&](const Dims& to) {
    const Dims from = transposes ? Dims{to[1], to[0]} : to;
    const int bytes = traits(source.type).bytes;
    if (from[0] >= sizes[0] || from[1] >= sizes[1]) return expected.set(to, 0);
    if (source.type != expected.type) {
      return expected.set(to, static_cast<float>(source.at(from)));
    }
    std::memcpy(&expected.bytes[expected.index_of(to) * bytes],
                &source.bytes[source.index_of(from) * bytes], bytes);
  });
  const GuardedBuffer from = guarded_copy(source, placement);
  const GuardedBuffer to = guarded_copy(destination, placement);
  function({from.data(), from.data() + from.size(), source.layout.strides[0], to.data(),
            destination.layout.strides[0], sizes[0], sizes[1], destination.layout.sizes[1]});
  if (!to.surroundings_are_intact()) return "bytes next to the destination were written";
  TensorData actual = destination;
  std::copy_n(to.data(), to.size(), actual.bytes.data());
  return compare(actual, expected, [&](const Dims& at) -> std::string {
    const bool both_nan = std::isnan(actual.at(at)) && std::isnan(expected.at(at));
    return source.type != actual.type && both_nan ? ""
                                                  : "wrong at " + describe(at, source.layout.rank);
  });
}

TEST(Transfer, CopiesAndTransposesEveryType) {
  for (int64_t round = 0; round < scaled_rounds(4000); ++round) {
    const uint64_t seed = first_seed() + round;
    Random random(seed);
    const auto [from, to] = random_types(random);
    const auto length = [&] { return random_length(random, random.pick({4, 17, 40, 140})); };
    const int64_t rows = length();
    const int64_t columns = length();
    const bool transposes = !random.one_in(3);
    const int64_t width = (transposes ? rows : columns) + random.pick({0, 0, 0, 0, 1, 5, 13});
    TensorData source = random_matrix(random, from, rows, columns);
    if (from != to && random.one_in(2)) source.fill(random, random_flavour(random));
    const TensorData destination = random_matrix(random, to, transposes ? columns : rows, width);
    for (const Isa isa : available_isas()) {
      if (isa == Isa::scalar) continue;
      const CrashNote note(isa_name(isa) + (", POOL_TEST_SEED=" + std::to_string(seed)));
      const TransferFunction function = transfer_kernels(isa)->find(from, to, transposes);
      ASSERT_NE(function, nullptr) << note.text();
      ASSERT_EQ(check(function, transposes, source, destination, placements[seed % 3]), "")
          << note.text();
    }
  }
}

// With the layers of a row side by side, or else the rows of a layer.
TensorData random_blocks(Random& random, DataType type, const std::array<int64_t, 3>& sizes,
                         bool layers_adjoin) {
  const auto [rows, block, layers] = sizes;
  const int64_t gap = random.pick({0, 0, 3});
  using Strides = std::array<int64_t, 3>;
  const Strides strides = layers_adjoin ? Strides{layers * block + gap, 1, block}
                                        : Strides{block, 1, rows * block + gap};
  return {type, strided_layout(sizes, strides), random};
}

TEST(Transfer, GathersAndScattersLayersOfBlocks) {
  for (int64_t round = 0; round < scaled_rounds(2000); ++round) {
    const uint64_t seed = first_seed() + round;
    Random random(seed);
    const auto [from, to] = random_types(random);
    const std::array<int64_t, 3> sizes = {random_length(random, random.pick({9, 9, 140})),
                                          random.pick({8, 16}), random.pick({1, 2, 2, 3, 4, 7})};
    const bool gathers = random.one_in(2);
    const TensorData source = random_blocks(random, from, sizes, !gathers);
    const TensorData destination = random_blocks(random, to, sizes, gathers);
    const Layers layers{sizes[2], source.layout.strides[2], destination.layout.strides[2]};
    for (const Isa isa : available_isas()) {
      if (isa == Isa::scalar) continue;
      const CrashNote note(isa_name(isa) + (", POOL_TEST_SEED=" + std::to_string(seed)));
      const LayeredFunction function = transfer_kernels(isa)->find_layered(from, to);
      const auto move = [&](const Transfer& transfer) { function(transfer, layers); };
      ASSERT_EQ(check(move, false, source, destination, placements[seed % 3]), "") << note.text();
    }
  }
}

// Rounding the bits of these would carry into the exponent, or leave an infinity.
TEST(Transfer, KeepsNanWhenNarrowingToBfloat16) {
  Random random(1);
  const Layout layout = row_major_layout(std::array<int64_t, 2>{1, 128});
  const TensorData destination(bf16, layout, random);
  for (const uint32_t nan : {0x7fffffffU, 0xffffffffU, 0x7f800001U}) {
    TensorData source(f32, layout, random);
    for (const int64_t at : {3, 61, 127}) {
      std::memcpy(&source.bytes[source.index_of({0, at}) * sizeof nan], &nan, sizeof nan);
    }
    for (const Isa isa : available_isas()) {
      if (isa == Isa::scalar) continue;
      const TransferFunction function = transfer_kernels(isa)->find(f32, bf16, false);
      EXPECT_EQ(check(function, false, source, destination, Placement::at_end), "")
          << isa_name(isa);
    }
  }
}

// Random bits almost never tie.
TEST(Transfer, RoundsTiesToEven) {
  Random random(1);
  for (const DataType type : {bf16, f16, s16, u16, s8, u8, f8_e5m2, f8_e4m3}) {
    const Layout layout = row_major_layout(std::array<int64_t, 2>{1, 512});
    TensorData source(f32, layout, random);
    const TensorData destination(type, layout, random);
    const double first = type == bf16 ? 128 : type == f16 ? 1024 : -128;
    for (int64_t at = 0; at < 512; ++at) source.set({0, at}, first + 0.5 * at);
    for (const Isa isa : available_isas()) {
      if (isa == Isa::scalar) continue;
      const TransferFunction function = transfer_kernels(isa)->find(f32, type, false);
      EXPECT_EQ(check(function, false, source, destination, Placement::at_end), "")
          << isa_name(isa);
    }
  }
}

}  // namespace
}  // namespace pool::test
