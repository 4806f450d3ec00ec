// The back of a reducer: states become results, or wait in scratch for the next kernel.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"
#include "cpu/kernels/reducer/folds.hpp"
#include "cpu/kernels/simd/amounts.hpp"
#include "cpu/kernels/simd/unrolling.hpp"

POOL_BEGIN_VECTOR_CODE

// Divides each lane by `row` times its own entry in `columns`.
struct LaneDivisors {
  double row;
  const float* columns;
};

template <Reducer R, int Bytes>
class Writer {
  using Folds = Folder<R.work, R.fold, Bytes>;
  using Work = typename Folds::Work;
  using Tag = typename Folds::Tag;
  using Vector = typename Folds::Vector;
  using State = typename Folds::State;
  using Result = TypeOf<R.result>;
  // What quotients are computed in. A vector of sums may make two of these.
  using Real = std::conditional_t<sizeof(Work) == 8 || sizeof(Result) == 8 ||
                                      R.writing == Writing::long_quotient,
                                  double, float>;
  using RealTag = hn::Repartition<Real, Tag>;
  using Reals = hn::Vec<RealTag>;
  static constexpr int real_lanes = lanes_of<RealTag>;

 public:
  static constexpr bool divides = R.writing >= Writing::quotient;

  // Whether a `Divisor` may differ from lane to lane.
  static constexpr bool holds_lane_divisors =
      R.writing == Writing::byte_quotient || (divides && real_lanes == Folds::lanes);

  struct Divisor {
    Reals operand;
    Reals inverse;
    bool multiplies;
    bool is_odd;
    Vector count;       // these two for Writing::byte_quotient
    Vector reciprocal;  // in 65536ths, rounded down
  };

  POOL_INLINE explicit Writer(const Operands& operands)
      : values_(operands.to_values),
        indices_(operands.to_indices),
        writes_results_(operands.writes_results),
        has_byte_indices_(operands.has_byte_indices),
        factor_(R.writing == Writing::requantized ? operands.constants->factor : 1),
        zero_point_(operands.constants->result_zero_point),
        operand_(hn::Set(Tag(), operand_of(operands))),
        key_mask_(hn::Set(Tag(), static_cast<Work>(operands.constants->key_mask))) {}

  POOL_INLINE Divisor divisor(double value) const {
    Divisor divisor{hn::Zero(RealTag()), hn::Zero(RealTag()), false, false,
                    hn::Zero(Tag()),     hn::Zero(Tag())};
    if constexpr (R.writing == Writing::byte_quotient) {
      divisor.count = hn::Set(Tag(), static_cast<Work>(value));
      divisor.reciprocal = hn::Set(Tag(), static_cast<Work>(65535 / static_cast<uint32_t>(value)));
    } else if constexpr (R.writing == Writing::long_quotient) {
      divisor.multiplies = true;
      divisor.operand = hn::Set(RealTag(), 1 / value);
    } else if constexpr (divides) {
      // A power of two has an exact reciprocal, and a change of scale is inexact anyway.
      divisor.multiplies =
          __builtin_bit_cast(uint64_t, value) << 12 == 0 || factor_ < 1 || factor_ > 1 + 0x1p-23F;
      const double operand = divisor.multiplies ? factor_ / value : value;
      divisor.operand = hn::Set(RealTag(), static_cast<Real>(operand));
      divisor.is_odd = value > 0 && value < 0x1p20 && value == (static_cast<int32_t>(value) | 1);
      divisor.inverse = hn::Set(RealTag(), 1 / static_cast<Real>(operand));
    }
    return divisor;
  }

  POOL_INLINE Divisor divisor(const LaneDivisors& divisors) const requires holds_lane_divisors {
    const RealTag d;
    Divisor divisor{
        lane_divisors(divisors, 0), hn::Zero(d), false, false, hn::Zero(Tag()), hn::Zero(Tag())};
    if constexpr (R.writing == Writing::byte_quotient) {
      const auto as_words = [&](const auto& function) POOL_INLINE_LAMBDA {
        const auto half = [&](int lane) POOL_INLINE_LAMBDA {
          const hn::RebindToSigned<RealTag> integers;
          return hn::DemoteTo(hn::Rebind<uint16_t, RealTag>(),
                              hn::ConvertTo(integers, function(lane_divisors(divisors, lane))));
        };
        return hn::BitCast(Tag(),
                           hn::Combine(hn::RebindToUnsigned<Tag>(), half(real_lanes), half(0)));
      };
      divisor.count = as_words([](Reals counts) POOL_INLINE_LAMBDA { return counts; });
      divisor.reciprocal = as_words(
          [&](Reals counts) POOL_INLINE_LAMBDA { return hn::Div(hn::Set(d, 65535), counts); });
    } else {
      divisor.inverse = hn::Div(hn::Set(d, 1), divisor.operand);
    }
    return divisor;
  }

