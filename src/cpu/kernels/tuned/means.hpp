// The reductions that take a mean.
#pragma once

#include "cpu/kernels/tuned/reductions.hpp"

POOL_BEGIN_VECTOR_CODE

// Sums in f32. Bytes are divided for real, which rounds exactly below `largest_exact_divisor`.
template <class T, int Bytes>
struct Mean : VectorReduction<Mean<T, Bytes>, T, float, Bytes> {
  using Base = VectorReduction<Mean, T, float, Bytes>;
  using Tag = typename Base::Tag;
  using Vector = typename Base::Vector;
  using Divisor = Vector;  // holds weight(count)
  template <int Other>
  using Resized = Mean<T, Other>;
  static constexpr bool divides = true;

  POOL_INLINE explicit Mean(const ReductionSettings& /*settings*/) {}
  // The weight of a product is the product of the weights.
  POOL_INLINE static float weight(int64_t count) {
    return std::is_integral_v<T> ? static_cast<float>(count) : 1 / static_cast<float>(count);
  }
  POOL_INLINE static Divisor divisor(int64_t count) { return hn::Set(Tag(), weight(count)); }
  POOL_INLINE static Vector decode(hn::Vec<typename Base::Stored> stored) {
    return widen<T>(Tag(), stored);
  }
  POOL_INLINE static auto encode(Vector sum, Divisor divisor) {
    if constexpr (std::is_integral_v<T>) {
      return hn::DemoteTo(typename Base::Stored(), hn::NearestInt(hn::Div(sum, divisor)));
    } else {
      return narrow<T>(Tag(), hn::Mul(sum, divisor));
    }
  }
  POOL_INLINE static Vector merge(Vector sum, Vector value) { return hn::Add(sum, value); }

  Vector start = hn::Zero(Tag());
};
inline constexpr int64_t largest_exact_divisor = 65535;

// Sums up to `largest_byte_window` bytes in 16 bits.
template <class T, int Bytes>
struct ByteMean : VectorReduction<ByteMean<T, Bytes>, T, int16_t, Bytes> {
  using Base = VectorReduction<ByteMean, T, int16_t, Bytes>;
  using Tag = typename Base::Tag;
  using Vector = typename Base::Vector;
  struct Divisor {
    Vector count;
    Vector reciprocal;  // in 65536ths, rounded down
  };
  template <int Other>
  using Resized = ByteMean<T, Other>;
  static constexpr bool divides = true;

  POOL_INLINE explicit ByteMean(const ReductionSettings& /*settings*/) {}
  POOL_INLINE static Divisor divisor(int64_t count) {
    const auto reciprocal = static_cast<int16_t>(65535 / static_cast<uint32_t>(count));
    return {hn::Set(Tag(), static_cast<int16_t>(count)), hn::Set(Tag(), reciprocal)};
  }
  POOL_INLINE static Vector decode(hn::Vec<typename Base::Stored> stored) {
    return hn::PromoteTo(Tag(), stored);
  }
  // The estimate falls short of the quotient by less than 1.5, so one step up at most rounds it.
  // Signed sums are first raised by an even amount, which keeps ties going to even.
  POOL_INLINE static auto encode(Vector sum, const Divisor& divisor) {
    const Tag d;
    const hn::RebindToUnsigned<Tag> natural;
    if constexpr (std::is_signed_v<T>) sum = hn::Add(sum, hn::ShiftLeft<7>(divisor.count));
    const Vector estimate = hn::BitCast(
        d, hn::MulHigh(hn::BitCast(natural, sum), hn::BitCast(natural, divisor.reciprocal)));
    const Vector rest = hn::Sub(sum, hn::Mul(estimate, divisor.count));
    const Vector excess = hn::Add(hn::Add(rest, rest), hn::And(estimate, hn::Set(d, 1)));
    Vector mean = hn::Sub(estimate, hn::VecFromMask(d, hn::Gt(excess, divisor.count)));
    if constexpr (std::is_signed_v<T>) mean = hn::Sub(mean, hn::Set(d, 128));
    return hn::DemoteTo(typename Base::Stored(), mean);
  }
  POOL_INLINE static Vector merge(Vector sum, Vector value) { return hn::Add(sum, value); }

  Vector start = hn::Zero(Tag());
};
inline constexpr int64_t largest_byte_window = 128;

template <int Bytes>
struct EvenAndOdd {
  hn::Vec<hn::CappedTag<float, Bytes / sizeof(float)>> even, odd;
};

// Sums the even and the odd lanes of bf16 apart, which widens them without a shuffle.
template <int Bytes>
struct BfloatMean
    : VectorReduction<BfloatMean<Bytes>, Bfloat16, uint16_t, Bytes, EvenAndOdd<Bytes>> {
  using Stored = hn::CappedTag<uint16_t, Bytes / sizeof(uint16_t)>;
  using Floats = hn::Repartition<float, Stored>;
  using Words = hn::Repartition<uint32_t, Stored>;
  using Sums = EvenAndOdd<Bytes>;
  using Divisor = hn::Vec<Floats>;
  template <int Other>
  using Resized = BfloatMean<Other>;
  static constexpr bool divides = true;

  POOL_INLINE explicit BfloatMean(const ReductionSettings& /*settings*/) {}
  POOL_INLINE static Divisor divisor(int64_t count) {
    return Mean<Bfloat16, Bytes>::divisor(count);
  }
  POOL_INLINE static Sums decode(hn::Vec<Stored> stored) {
    const auto pairs = hn::BitCast(Words(), stored);
    return {hn::BitCast(Floats(), hn::ShiftLeft<16>(pairs)),
            hn::BitCast(Floats(), hn::And(pairs, hn::Set(Words(), 0xffff0000)))};
  }
  // A NaN here has the payload of a bf16 or none, so rounding cannot carry out of it.
  POOL_INLINE static hn::Vec<Stored> encode(const Sums& sums, Divisor divisor) {
    const auto rounded = [&](auto sum) POOL_INLINE_LAMBDA {
      const auto bits = hn::BitCast(Words(), hn::Mul(sum, divisor));
      const auto is_odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(Words(), 1));
      return hn::Add(hn::Add(bits, hn::Set(Words(), 0x7fff)), is_odd);
    };
    return hn::BitCast(Stored(), hn::OrAnd(hn::ShiftRight<16>(rounded(sums.even)),
                                           rounded(sums.odd), hn::Set(Words(), 0xffff0000)));
  }
  POOL_INLINE static Sums merge(const Sums& sums, const Sums& values) {
    return {hn::Add(sums.even, values.even), hn::Add(sums.odd, values.odd)};
  }

  Sums start = {hn::Zero(Floats()), hn::Zero(Floats())};
};

// The fastest mean where lanes never move, and where they are also folded onto one another.
template <class T, int Bytes>
using FoldedMean = std::conditional_t<sizeof(T) == 1, ByteMean<T, Bytes>, Mean<T, Bytes>>;
template <class T, int Bytes>
using LaneMean =
    std::conditional_t<std::is_same_v<T, Bfloat16>, BfloatMean<Bytes>, FoldedMean<T, Bytes>>;

POOL_END_VECTOR_CODE
