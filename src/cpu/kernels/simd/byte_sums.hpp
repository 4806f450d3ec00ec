// Sums of unsigned bytes, a full vector of them at a time.
#pragma once

#include "cpu/kernels/simd/simd.hpp"

POOL_BEGIN_VECTOR_CODE

// Sums of neighbours, in all or some of the lanes of `d`. The others are zero.
template <class D>
POOL_INLINE hn::Vec<D> sum_neighbours(D d, hn::Vec<FullTag<uint8_t>> bytes) {
#if defined(POOL_ISA_NEON)
  const hn::Vec<FullTag<uint16_t>> pairs(vpaddlq_u8(bytes.raw));
  if constexpr (sizeof(hn::TFromD<D>) == 2)
    return hn::BitCast(d, pairs);
  else
    return hn::BitCast(d, hn::Vec<FullTag<uint32_t>>(vpaddlq_u16(pairs.raw)));
#else
  return hn::BitCast(d, hn::SumsOf8(bytes));
#endif
}

// What that gives where each byte is the value that all lanes hold, which may be any.
template <class V>
POOL_INLINE V sum_equal_neighbours(V value) {
  using T = hn::TFromV<V>;
  if constexpr (isa == Isa::neon) return hn::ShiftLeft<sizeof(T) / 2>(value);
  const auto firsts = hn::Set(FullTag<uint64_t>(), hwy::LimitsMax<hwy::MakeUnsigned<T>>());
  return hn::And(hn::ShiftLeft<3>(value), hn::BitCast(hn::DFromV<V>(), firsts));
}

// A sum of 16 bits for each lane.
class LaneSums {
 public:
  POOL_INLINE LaneSums() : first_(hn::Zero(d)), second_(hn::Zero(d)) {}

  POOL_INLINE void add(hn::Vec<FullTag<uint8_t>> bytes) {
#if defined(POOL_ISA_NEON)
    first_.raw = vaddw_u8(first_.raw, vget_low_u8(bytes.raw));
    second_.raw = vaddw_high_u8(second_.raw, bytes.raw);
#else
    const auto pairs = hn::BitCast(d, bytes);
    first_ = hn::Add(first_, pairs), second_ = hn::Add(second_, hn::ShiftRight<8>(pairs));
#endif
  }

  POOL_INLINE void store(uint16_t (&sums)[vector_bytes]) const {
    if constexpr (isa == Isa::neon) {
      hn::StoreU(first_, d, sums), hn::StoreU(second_, d, sums + vector_bytes / 2);
    } else {  // the first also holds the odd bytes, 256 times
      hn::StoreInterleaved2(hn::Sub(first_, hn::ShiftLeft<8>(second_)), second_, d, sums);
    }
  }

 private:
  static constexpr FullTag<uint16_t> d = {};

  hn::Vec<FullTag<uint16_t>> first_;
  hn::Vec<FullTag<uint16_t>> second_;
};

POOL_END_VECTOR_CODE
