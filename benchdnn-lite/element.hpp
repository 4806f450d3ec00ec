#pragma once

#include <cstddef>

#include "parser/problem.hpp"

namespace bench {

// The other functions take only such types.
bool is_offered(Type type);

int element_size(Type type);
bool is_integer(Type type);

// The lowest finite value.
double lowest(Type type);

// To the nearest value of the type, ties to even. Integers saturate; others overflow to infinity.
double round_to(Type type, double value);

double load(Type type, const std::byte* address);

// The value must be zero or a normal number that the type holds exactly.
void store(Type type, double value, std::byte* address);

}  // namespace bench
