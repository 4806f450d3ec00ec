// Transfers on matrices with any strides, which reorders alone do not reach.
#include "cpu/kernels/transfer.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "common/element.hpp"
#include "core/describe.hpp"
#include "core/rounds.hpp"
#include "core/tensor_data.hpp"

namespace pool::test {
namespace {

using enum DataType;

TensorData random_matrix(Random& random, DataType type, int64_t rows, int64_t columns) {
  const int64_t stride = columns + random.pick({0, 0, 0, 1, 9});
  return {type, strided_layout(std::array{rows, columns}, std::array{stride, int64_t{1}}), random};
}

std::string check(TransferFunction function, bool transposes, const TensorData& source,
                  const TensorData& destination, Placement placement) {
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
    return source.type != actual.type && both_nan ? "" : "wrong at " + describe(at, 2);
  });
}

TEST(Transfer, CopiesAndTransposesEveryType) {
  for (int64_t round = 0; round < scaled_rounds(4000); ++round) {
    const uint64_t seed = first_seed() + round;
    Random random(seed);
    DataType from = random.up_to(u8);
    DataType to = from;
    if (traits(from).bytes <= 4 && random.one_in(2)) (random.one_in(3) ? from : to) = f32;
    if (random.one_in(2)) std::swap(from, to);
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

// Random bits almost never tie.
TEST(Transfer, RoundsTiesToEven) {
  Random random(1);
  for (const DataType type : {bf16, f16, s16, s8, u8}) {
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
