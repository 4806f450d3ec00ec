#include "parser/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace bench {
namespace {

template <class T>
bool parse_whole(std::string_view text, T& value) {
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  return result.ec == std::errc() && result.ptr == text.data() + text.size();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = text.find(separator)) != text.npos; text.remove_prefix(end + 1)) {
    pieces.push_back(text.substr(0, end));
  }
  pieces.push_back(text);
  return pieces;
}

bool is_among(std::string_view list, std::string_view word) {
  return std::ranges::count(split(list, ' '), word) != 0;
}

std::string replace_all(std::string_view text, std::string_view old_part,
                        std::string_view new_part) {
  std::string result;
  for (size_t start = 0; (start = text.find(old_part)) != text.npos;) {
    result.append(text.substr(0, start)).append(new_part);
    text.remove_prefix(start + old_part.size());
  }
  return result.append(text);
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::string lower_case(std::string_view text) {
  std::string result;
  for (const unsigned char letter : text) result += static_cast<char>(std::tolower(letter));
  return result;
}

std::string in_quotes(std::string_view text) {
  constexpr size_t longest = 200;
  std::string result = "'";
  for (const unsigned char letter : text.substr(0, longest)) {
    result += std::iscntrl(letter) ? '?' : static_cast<char>(letter);
  }
  return result + (text.size() > longest ? "...'" : "'");
}

int64_t parse_size(std::string_view text) {
  int64_t value = 0;
  if (!parse_whole(text, value) || value < 0 || value > max_size) {
    throw SyntaxError(in_quotes(text) + " is not a whole number from 0 to 2^40");
  }
  return value;
}

float parse_float(std::string_view text) {
  float value = 0;
  if (!parse_whole(text, value) || std::isnan(value)) {
    throw SyntaxError(in_quotes(text) + " is not a number that f32 holds");
  }
  return value;
}

}  // namespace bench
