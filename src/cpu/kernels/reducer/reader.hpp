// The front of a reducer: stored elements become lanes of its working type.
#pragma once

#include "cpu/kernels/interface/kernel.hpp"
#include "cpu/kernels/reducer/folds.hpp"
#include "cpu/kernels/simd/amounts.hpp"
#include "cpu/kernels/simd/byte_sums.hpp"
#include "cpu/kernels/simd/unrolling.hpp"

POOL_BEGIN_VECTOR_CODE

// Exact, for a stored type that is no wider than the lanes.
template <class Element, class D, class Amount>
POOL_INLINE hn::Vec<D> load_as(D d, const void* base, int64_t at, const Amount& amount) {
  using Work = hn::TFromD<D>;
  if constexpr (std::is_same_v<Element, Bfloat16> && std::is_same_v<Amount, Whole> &&
                vector_bytes >= 32 && 4 * lanes_of<D> == vector_bytes) {
    return load_upper_halves(d, static_cast<const uint16_t*>(base) + at);
  }
  const auto stored = load(StoredTag<Element, D>(), base, at, amount);
  if constexpr (std::is_same_v<Element, Work>) {
    return stored;
  } else if constexpr (std::is_same_v<Work, float>) {
    return widen<Element>(d, stored);
  } else if constexpr (std::is_same_v<Work, double> && sizeof(Element) < 4) {
    return hn::PromoteTo(d, widen<Element>(hn::Rebind<float, D>(), stored));
  } else {
    return hn::PromoteTo(d, stored);
  }
}

// A magnitude times a power of two. Multiplying a subnormal takes some CPUs 150 cycles, so its
// bits become the fraction of `least`, which is the least normal number times the same.
template <class V>
POOL_INLINE V scaled_magnitude(V value, V weight, V least) {
  const V magnitude = hn::Abs(value);
  const auto is_subnormal =
      hn::Lt(magnitude, hn::Set(hn::DFromV<V>(), std::numeric_limits<hn::TFromV<V>>::min()));
  return hn::IfThenElse(is_subnormal, hn::Sub(hn::Or(magnitude, least), least),
                        hn::Mul(hn::IfThenZeroElse(is_subnormal, magnitude), weight));
}
template <class Work>
POOL_INLINE Work scaled_least_normal(double weight) {
  return weight < 1 ? 0 : static_cast<Work>(weight * std::numeric_limits<Work>::min());
}

// Reading::any, which is a call so that it costs little code.
hn::Vec<FullTag<float>> read_any(FullTag<float> d, const Constants& constants, const void* base,
                                 int64_t at, Within amount);
hn::Vec<FullTag<double>> read_any(FullTag<double> d, const Constants& constants, const void* base,
                                  int64_t at, Within amount);

struct Cursor {
  const void* values;
  const void* indices;
};

template <Reducer R, int Bytes>
class Reader {
  using Folds = Folder<R.work, R.fold, Bytes>;
  using Work = typename Folds::Work;
  using Tag = typename Folds::Tag;
  using Vector = typename Folds::Vector;
  using State = typename Folds::State;

 public:
  POOL_INLINE explicit Reader(const Operands& operands)
      : values_(operands.from_values),
        indices_(operands.from_indices),
        constants_(*operands.constants),
        element_bytes_(traits(operands.constants->element).bytes),
        operand_(hn::Set(Tag(), operand_of(*operands.constants))),
        second_operand_(second_operand_of(*operands.constants)) {}

  // Loads through one cursor share its address, which the compiler would otherwise compute for
  // each.
  POOL_INLINE Cursor moved(Cursor cursor, int64_t at) const {
    const int bytes = R.reading == Reading::any ? element_bytes_ : traits(R.element).bytes;
    constexpr int index_bytes = R.reading == Reading::states        ? sizeof(Work)
                                : R.reading == Reading::matching_u8 ? 1
                                                                    : 4;
    constexpr bool reads_indices = R.reading == Reading::states || matches_indices(R.reading);
    return {advanced(cursor.values, at * bytes),
            reads_indices ? advanced(cursor.indices, at * index_bytes) : nullptr};
  }
  POOL_INLINE Cursor moved(int64_t at) const { return moved({values_, indices_}, at); }

  // The elements at an offset, as the tap with an index.
  template <class Amount>
  POOL_INLINE State read(Cursor cursor, int64_t at, int64_t index, const Amount& amount) const {
    const Vector values = read_values(cursor.values, at, amount);
    if constexpr (R.reading == Reading::states) {
      return Folds::reindexed(
          {values, load(typename Folds::IndexTag(), cursor.indices, at, amount)}, index);
    } else if constexpr (Folds::has_indices) {
      return {values, Folds::indices_of(index)};
    } else if constexpr (matches_indices(R.reading)) {
      using Stored = std::conditional_t<R.reading == Reading::matching_u8, uint8_t, int32_t>;
      const auto indices = load_as<Stored>(typename Folds::IndexTag(), cursor.indices, at, amount);
      return {hn::IfThenElseZero(hn::RebindMask(Tag(), hn::Eq(indices, Folds::indices_of(index))),
                                 values)};
    } else {
      return {values};
    }
  }

  template <class Amount>
  POOL_INLINE State read(int64_t at, int64_t index, const Amount& amount) const {
    return read({values_, indices_}, at, index, amount);
  }

  POOL_INLINE static void prefetch_at(Cursor cursor, int64_t at) {
    prefetch(static_cast<const Lane<TypeOf<R.element>>*>(cursor.values), at);
  }

