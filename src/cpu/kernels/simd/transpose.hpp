// Transposing a square of elements that is held in registers.
#pragma once

#include "cpu/kernels/simd/simd.hpp"

POOL_BEGIN_VECTOR_CODE

// Interleaves the first half of `Count` rows with the second, within each 128-bit block. Doing so
// log2(side) times transposes a square.
template <int Count, int Rounds, class D>
POOL_INLINE void interleave_halves(D d, hn::Vec<D>* rows) {
#pragma GCC unroll 4
  for (int round = 0; round < Rounds; ++round) {
    hn::Vec<D> mixed[Count];
#pragma GCC unroll 8
    for (int row = 0; row < Count / 2; ++row) {
      mixed[2 * row] = hn::InterleaveLower(d, rows[row], rows[row + Count / 2]);
      mixed[2 * row + 1] = hn::InterleaveUpper(d, rows[row], rows[row + Count / 2]);
    }
#pragma GCC unroll 16
    for (int row = 0; row < Count; ++row) rows[row] = mixed[row];
  }
}

// `first` gets the even 128-bit blocks of both, in order, and `second` the odd ones.
template <class D>
POOL_INLINE void unzip_blocks(D d, hn::Vec<D>& first, hn::Vec<D>& second) {
  if constexpr (lanes_of<D> * sizeof(hn::TFromD<D>) == 32) {
    const auto even = hn::ConcatLowerLower(d, second, first);
    second = hn::ConcatUpperUpper(d, second, first);
    first = even;
  } else {
#if defined(POOL_ISA_AVX512)
    const FullTag<int32_t> words;
    const __m512i low = hn::BitCast(words, first).raw;
    const __m512i high = hn::BitCast(words, second).raw;
    first =
        hn::BitCast(d, hn::Vec512<int32_t>{_mm512_maskz_shuffle_i32x4(0xffff, low, high, 0x88)});
    second =
        hn::BitCast(d, hn::Vec512<int32_t>{_mm512_maskz_shuffle_i32x4(0xffff, low, high, 0xdd)});
#endif
  }
}

// Rows that fill half a block or less are shuffled in pairs, in fewer operations.
template <class D>
POOL_INLINE void transpose_short_rows(D d, hn::Vec<D>* rows) {
  constexpr int pair_count = lanes_of<D> / 2;
  const hn::Twice<D> twice;
  hn::Vec<decltype(twice)> pairs[pair_count];
#pragma GCC unroll 4
  for (int pair = 0; pair < pair_count; ++pair) {
    pairs[pair] = hn::InterleaveLower(twice, hn::ZeroExtendVector(twice, rows[pair]),
                                      hn::ZeroExtendVector(twice, rows[pair + pair_count]));
  }
  interleave_halves<pair_count, __builtin_ctz(pair_count)>(twice, pairs);
#pragma GCC unroll 4
  for (int pair = 0; pair < pair_count; ++pair) {
    rows[2 * pair] = hn::LowerHalf(d, pairs[pair]);
    rows[2 * pair + 1] = hn::UpperHalf(d, pairs[pair]);
  }
}

template <class D>
POOL_INLINE void transpose_long_rows(D d, hn::Vec<D>* rows) {
  constexpr int blocks = lanes_of<D> * sizeof(hn::TFromD<D>) / 16;
  constexpr int block_lanes = lanes_of<D> / blocks;
  // Interleaving stays within blocks, so whole blocks are put in their places first.
  if constexpr (blocks > 1) {
#pragma GCC unroll 2
    for (int round = 0; round < __builtin_ctz(blocks); ++round) {
      const int distance = block_lanes << round;
#pragma GCC unroll 32
      for (int pair = 0; pair < lanes_of<D> / 2; ++pair) {
        const int row = pair / distance * 2 * distance + pair % distance;
        unzip_blocks(d, rows[row], rows[row + distance]);
      }
    }
  }
#pragma GCC unroll 4
  for (int block = 0; block < blocks; ++block) {
    interleave_halves<block_lanes, __builtin_ctz(block_lanes)>(d, rows + block * block_lanes);
  }
}

// `rows` holds as many vectors as each has lanes: two or more, of any type and width.
template <class D>
POOL_INLINE void transpose_square(D d, hn::Vec<D>* rows) {
  if constexpr (lanes_of<D> * sizeof(hn::TFromD<D>) < 16) {
    transpose_short_rows(d, rows);
  } else {
    transpose_long_rows(d, rows);
  }
}

POOL_END_VECTOR_CODE
