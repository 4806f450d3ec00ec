#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "parser/problem.hpp"
#include "parser/text.hpp"

namespace bench {

// A value and its spellings, separated by spaces. The first is the one that is printed.
template <class T>
struct Named {
  T value;
  std::string_view spellings;
};

inline constexpr Named<Type> type_names[] = {
    {Type::f32, "f32"}, {Type::bf16, "bf16"}, {Type::f16, "f16"}, {Type::f64, "f64"},
    {Type::s32, "s32"}, {Type::s8, "s8"},     {Type::u8, "u8"}};

inline constexpr Named<Tag> tag_names[] = {
    {Tag::plain, "nchw abx ncw ncdhw abc abcd abcde"},
    {Tag::channels_last, "nhwc axb nwc ndhwc acb acdb acdeb"},
    {Tag::blocked4, "nChw4c aBx4b nCw4c nCdhw4c aBc4b aBcd4b aBcde4b"},
    {Tag::blocked8, "nChw8c aBx8b nCw8c nCdhw8c aBc8b aBcd8b aBcde8b"},
    {Tag::blocked16, "nChw16c aBx16b nCw16c nCdhw16c aBc16b aBcd16b aBcde16b"}};

inline constexpr Named<Pass> direction_names[] = {
    {Pass::inference, "FWD_I"}, {Pass::training, "FWD_D"}, {Pass::backward, "BWD_D"}};

inline constexpr Named<Algorithm> algorithm_names[] = {
    {Algorithm::max, "max pooling_max"},
    {Algorithm::average_with_padding, "avg_p pooling_avg_include_padding"},
    {Algorithm::average_without_padding, "avg_np pooling_avg_exclude_padding"}};

template <class T, size_t count>
std::string name_of(const Named<T> (&table)[count], T value) {
  const std::string_view spellings = std::ranges::find(table, value, &Named<T>::value)->spellings;
  return std::string(spellings.substr(0, spellings.find(' ')));
}

// Ignores letter case.
template <class T, size_t count>
T parse_name(const Named<T> (&table)[count], std::string_view text) {
  std::string choices;
  for (const Named<T>& entry : table) {
    for (const std::string_view spelling : split(entry.spellings, ' ')) {
      if (lower_case(spelling) == lower_case(text)) return entry.value;
    }
    choices += " " + name_of(table, entry.value);
  }
  throw SyntaxError(in_quotes(text) + " is not one of:" + choices);
}

}  // namespace bench