  // For two vectors that follow one another, which may be two cache lines.
  POOL_INLINE static void prefetch_pair(Cursor cursor, int64_t at) {
    prefetch_at(cursor, at);
    if constexpr (fills_line) prefetch_at(cursor, at + Folds::lanes);
  }
  static constexpr bool fills_line = Folds::lanes * traits(R.element).bytes == 64;

  // Bytes can be summed a full vector of them at a time, into some of the lanes.
  static constexpr bool sums_bytes = R.fold == Fold::add && sizeof(TypeOf<R.element>) == 1;
  POOL_INLINE State read_byte_sums(int64_t at) const {
    return {hn::Sub(sum_neighbours(Tag(), read_raised_bytes(at)),
                    sum_equal_neighbours(hn::Add(operand_, hn::Set(Tag(), raise))))};
  }

  // Or in neighbouring pairs, which fill the lanes.
  static constexpr bool sums_pairs = sums_bytes && sizeof(Work) == 2;
  POOL_INLINE State read_pairs(int64_t at) const {
    const hn::Repartition<TypeOf<R.element>, Tag> bytes;
    const hn::Rebind<std::conditional_t<R.element == DataType::s8, int16_t, uint16_t>, Tag> d;
    const auto pairs = hn::BitCast(d, load(bytes, values_, at, Whole()));
    const auto firsts = R.element == DataType::s8 ? hn::ShiftRight<8>(hn::ShiftLeft<8>(pairs))
                                                  : hn::And(pairs, hn::Set(d, 0xff));
    const Vector sums = hn::BitCast(Tag(), hn::Add(firsts, hn::ShiftRight<8>(pairs)));
    return {R.reading == Reading::shifted ? hn::Sub(sums, hn::Add(operand_, operand_)) : sums};
  }

  // Or lane by lane in 16 bits, for up to 128 taps. A full vector of bytes gives four of sums.
  POOL_INLINE void sum_bytes(int64_t at, int64_t step, int64_t count, State* sums) const {
    const Vector excess =
        hn::Mul(hn::Add(operand_, hn::Set(Tag(), raise)), hn::Set(Tag(), static_cast<Work>(count)));
    LaneSums lane_sums;
#pragma GCC unroll 2
    for (; count > 0; --count, at += step) lane_sums.add(read_raised_bytes(at));
    uint16_t in_order[vector_bytes];
    lane_sums.store(in_order);
    unrolled<4>([&](int part) POOL_INLINE_LAMBDA {
      sums[part] = {
          hn::Sub(load_as<uint16_t>(Tag(), in_order, part * Folds::lanes, Whole()), excess)};
    });
  }

 private:
  // Makes signed bytes unsigned.
  static constexpr int raise = R.element == DataType::s8 ? 128 : 0;

  POOL_INLINE hn::Vec<FullTag<uint8_t>> read_raised_bytes(int64_t at) const {
    const FullTag<uint8_t> d;
    const auto bytes = load(d, values_, at, Whole());
    if constexpr (R.reading == Reading::truth) return hn::Min(bytes, hn::Set(d, 1));
    return hn::Xor(bytes, hn::Set(d, raise));
  }

  POOL_INLINE static Work operand_of(const Constants& constants) {
    if constexpr (R.reading == Reading::flipped) return constants.flips ? -0.0F : 0.0F;
    if constexpr (R.reading == Reading::half_keys) return constants.key_offset;
    if constexpr (R.reading == Reading::shifted) return static_cast<Work>(constants.zero_point);
    if constexpr (R.reading == Reading::weighted || R.reading == Reading::scaled_squares)
      return static_cast<Work>(constants.weight);
    if constexpr (R.reading == Reading::numbers) return constants.term == Term::nan_count ? 1 : 0;
    return 0;
  }

  POOL_INLINE Vector second_operand_of(const Constants& constants) const {
    if constexpr (R.reading == Reading::scaled_squares)
      return hn::Set(Tag(), scaled_least_normal<Work>(constants.weight));
    if constexpr (R.reading == Reading::numbers)
      return hn::VecFromMask(Tag(), hn::Eq(operand_, hn::Zero(Tag())));
    return hn::Set(Tag(), static_cast<Work>(constants.key_mask));
  }

  template <class Amount>
  POOL_INLINE Vector read_values(const void* values, int64_t at, const Amount& amount) const {
    if constexpr (R.reading == Reading::any) {
      return read_any(Tag(), constants_, values, at, as_range(amount, at));
    } else {
      const Vector value = load_as<TypeOf<R.element>>(Tag(), values, at, amount);
      if constexpr (R.reading == Reading::flipped)
        return R.fold == Fold::max ? flipped_and_quiet(value, operand_) : hn::Xor(value, operand_);
      if constexpr (R.reading == Reading::half_keys)
        return hn::Add(flip_negatives(value, second_operand_), operand_);
      if constexpr (R.reading == Reading::keys) return hn::Xor(value, second_operand_);
      if constexpr (R.reading == Reading::shifted) return hn::Sub(value, operand_);
      if constexpr (R.reading == Reading::truth) return hn::Min(value, hn::Set(Tag(), 1));
      if constexpr (R.reading == Reading::weighted) return hn::Mul(value, operand_);
      if constexpr (R.reading == Reading::squared) return hn::Mul(value, value);
      if constexpr (R.reading == Reading::scaled_squares) {
        const Vector scaled = scaled_magnitude(value, operand_, second_operand_);
        return hn::Mul(scaled, scaled);
      }
      if constexpr (R.reading == Reading::numbers)
        return hn::IfThenElse(hn::IsNaN(value), operand_, hn::And(value, second_operand_));
      return value;
    }
  }

  const void* values_;
  const void* indices_;
  const Constants& constants_;
  int element_bytes_;
  Vector operand_;
  Vector second_operand_;
};

POOL_END_VECTOR_CODE
