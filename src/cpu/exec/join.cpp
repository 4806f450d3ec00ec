#include "cpu/exec/join.hpp"

#include <cstring>

namespace pool {
namespace {

using namespace dimension;

// Calls visit(first, count, divisor) for runs of results that are divided alike.
template <class Visit>
void for_each_divisor(const TileContext& context, const Box& tile, const Visit& visit) {
  const SecondRun& second = context.lowered.numerics.second;
  Geometry geometry = context.geometry;
  geometry.divide_by(second.divisor, second.constant_divisor);
  const Range even = intersection(geometry.even_outputs(width), tile[width]);
  if (uneven_axes(geometry) == 0) {
    return visit(0, volume_of(sizes_of(tile)),
                 geometry.constant_divisor * geometry.even_factor(depth) *
                     geometry.even_factor(height) * geometry.even_factor(width));
  }
  int64_t done = 0;
  for (int64_t left = size_of(tile[batch]) * size_of(tile[image]); left > 0; --left) {
    for (int64_t z = tile[depth].begin; z < tile[depth].end; ++z) {
      for (int64_t y = tile[height].begin; y < tile[height].end; ++y) {
        const double row = geometry.constant_divisor * geometry.divisor_factor(depth, z) *
                           geometry.divisor_factor(height, y);
        for (int64_t x = tile[width].begin; x < tile[width].end;) {
          const int64_t pixels = x == even.begin ? std::max<int64_t>(size_of(even), 1) : 1;
          visit(done, pixels * size_of(tile[channel]), row * geometry.divisor_factor(width, x));
          done += pixels * size_of(tile[channel]), x += pixels;
        }
      }
    }
  }
}

// The first may lie in the output, at any alignment.
template <class T>
T load(const void* values, int64_t at) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(values) + at * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void store(void* values, int64_t at, T value) {
  std::memcpy(static_cast<std::byte*>(values) + at * sizeof(T), &value, sizeof(T));
}

void divide_by_numbers(const TileContext& context, const Box& tile, void* sums, const void* nans) {
  const DataType type = context.lowered.reducer().work;
  for_each_divisor(context, tile, [&](int64_t first, int64_t count, double taps) {
    const int64_t offset = first * traits(type).bytes;
    context.epilogue_kernels.divide_by_rest(type, taps,
                                            static_cast<const std::byte*>(nans) + offset,
                                            static_cast<std::byte*>(sums) + offset, count);
  });
}

// Leaves each quotient as the f32 that rounds to the output's type as it would itself.
void divide_in_f64(const TileContext& context, const Box& tile, void* sums) {
  for_each_divisor(context, tile, [&](int64_t first, int64_t count, double divisor) {
    std::array<double, 128> quotients;
    for (const int64_t end = first + count; first < end; first += std::ssize(quotients)) {
      const int64_t size = std::min<int64_t>(std::ssize(quotients), end - first);
      for (int64_t at = 0; at < size; ++at) quotients[at] = load<float>(sums, first + at) / divisor;
      context.epilogue_kernels.from_doubles(context.lowered.output_type, quotients.data(),
                                            static_cast<std::byte*>(sums) + first * sizeof(float),
                                            size);
    }
  });
}

void join_words(const TileContext& context, const Box& tile, void* lows, const void* highs) {
  const Problem& problem = context.problem;
  const DataType type = context.lowered.numerics.epilogue.type;
  for_each_divisor(context, tile, [&](int64_t first, int64_t count, double divisor) {
    for (int64_t at = first; at < first + count; ++at) {
      const Integer sum = (Integer{static_cast<int64_t>(load<double>(highs, at))} << 32) +
                          static_cast<int64_t>(load<double>(lows, at));
      if (type == DataType::f64) {
        store(lows, at, static_cast<double>(sum) / divisor);
      } else {
        store_integer(type, lows, at,
                      exact_quotient(sum, divisor, problem.ties) + problem.destination.zero_point);
      }
    }
  });
}

}  // namespace

void join_sums(const TileContext& context, const Box& tile, void* first, const void* second) {
  const Joining joining = context.lowered.numerics.second.joining;
  if (joining == Joining::quotients) return divide_in_f64(context, tile, first);
  if (joining == Joining::words) return join_words(context, tile, first, second);
  divide_by_numbers(context, tile, first, second);
}

}  // namespace pool
