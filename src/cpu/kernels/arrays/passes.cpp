// The table of passes, and those that work on flags and on sums.
#include "cpu/kernels/arrays/bits.hpp"
#include "cpu/kernels/arrays/conversions.hpp"
#include "cpu/kernels/arrays/folds.hpp"
#include "cpu/kernels/arrays/selection.hpp"

namespace pool::POOL_ISA {
namespace {

using namespace arrays;

void to_truth(uint8_t* bytes, int64_t count) {
  for (int64_t at = 0; at < count; ++at) bytes[at] = bytes[at] != 0 ? 1 : 0;
}

void exclude(uint8_t* __restrict flags, const uint8_t* __restrict masked, int64_t count) {
  for (int64_t at = 0; at < count; ++at) flags[at] &= masked[at] != 0 ? 0 : 0xff;
}

void mark_absent(uint8_t* __restrict flags, const int32_t* __restrict counts, int64_t count,
                 int32_t least) {
  for (int64_t at = 0; at < count; ++at) flags[at] = counts[at] < least ? 1 : 0;
}

void square(double* values, int64_t count) {
  for (int64_t at = 0; at < count; ++at) values[at] *= values[at];
}

void take_roots(double* values, int64_t count) {
  for (int64_t at = 0; at < count; ++at) values[at] = __builtin_sqrt(values[at]);
}

template <class Real>
void divide(Real* __restrict values, int64_t count, Counts by) {
  const auto all = static_cast<Real>(by.all);
  if (by.counts != nullptr) {
    for (int64_t at = 0; at < count; ++at) values[at] /= static_cast<Real>(by.counts[at]);
  } else if ((by.all & (by.all - 1)) == 0) {
    for (int64_t at = 0; at < count; ++at) values[at] *= 1 / all;
  } else {
    for (int64_t at = 0; at < count; ++at) values[at] /= all;
  }
}

double* plane_of(States moments, MomentPlane plane) {
  return reinterpret_cast<double*>(moments.first + plane * moments.distance);
}

void start_moments(States moments, const uint8_t* __restrict present, int64_t count) {
  const double* __restrict const pivots = plane_of(moments, pivot_plane);
  double* __restrict const distances = plane_of(moments, distance_plane);
  double* __restrict const squares = plane_of(moments, square_plane);
  double* __restrict const counts = plane_of(moments, count_plane);
  // NaN for an infinity, which has no distance from itself.
  for (int64_t at = 0; at < count; ++at) distances[at] = squares[at] = pivots[at] * 0;
  if (present != nullptr) return convert<double, uint8_t>(present, counts, count);
  for (int64_t at = 0; at < count; ++at) counts[at] = 1;
}

void find_variances(States moments, double* __restrict variances, int64_t count, double ddof) {
  const double* const distances = plane_of(moments, distance_plane);
  const double* const squares = plane_of(moments, square_plane);
  const double* const counts = plane_of(moments, count_plane);
  for (int64_t at = 0; at < count; ++at) {
    const double spread = squares[at] * counts[at] - distances[at] * distances[at];
    variances[at] = (spread <= 0 ? 0 : spread) / (counts[at] * (counts[at] - ddof));
  }
}

void split_words(int64_t* __restrict numbers, int64_t* __restrict highs, int64_t count,
                 bool is_signed) {
  const int64_t mask = is_signed ? -1 : int64_t{UINT32_MAX};
  for (int64_t at = 0; at < count; ++at)
    highs[at] = numbers[at] >> 32 & mask, numbers[at] &= UINT32_MAX;
}

// Rounds down, and leaves the remainder. The quotient has under 40 bits, so f64 misses it by one at
// most.
[[gnu::always_inline]] inline int64_t take_quotient(int64_t& dividend, int64_t divisor,
                                                    double inverse) {
  auto quotient =
      static_cast<int64_t>(static_cast<double>(dividend) * inverse + 0x1p40) - (int64_t{1} << 40);
  dividend -= quotient * divisor;
  const int64_t miss = dividend < 0 ? -1 : dividend >= divisor ? 1 : 0;
  dividend -= dividend < 0 ? -divisor : dividend >= divisor ? divisor : 0;
  return quotient + miss;
}

void join_means(int64_t* __restrict lows, const int64_t* __restrict highs, int64_t count,
                Counts by) {
  const auto run = [&](const auto& divisor_of) __attribute__((always_inline)) {
    for (int64_t at = 0; at < count; ++at) {
      const int64_t divisor = divisor_of(at);
      const double inverse = 1 / static_cast<double>(divisor);
      int64_t rest = highs[at] + (lows[at] >> 32);
      const int64_t high = take_quotient(rest, divisor, inverse);
      rest = rest << 32 | (lows[at] & UINT32_MAX);
      const int64_t low = take_quotient(rest, divisor, inverse);
      const int64_t rounded = low + (2 * rest + (low & 1) > divisor ? 1 : 0);
      lows[at] = static_cast<int64_t>((static_cast<uint64_t>(high) << 32) + rounded);
    }
  };
  if (by.counts == nullptr) return run([&](int64_t) { return by.all; });
  run([&](int64_t at) { return by.counts[at] > 1 ? by.counts[at] : 1; });
}

template <class T>
constexpr WidthPasses passes_of_width() {
  using Key = std::make_signed_t<T>;
  WidthPasses passes = {copy<T>,
                        swap_bytes<T>,
                        find_present<T>,
                        to_keys<T>,
                        from_keys<T>,
                        fill_absent<T>,
                        Blocks<Key>::find_modes,
                        Blocks<Key>::find_middles,
                        passes_of<Maximum<Key>>(),
                        {}};
  if constexpr (sizeof(T) > 1) passes.sum = passes_of<Sum<T>>();
  return passes;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it runs at compile time
constinit const ArrayPasses array_passes = [] {
  ArrayPasses passes = {.by_width = {passes_of_width<uint8_t>(), passes_of_width<uint16_t>(),
                                     passes_of_width<uint32_t>(), passes_of_width<uint64_t>()},
                        .real_sum = passes_of<Sum<double>>(),
                        .moments = passes_of<Moments>(),
                        .conversions = {},
                        .to_truth = to_truth,
                        .exclude = exclude,
                        .mark_absent = mark_absent,
                        .square = square,
                        .take_roots = take_roots,
                        .divide_floats = divide<float>,
                        .divide_doubles = divide<double>,
                        .start_moments = start_moments,
                        .find_variances = find_variances,
                        .split_words = split_words,
                        .join_means = join_means};
  list_conversions(passes);
  return passes;
}();

}  // namespace pool::POOL_ISA
