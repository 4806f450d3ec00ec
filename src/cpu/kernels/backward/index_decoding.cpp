#include "cpu/kernels/interface/index_decoding.hpp"

#include "cpu/kernels/reducer/reader.hpp"
#include "cpu/kernels/simd/vectors.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

POOL_INLINE Ints set(int32_t value) { return hn::Set(ints, value); }

// Exact for a dividend below 2^21, and 0 for an inverse of 0.
// Adding 2^23 rounds, and leaves the result in the low bits.
POOL_INLINE Ints quotient(Ints dividend, float inverse) {
  const Floats estimate = hn::MulAdd(hn::Add(hn::ConvertTo(floats, dividend), splat(0.5F)),
                                     splat(inverse), splat(-0.5F));
  return hn::And(as_ints(hn::Add(estimate, splat(0x1.8p23F))), set(0x3fffff));
}

// `decode(run, position, amount, is_inside)` gives offsets, and sets which of them are good.
template <class Decode>
POOL_INLINE void decode_runs(const IndexRuns& runs, const Decode& decode) {
  const int64_t length = runs.length;
  for (int64_t run = 0; run < runs.count; ++run) {
    int32_t* const offsets = runs.offsets[run];
    const auto take = [&](int64_t at, auto amount) POOL_INLINE_LAMBDA {
      hn::Mask<IntTag> is_inside;
      const Ints offset = decode(run, at, amount, is_inside);
      store(hn::Or(offset, hn::VecFromMask(ints, hn::Not(is_inside))), offsets, at, Whole());
    };
    if (length < vector_lanes) {
      take(0, AtMost{length + (runs.step == length ? (runs.count - 1 - run) * length : 0)});
    } else {
      cover(0, length, vector_lanes, [&](int64_t at) POOL_INLINE_LAMBDA { take(at, Whole()); });
    }
  }
}

// The axes before `First` have windows of one position. Where `IsDense`, offsets count as indices
// do.
template <int First, bool IsDense>
void decode_indices_from(const IndexDecoder& decoder, const IndexRuns& given) {
  const FullTag<int64_t> longs;
  const IndexRuns runs = given;
  const Ints row_offset = set(decoder.row_offset);
  const Ints column_stride = set(decoder.column_stride);
  const float inverses[2] = {decoder.inverses[0], decoder.inverses[1]};
  const Ints index_steps[2] = {set(decoder.index_steps[0]), set(decoder.index_steps[1])};
  decode_runs(runs, [&](int64_t run, int64_t at, auto amount, auto& is_inside) POOL_INLINE_LAMBDA {
    const auto entries = [&](const int32_t* table)
                             POOL_INLINE_LAMBDA { return load(ints, table, at, Whole()); };
    const auto part = [&](int lane) POOL_INLINE_LAMBDA {
      return as_ints(
          hn::Sub(load(longs, runs.indices, run * runs.step + at + lane, after(amount, lane)),
                  hn::Set(longs, runs.first_index + run * runs.index_step)));
    };
    const Ints lower = part(0);
    const Ints upper = part(vector_lanes / 2);
    Ints rest = hn::Sub(hn::ConcatEven(ints, upper, lower), entries(decoder.first_indices));
    const Ints excess =
        hn::Or(hn::ConcatOdd(ints, upper, lower), hn::And(rest, set(-IndexDecoder::longest_reach)));
    is_inside = hn::Eq(excess, set(0));
    Ints offset = hn::Add(hn::Add(entries(decoder.offsets), row_offset),
                          IsDense ? rest : hn::Mul(rest, column_stride));
    unrolled<2 - First>([&](int turn) POOL_INLINE_LAMBDA {
      const int axis = First + turn;
      const Ints wholes = quotient(rest, inverses[axis]);
      rest = hn::Sub(rest, hn::Mul(wholes, index_steps[axis]));
      if (!IsDense) offset = hn::Add(offset, hn::Mul(wholes, set(decoder.extra_strides[axis])));
      is_inside = hn::And(is_inside, hn::Lt(wholes, entries(decoder.sizes[axis])));
    });
    is_inside = hn::And(is_inside, hn::Lt(rest, entries(decoder.sizes[2])));
    return offset;
  });
}

}  // namespace

void decode_taps(const TapDecoder& decoder, const IndexRuns& given) {
  const IndexRuns runs = given;
  decode_runs(runs, [&](int64_t run, int64_t at, auto amount, auto& is_inside) POOL_INLINE_LAMBDA {
    const Ints tap = load_as<uint8_t>(ints, runs.indices, run * runs.step + at, amount);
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

void decode_indices(const IndexDecoder& decoder, const IndexRuns& runs) {
  if (decoder.inverses[0] != 0) return decode_indices_from<0, false>(decoder, runs);
  const bool is_dense = decoder.column_stride == 1 && decoder.extra_strides[1] == 0;
  (is_dense ? decode_indices_from<1, true> : decode_indices_from<1, false>)(decoder, runs);
}

POOL_END_VECTOR_CODE
