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

// Longer names are cut, since every variant of a problem holds a copy.
inline constexpr size_t max_name_bytes = 200;

inline constexpr std::string_view digits = "0123456789";

// Keeps empty pieces, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, char separator);

// Whether the word is one of a list that is separated by spaces.
bool is_among(std::string_view list, std::string_view word);

std::string replace_all(std::string_view text, std::string_view old_part,
                        std::string_view new_part);

// Without the double quotes around it, if it has them.
std::string_view unquoted(std::string_view text);

std::string lower_case(std::string_view text);

// For messages: shortened, and with control characters replaced.
std::string in_quotes(std::string_view text);

// From 0 to max_size.
int64_t parse_size(std::string_view text);

float parse_float(std::string_view text);

}  // namespace bench