  template <class AnyDivisor, class Amount>
  POOL_INLINE void write(const State& state, const AnyDivisor& divisor, int64_t at,
                         Amount amount) const {
    write_values(state.value, divisor, at, amount);
    if constexpr (Folds::has_indices) write_indices(state.index, at, amount);
  }

  // For full vectors that follow one another.
  POOL_INLINE void write_four(const State* states, const Divisor& divisor, int64_t at) const {
    unrolled<4>([&](int unit) POOL_INLINE_LAMBDA {
      write_values(states[unit].value, divisor, at + unit * Folds::lanes, Whole());
    });
    if constexpr (Folds::has_indices) {
      if constexpr (Folds::lanes * 4 == vector_bytes) {
        const auto words = [&](int unit) POOL_INLINE_LAMBDA {
          return hn::BitCast(FullTag<uint32_t>(), states[unit].index);
        };
        if (has_byte_indices_) {
          return store(pack_bytes({words(0), words(1), words(2), words(3)}), indices_, at, Whole());
        }
      }
      unrolled<4>([&](int unit) POOL_INLINE_LAMBDA {
        write_indices(states[unit].index, at + unit * Folds::lanes, Whole());
      });
    }
  }

  POOL_INLINE void prefetch_results(int64_t at) const {
    prefetch(static_cast<const Lane<Result>*>(values_), at);
  }

  // For two vectors that follow one another, which may be two cache lines.
  POOL_INLINE void prefetch_result_pair(int64_t at) const {
    prefetch_results(at);
    if constexpr (Folds::lanes * sizeof(Result) == 64) prefetch_results(at + Folds::lanes);
  }

 private:
  POOL_INLINE static Work operand_of(const Operands& operands) {
    if constexpr (R.writing == Writing::flipped) {
      return operands.writes_results && operands.constants->flips ? -0.0F : 0.0F;
    }
    return R.writing == Writing::half_keys ? operands.constants->key_offset : 0;
  }

  template <class AnyDivisor, class Amount>
  POOL_INLINE void write_values(Vector value, const AnyDivisor& divisor, int64_t at,
                                Amount amount) const {
    if constexpr (R.writing == Writing::flipped) {
      store(hn::Xor(value, operand_), values_, at, amount);
    } else if constexpr (R.writing == Writing::half_keys) {
      store(flip_negatives(hn::Sub(value, operand_), key_mask_), values_, at, amount);
    } else if constexpr (R.writing == Writing::keys) {
      store(hn::Xor(value, key_mask_), values_, at, amount);
    } else if constexpr (!divides) {
      store(value, values_, at, amount);
    } else if constexpr (R.writing == Writing::byte_quotient &&
                         std::is_same_v<AnyDivisor, Divisor>) {
      store(byte_quotient(value, divisor), values_, at, amount);
    } else if constexpr (real_lanes == Folds::lanes) {
      write_quotient(divide(real(value), divisor, 0), at, amount);
    } else {
      const hn::Half<Tag> half;
      write_quotient(divide(real(hn::LowerHalf(half, value)), divisor, 0), at, amount);
      write_quotient(divide(real(hn::UpperHalf(half, value)), divisor, real_lanes), at + real_lanes,
                     after(amount, real_lanes));
    }
  }

  template <class V>
  POOL_INLINE static Reals real(V sum) {
    if constexpr (std::is_same_v<V, Reals>) {
      return sum;
    } else if constexpr (sizeof(Real) == 8) {
      return hn::PromoteTo(RealTag(), sum);
    } else {
      return widen<Work>(RealTag(), sum);
    }
  }

  POOL_INLINE Reals divide(Reals sum, const Divisor& divisor, int /*lane*/) const {
    return R.writing == Writing::long_quotient || divisor.multiplies
               ? hn::Mul(sum, divisor.operand)
               : scaled(quotient_of(sum, divisor.operand, divisor.inverse, divisor.is_odd));
  }

  POOL_INLINE static Reals lane_divisors(const LaneDivisors& divisors, int lane) {
    const auto columns = load(hn::Rebind<float, RealTag>(), divisors.columns, lane, Whole());
    return hn::Mul(real(columns), hn::Set(RealTag(), static_cast<Real>(divisors.row)));
  }

  POOL_INLINE Reals divide(Reals sum, const LaneDivisors& divisors, int lane) const {
    return scaled(hn::Div(sum, lane_divisors(divisors, lane)));
  }

  POOL_INLINE Reals scaled(Reals quotient) const {
    if constexpr (R.writing != Writing::requantized) return quotient;
    return hn::Mul(quotient, hn::Set(RealTag(), factor_));
  }

