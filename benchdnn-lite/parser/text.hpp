#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The largest number in a problem, and the most elements in a tensor or a window.
inline constexpr int64_t max_size = int64_t{1} << 40;

// Keeps empty pieces, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string lower_case(std::string_view text);

// For messages: shortened, and with control characters replaced.
std::string in_quotes(std::string_view text);

// From 0 to max_size.
int64_t parse_size(std::string_view text);

float parse_float(std::string_view text);

}  // namespace bench
