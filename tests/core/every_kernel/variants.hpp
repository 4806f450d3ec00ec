// The paths through each kernel, and the lengths that each can be given.
#pragma once

#include <span>

#include "cpu/kernels/interface/kernel.hpp"

namespace pool::test {

// In vectors: under one but not half, half, one, up to two, and four or more.
enum class Length : uint8_t { part, half, one, two, several };

// The kinds of problem that lead to a kernel.
enum class Family : uint8_t {
  dear_elements,
  small_windows,
  large_windows,
  long_rows,
  short_sliding,
  long_sliding,
  sliding_along_row,
  uneven_divisors,
  strided_planes,
  phased_planes,
  squares,
  walks,
  fixed_walks,
  adaptive_rows,
  disjoint_gradients,
  gradients,
  short_gradients,
  walked_gradients,
  phased_gradients,
};

struct Given {
  Reducer reducer;
  int lanes;
  Length length;
};

struct Variant {
  const AnyKernel* kernel;
  const char* name;
  Family family;
  bool (*takes)(const Operands&);
  int64_t (*length_of)(const Operands&);  // what it lays its lanes along
  bool (*can_be)(const Given&);
  AnyKernel* rival = nullptr;  // is switched off, since it would take some lengths
};

// A call belongs to the first that fits.
std::span<const Variant> all_variants();

}  // namespace pool::test
