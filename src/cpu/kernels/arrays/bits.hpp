// The passes that care only for the width of an element. T is the unsigned integer of that width.
#pragma once

#include "cpu/kernels/arrays/vectors.hpp"

namespace pool::POOL_ISA::arrays {

template <class T>
inline constexpr T magnitude_mask = static_cast<T>(~T{0}) >> 1;

template <class T>
void copy(const BlockCopy& given) {
  const BlockCopy block = given;
  constexpr int64_t size = sizeof(T);
  const auto for_each_row = [&](const auto& copy_row) __attribute__((always_inline)) {
    for (int64_t row = 0; row < block.rows; ++row)
      copy_row(block.to + row * block.to_pitch, block.from + row * block.from_pitch);
  };
  // A step that the compiler knows becomes shuffles.
  const auto with_step = [&](int64_t step) __attribute__((always_inline)) {
    for_each_row([&](std::byte* __restrict to, const std::byte* __restrict from) {
      for (int64_t at = 0; at < block.count; ++at) put<T>(to, at, get<T>(from, at * step));
    });
  };
  const bool is_long = block.to_step == size && block.count >= 8;
  if (is_long && block.from_step == size) {
    for_each_row(
        [&](void* to, const void* from) { __builtin_memcpy(to, from, block.count * size); });
  } else if (is_long && block.from_step == 0) {
    with_step(0);
  } else if (is_long && block.from_step == -size) {
    with_step(-1);
  } else if (is_long && block.from_step == 2 * size) {
    with_step(2);
  } else {
    for_each_row([&](std::byte* to, const std::byte* from) {
      for (int64_t at = 0; at < block.count; ++at)
        put<T>(to + at * block.to_step, 0, get<T>(from + at * block.from_step, 0));
    });
  }
}

template <class T>
void swap_bytes(void* elements, int64_t count) {
  for (int64_t at = 0; at < count; ++at) {
    const T bits = get<T>(elements, at);
    if constexpr (sizeof(T) == 2) put<T>(elements, at, __builtin_bswap16(bits));
    if constexpr (sizeof(T) == 4) put<T>(elements, at, __builtin_bswap32(bits));
    if constexpr (sizeof(T) == 8) put<T>(elements, at, __builtin_bswap64(bits));
  }
}

template <class T>
void find_present(void* __restrict elements, uint8_t* __restrict flags, int64_t count,
                  const AbsenceTest& test) {
  using Signed = std::make_signed_t<T>;
  const T first = test.values[0], second = test.values[1], blank = test.blank;
  const auto most = static_cast<Signed>(test.most_magnitude & magnitude_mask<T>);
  const auto run = [&](bool compares) __attribute__((always_inline)) {
    for (int64_t at = 0; at < count; ++at) {
      const T bits = get<T>(elements, at);
      const int is_present = int{flags[at] != 0} &
                             int{static_cast<Signed>(bits & magnitude_mask<T>) <= most} &
                             (compares ? int{bits != first} & int{bits != second} : 1);
      put<T>(elements, at, is_present != 0 ? bits : blank);
      flags[at] = is_present;
    }
  };
  test.compares ? run(true) : run(false);
}

template <class T>
[[gnu::always_inline]] inline T flip_if_negative(T bits, T flips) {
  return bits ^ (static_cast<std::make_signed_t<T>>(bits) < 0 ? flips : T{0});
}

template <class T>
void to_keys(void* elements, int64_t count, const KeyCoding& coding) {
  using Signed = std::make_signed_t<T>;
  const T negative_flips = coding.negative_flips, flips = coding.flips, zero = coding.other_zero;
  const auto most = static_cast<Signed>(coding.most_magnitude & magnitude_mask<T>);
  for (int64_t at = 0; at < count; ++at) {
    const T bits = get<T>(elements, at);
    const T key = flip_if_negative<T>(bits == zero ? 0 : bits, negative_flips) ^ flips;
    put<T>(elements, at,
           static_cast<Signed>(bits & magnitude_mask<T>) > most ? magnitude_mask<T> : key);
  }
}

template <class T>
void from_keys(void* elements, int64_t count, const KeyCoding& coding) {
  const T negative_flips = coding.negative_flips, flips = coding.flips;
  for (int64_t at = 0; at < count; ++at)
    put<T>(elements, at, flip_if_negative<T>(get<T>(elements, at) ^ flips, negative_flips));
}

template <class T>
void fill_absent(void* __restrict results, const int32_t* __restrict counts, int64_t count,
                 int32_t least, uint64_t fill) {
  for (int64_t at = 0; at < count; ++at) {
    const T absent = counts[at] < least ? static_cast<T>(~T{0}) : 0;
    put<T>(results, at, static_cast<T>((get<T>(results, at) & ~absent) | (fill & absent)));
  }
}

}  // namespace pool::POOL_ISA::arrays
