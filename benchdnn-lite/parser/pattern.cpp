#include "parser/pattern.hpp"

#include "parser/text.hpp"

namespace bench {

Pattern::Pattern(const std::string& text) {
  if (regcomp(&expression_, text.c_str(), REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0) {
    throw SyntaxError("--match: " + in_quotes(text) + " is not a regular expression");
  }
}

bool Pattern::matches(const Problem& problem) const {
  return regexec(&expression_, to_string(problem).c_str(), 0, nullptr, 0) == 0;
}

}  // namespace bench