  template <class Amount>
  POOL_INLINE void write_quotient(Reals quotient, int64_t at, Amount amount) const {
    const RealTag d;
    const hn::Rebind<Lane<Result>, RealTag> stored;
    if constexpr (std::is_same_v<Result, Real>) {
      store(quotient, values_, at, amount);
    } else if constexpr (std::is_same_v<Result, Bfloat16>) {
      // A NaN here has the payload of a bf16 or none.
      const auto rounded = hn::ShiftRight<16>(round_number_to_bfloat16(d, quotient));
      store(hn::DemoteTo(stored, hn::BitCast(hn::RebindToSigned<RealTag>(), rounded)), values_, at,
            amount);
    } else if constexpr (std::is_enum_v<Result>) {
      store(narrow<Result>(d, quotient), values_, at, amount);
    } else if constexpr (R.writing == Writing::long_quotient) {
      // The first sum drops the reciprocal's error, so that a tie is one again. The second rounds
      // to an integer, in the low bits.
      const Reals rounded =
          hn::Add(hn::Add(quotient, hn::Set(d, 0x1p20)), hn::Set(d, 0x1.8p52 - 0x1p20));
      store(hn::TruncateTo(stored, hn::BitCast(hn::RebindToUnsigned<RealTag>(), rounded)), values_,
            at, amount);
    } else if constexpr (sizeof(Real) == 8) {
      const Reals bounded = hn::Clamp(quotient, hn::Set(d, INT32_MIN), hn::Set(d, INT32_MAX));
      store(hn::DemoteTo(stored, hn::Round(bounded)), values_, at, amount);
    } else {
      // Adding this rounds to an integer, and leaves its two's complement in the low bits.
      constexpr float rounder = 0x1.8p23F;
      using Limits = std::numeric_limits<Result>;
      const hn::RebindToSigned<RealTag> integers;
      const Reals bounded =
          hn::Clamp(quotient, hn::Set(d, static_cast<float>(Limits::lowest() - zero_point_)),
                    hn::Set(d, static_cast<float>(Limits::max() - zero_point_)));
      const auto bias = hn::Set(integers, zero_point_ - __builtin_bit_cast(int32_t, rounder));
      const auto bits = hn::BitCast(integers, hn::Add(bounded, hn::Set(d, rounder)));
      store(hn::DemoteTo(stored, hn::Add(bits, bias)), values_, at, amount);
    }
  }

  // The estimate falls short of the quotient by less than 1.5, so one step up at most rounds it.
  // Signed sums are first raised by an even amount, which keeps ties going to even.
  POOL_INLINE static auto byte_quotient(Vector sum, const Divisor& divisor) {
    const Tag d;
    const hn::RebindToUnsigned<Tag> natural;
    if constexpr (std::is_signed_v<Result>) sum = hn::Add(sum, hn::ShiftLeft<7>(divisor.count));
    const Vector estimate = hn::BitCast(
        d, hn::MulHigh(hn::BitCast(natural, sum), hn::BitCast(natural, divisor.reciprocal)));
    const Vector rest = hn::Sub(sum, hn::Mul(estimate, divisor.count));
    const Vector excess = hn::Add(hn::Add(rest, rest), hn::And(estimate, hn::Set(d, 1)));
    Vector mean = hn::Sub(estimate, hn::VecFromMask(d, hn::Gt(excess, divisor.count)));
    if constexpr (std::is_signed_v<Result>) mean = hn::Sub(mean, hn::Set(d, 128));
    return hn::DemoteTo(hn::Rebind<Result, Tag>(), mean);
  }

  template <class Indices, class Amount>
  POOL_INLINE void write_indices(Indices indices, int64_t at, Amount amount) const {
    if constexpr (sizeof(Work) == 8 && sizeof(hn::TFromV<Indices>) == 8) {
      if (!writes_results_) return store(indices, indices_, at, amount);
      if constexpr (std::is_integral_v<Work>) {
        const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag>(), indices);
        write_indices(hn::TruncateTo(hn::Rebind<uint32_t, Tag>(), bits), at, amount);
      } else {
        write_indices(hn::DemoteTo(hn::Rebind<int32_t, Tag>(), indices), at, amount);
      }
    } else if (has_byte_indices_) {
      store(narrow_to_bytes(hn::BitCast(hn::Rebind<uint32_t, Tag>(), indices)), indices_, at,
            amount);
    } else {
      store(indices, indices_, at, amount);
    }
  }

  void* values_;
  void* indices_;
  bool writes_results_;
  bool has_byte_indices_;
  float factor_;
  int32_t zero_point_;
  Vector operand_;
  Vector key_mask_;
};

POOL_END_VECTOR_CODE
