#include "cpu/kernels/general/convert.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

template <class FromTag, class ToTag, class Convert>
POOL_INLINE void convert_run(FromTag from_tag, const void* source, ToTag to_tag, void* destination,
                             int64_t count, const Convert& convert) {
  const auto* from = static_cast<const hn::TFromD<FromTag>*>(source);
  auto* to = static_cast<hn::TFromD<ToTag>*>(destination);
  int64_t done = 0;
#pragma GCC unroll 2
  for (; done + lanes_of<ToTag> <= count; done += lanes_of<ToTag>) {
    hn::StoreU(convert(hn::LoadU(from_tag, from + done)), to_tag, to + done);
  }
  if (const int64_t rest = count - done; rest > 0) {
    store_first(convert(load_first(from_tag, from + done, rest)), to_tag, to + done, rest);
  }
}

template <class T>
void store_integers_as(const int32_t* from, void* to, int64_t count) {
  using Tag = std::conditional_t<sizeof(T) == 8, FullTag<T>, hn::Rebind<T, IntTag>>;
  convert_run(hn::Rebind<int32_t, Tag>(), from, Tag(), to, count, [](auto value) {
    if constexpr (sizeof(T) == 8) {
      return hn::PromoteTo(Tag(), value);
    } else if constexpr (sizeof(T) == 4) {
      return value;
    } else {
      // Highway 1.0's DemoteTo does not saturate every 32-bit value on every target.
      return hn::DemoteTo(Tag(), hn::Clamp(value, hn::Set(ints, std::numeric_limits<T>::lowest()),
                                           hn::Set(ints, std::numeric_limits<T>::max())));
    }
  });
}

// Cuts each double to the precision of f32, setting the last bit kept if any was lost.
POOL_INLINE Doubles rounded_to_odd(Doubles value) {
  const hn::RebindToUnsigned<DoubleTag> words;
  const auto lost = hn::Set(words, (uint64_t{1} << 29) - 1);
  const auto bits = hn::BitCast(words, value);
  return hn::BitCast(doubles, hn::AndNot(lost, hn::Or(bits, hn::Add(hn::And(bits, lost), lost))));
}

POOL_INLINE Doubles rounded_to_integer(const Rescale& rescale, Doubles value) {
  const Doubles almost_half = hn::Set(doubles, 0x1.fffffffffffffp-2);
  const Doubles whole = rescale.rounding == Rescale::Rounding::integer_ties_away
                            ? hn::Trunc(hn::Add(value, hn::CopySignToAbs(almost_half, value)))
                            : hn::Round(value);
  const Doubles stored = hn::Clamp(hn::Add(whole, hn::Set(doubles, rescale.zero_point)),
                                   hn::Set(doubles, INT32_MIN), hn::Set(doubles, INT32_MAX));
  return hn::IfThenElse(hn::Eq(value, value), stored, hn::Set(doubles, rescale.integer_for_nan));
}

POOL_INLINE Doubles scaled(const Rescale& rescale, Doubles value) {
  const Doubles shifted = hn::Sub(value, hn::Set(doubles, rescale.offset));
  return hn::IfThenElse(hn::Eq(value, hn::Set(doubles, rescale.sentinel)),
                        hn::Set(doubles, rescale.replacement),
                        hn::Mul(shifted, hn::Set(doubles, rescale.factor)));
}

}  // namespace

void widen_to_floats(DataType type, const void* from, float* to, int64_t count) {
  visit_lane_type(type, [&]<class T>(T) {
    convert_run(StoredTag<T, FloatTag>(), from, floats, to, count,
                [](auto stored) { return widen<T>(floats, stored); });
  });
}

void narrow_floats(DataType type, const float* from, void* to, int64_t count) {
  visit_lane_type(type, [&]<class T>(T) {
    convert_run(floats, from, StoredTag<T, FloatTag>(), to, count,
                [](Floats value) { return narrow<T>(floats, value); });
  });
}

void widen_bytes(const uint8_t* from, int32_t* to, int64_t count) {
  convert_run(StoredTag<uint8_t, FloatTag>(), from, ints, to, count,
              [](auto stored) { return hn::PromoteTo(ints, stored); });
}

void store_integers(DataType type, const int32_t* from, void* to, int64_t count) {
  visit_type(type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) store_integers_as<T>(from, to, count);
  });
}

Ints rescaled(const Rescale& rescale, Doubles lower, Doubles upper) {
  lower = scaled(rescale, lower);
  upper = scaled(rescale, upper);
  if (rescale.gives_integers()) {
    return from_doubles(ints, rounded_to_integer(rescale, lower),
                        rounded_to_integer(rescale, upper));
  }
  if (rescale.rounding == Rescale::Rounding::odd_float) {
    lower = rounded_to_odd(lower);
    upper = rounded_to_odd(upper);
  }
  return as_ints(from_doubles(floats, lower, upper));
}

[[gnu::flatten]] void rescale_run(const Rescale& rescale, bool holds_integers, Word* values,
                                  int64_t count) {
  convert_run(ints, values, ints, values, count, [=](Ints bits) {
    const DoublePair pair = holds_integers ? to_doubles(bits) : to_doubles(as_floats(bits));
    return rescaled(rescale, pair.lower, pair.upper);
  });
}

POOL_END_GENERAL_CODE
