// Reading and writing one element of any type, at any alignment: the definition of each conversion.
#pragma once

#include <cstdint>

#include "common/data_type.hpp"

namespace pool {

// How a value halfway between two integers is rounded.
enum class Ties : uint8_t { to_even, away_from_zero };

double round_to_integer(double value, Ties ties);

// Exact for every type but s64 and u64 beyond 2^53.
double load_element(DataType type, const void* base, int64_t index);

// Floats round once, to nearest even. Integers round to nearest even and saturate; NaN becomes 0,
// or the lowest value for s32, as in oneDNN.
void store_element(DataType type, void* base, int64_t index, double value);

// Holds any stored integer, and any window's sum of them. Storing saturates.
using Integer = __int128_t;
Integer load_integer(DataType type, const void* base, int64_t index);
void store_integer(DataType type, void* base, int64_t index, Integer value);
// The divisor is a whole number.
Integer exact_quotient(Integer dividend, double divisor, Ties ties);

// For u8, s32 and s64.
int64_t load_index(DataType type, const void* base, int64_t index);
void store_index(DataType type, void* base, int64_t index, int64_t value);

}  // namespace pool
