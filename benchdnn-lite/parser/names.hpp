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
    {Type::f32, "f32"},         {Type::bf16, "bf16"},       {Type::f16, "f16"},
    {Type::f64, "f64"},         {Type::f8_e5m2, "f8_e5m2"}, {Type::f8_e4m3, "f8_e4m3"},
    {Type::s32, "s32"},         {Type::s8, "s8"},           {Type::u8, "u8"},
    {Type::s4, "s4"},           {Type::u4, "u4"},           {Type::e8m0, "e8m0"},
    {Type::f4_e2m1, "f4_e2m1"}, {Type::f4_e3m0, "f4_e3m0"}, {Type::s64, "s64"}};

inline constexpr Named<Pass> direction_names[] = {{Pass::inference, "FWD_I forward_inference"},
                                                  {Pass::training, "FWD_D forward_training"},
                                                  {Pass::backward, "BWD_D backward_data"}};

inline constexpr Named<Accumulation> accumulation_names[] = {
    {Accumulation::strict, "strict"}, {Accumulation::relaxed, "relaxed"},
    {Accumulation::any, "any"},       {Accumulation::s32, "s32"},
    {Accumulation::f32, "f32"},       {Accumulation::f16, "f16"}};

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
