#include "cpu/kernels/finish/winners.hpp"

#include "cpu/kernels/finish/vectors.hpp"
#include "cpu/kernels/reducers/reader.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

POOL_INLINE Ints set(int32_t value) { return hn::Set(ints, value); }

// Exact for a dividend below 2^21. Adding 2^23 rounds, and leaves the result in the low bits.
POOL_INLINE Ints quotient(Ints dividend, float inverse) {
  const Floats estimate = hn::MulAdd(hn::Add(hn::ConvertTo(floats, dividend), splat(0.5F)),
                                     splat(inverse), splat(-0.5F));
  return hn::And(as_ints(hn::Add(estimate, splat(0x1.8p23F))), set(0x3fffff));
}

// `decode(position, amount, is_inside)` gives offsets, and sets which of them are good.
template <class Decode>
POOL_INLINE void decode_row(int32_t* offsets, int64_t count, const Decode& decode) {
  const auto run = [&](int64_t at, auto amount) POOL_INLINE_LAMBDA {
    hn::Mask<IntTag> is_inside;
    const Ints offset = decode(at, amount, is_inside);
    store(hn::Or(offset, hn::VecFromMask(ints, hn::Not(is_inside))), offsets, at, Whole());
  };
  if (count < vector_lanes) return run(0, AtMost{count});
  cover(0, count, vector_lanes, [&](int64_t at) POOL_INLINE_LAMBDA { run(at, Whole()); });
}

}  // namespace

void decode_taps(const TapDecoder& decoder, const uint8_t* taps, int32_t* offsets, int64_t count) {
  decode_row(offsets, count, [&](int64_t at, auto amount, auto& is_inside) POOL_INLINE_LAMBDA {
    const Ints tap = load_as<uint8_t>(ints, taps, at, amount);
    Ints position = hn::Add(load(ints, decoder.positions, at, Whole()), set(decoder.row_position));
    Ints offset = hn::Add(load(ints, decoder.offsets, at, Whole()), set(decoder.row_offset));
    unrolled<3>([&](int axis) POOL_INLINE_LAMBDA {
      if (axis == 2 && decoder.inverses[1] == 0) return;
      const Ints wholes = axis == 0 ? tap : quotient(tap, decoder.inverses[axis / 2]);
      position = hn::Add(position, hn::Mul(wholes, set(decoder.distance_steps[axis])));
      offset = hn::Add(offset, hn::Mul(wholes, set(decoder.offset_steps[axis])));
    });
    // A field keeps its top bit if the position is not negative, and in the difference if it is not
    // past the last.
    const Ints kept = hn::And(hn::And(position, hn::Sub(set(decoder.past_last), position)),
                              set(TapDecoder::tops));
    is_inside = hn::And(hn::Eq(kept, set(TapDecoder::tops)), hn::Lt(tap, set(decoder.taps)));
    return offset;
  });
}

void decode_indices(const IndexDecoder& decoder, int64_t first, const int64_t* indices,
                    int32_t* offsets, int64_t count) {
  const FullTag<int64_t> longs;
  decode_row(offsets, count, [&](int64_t at, auto amount, auto& is_inside) POOL_INLINE_LAMBDA {
    const auto part = [&](int lane) POOL_INLINE_LAMBDA {
      return as_ints(
          hn::Sub(load(longs, indices, at + lane, after(amount, lane)), hn::Set(longs, first)));
    };
    const Ints lower = part(0);
    const Ints upper = part(vector_lanes / 2);
    Ints rest =
        hn::Sub(hn::ConcatEven(ints, upper, lower), load(ints, decoder.lane_indices, at, Whole()));
    const Ints excess =
        hn::Or(hn::ConcatOdd(ints, upper, lower), hn::And(rest, set(-IndexDecoder::longest_reach)));
    is_inside = hn::Eq(excess, set(0));
    Ints offset = hn::Add(load(ints, decoder.offsets, at, Whole()), set(decoder.row_offset));
    unrolled<2>([&](int axis) POOL_INLINE_LAMBDA {
      Ints wholes = set(0);
      if (decoder.inverses[axis] != 0) {
        wholes = quotient(rest, decoder.inverses[axis]);
        rest = hn::Sub(rest, hn::Mul(wholes, set(decoder.index_steps[axis])));
        offset = hn::Add(offset, hn::Mul(wholes, set(decoder.strides[axis])));
      }
      is_inside = hn::And(is_inside, hn::Lt(wholes, set(decoder.sizes[axis])));
    });
    is_inside = hn::And(is_inside, hn::AndNot(hn::Lt(rest, load(ints, decoder.begins, at, Whole())),
                                              hn::Lt(rest, load(ints, decoder.ends, at, Whole()))));
    return hn::Add(offset, hn::Mul(rest, set(decoder.strides[2])));
  });
}

POOL_END_VECTOR_CODE
