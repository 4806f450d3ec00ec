#include "cpu/exec/overflow.hpp"

#include <cmath>
#include <cstring>

#include "cpu/exec/join.hpp"
#include "cpu/stages/direct.hpp"
#include "cpu/stages/large_window.hpp"

namespace pool {
namespace {

using namespace dimension;

// Results that are redone together, on the stack.
constexpr int64_t piece_size = 128;

// `exponent` is the mask of that field.
template <class Bits>
bool are_finite(const std::byte* values, int64_t count, Bits exponent) {
  Bits misses = 0;
  for (int64_t at = 0; at < count; ++at) {
    Bits bits;
    std::memcpy(&bits, values + at * sizeof(Bits), sizeof(Bits));
    misses |= (bits & exponent) == exponent;
  }
  return misses == 0;
}

// Of f64, f32 or bf16. Junk in unused lanes raises the flag too, so this must be quick.
bool are_finite(DataType type, const View& view) {
  LoopNest nest;
  for (int number = channel; number >= 0; --number)
    nest.add({view.size(number), view.strides[number], view.strides[number], 0});
  const int64_t count = nest.take_contiguous().count;
  bool all = true;
  nest.for_each([&](int64_t at, int64_t, int64_t) {
    const auto* run = static_cast<std::byte*>(view.values) + (view.first + at) * traits(type).bytes;
    all = all && (type == DataType::f64   ? are_finite<uint64_t>(run, count, uint64_t{0x7ff} << 52)
                  : type == DataType::f32 ? are_finite<uint32_t>(run, count, 0x7f800000)
                                          : are_finite<uint16_t>(run, count, 0x7f80));
  });
  return all;
}

View narrowed(View view, const Box& box, std::initializer_list<int> numbers) {
  for (const int number : numbers) {
    view.first += view.distance(number, box[number].begin);
    view.box[number] = box[number];
  }
  return view;
}

void mend_piece(TileContext& context, const View& source, const View& results) {
  const Numerics& numerics = context.lowered.numerics;
  const Box& piece = results.box;
  const Sizes sizes = sizes_of(piece);
  const View from = narrowed(source, piece, {batch, image, channel});
  const auto run = [&](const Constants& constants, void* values) {
    const View to = {values, nullptr, piece, dense_strides(sizes)};
    context.constants = &constants;
    direct.run({context, {&direct, all_axes}, Role::whole, from, to, piece});
    context.constants = &numerics.constants;
  };
  double means[piece_size];
  double nan_counts[piece_size];
  Constants scaled = numerics.constants;
  scaled.weight = std::ldexp(0.25, -std::ilogb(context.geometry.most_taps()));
  run(scaled, means);
  if (context.lowered.runs_twice()) run(numerics.second.constants, nan_counts);
  if (context.lowered.joins()) join_sums(context, piece, means, nan_counts);

  LoopNest nest;
  for (int number = channel; number >= 0; --number)
    nest.add({sizes[number], dense_strides(sizes)[number], results.strides[number], 0});
  nest.for_each([&](int64_t at, int64_t to, int64_t) {
    if (std::isfinite(load_element(numerics.epilogue.type, results.values, results.first + to)))
      return;
    const double mean = load_element(context.lowered.reducer().work, means, at) / scaled.weight;
    store_element(numerics.epilogue.type, results.values, results.first + to, mean);
  });
}

}  // namespace

void mend_overflows(TileContext& context, const View& source, const Box& tile, const View& sink) {
  const Numerics& numerics = context.lowered.numerics;
  if (are_finite(numerics.epilogue.type, sink)) return;
  Sizes most;
  for (int64_t number = channel, room = piece_size; number >= 0; room /= most[number--])
    most[number] = std::min(size_of(tile[number]), room);
  // The order of their sums follows a piece's shape, which must not follow the slices.
  if (may_have_large_windows(context.lowered, all_axes))
    most = {1, 1, 1, 1, 1, context.lowered.vector_lanes()};
  context.reducer = numerics.scaled_reducer;
  for_each_piece(tile, most, [&](const Box& piece) {
    const View results = narrowed(sink, piece, {batch, image, depth, height, width, channel});
    if (!are_finite(numerics.epilogue.type, results)) mend_piece(context, source, results);
  });
  context.reducer = numerics.reducer;
}

}  // namespace pool
