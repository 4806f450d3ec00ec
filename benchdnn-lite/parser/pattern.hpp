#pragma once

#include <regex.h>

#include <string>

#include "parser/problem.hpp"

namespace bench {

// The value of --match: an extended regular expression that ignores case.
class Pattern {
 public:
  explicit Pattern(const std::string& text);
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&expression_); }

  // Anywhere in the problem's full form.
  bool matches(const Problem& problem) const;

 private:
  regex_t expression_{};
};

}  // namespace bench
