// Turns what oneDNN prints under ONEDNN_VERBOSE=1 into problems.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "parser/problem.hpp"
#include "parser/words.hpp"

namespace bench {

// False for a line of a list that only quotes the log, in a comment or a name.
bool is_verbose_line(std::string_view line);

// Whether a logger has put a line of the log in quotes, as in {"log": "onednn_verbose,..."}.
bool is_wrapped_verbose_line(std::string_view line);

struct LoggedPooling {
  Words words;  // its options and its descriptor; none if the line is damaged
  int64_t first_line;
  Usage usage;
};

// Gathers the poolings that a log shows as executed, each distinct one once.
class VerboseLog {
 public:
  void add(std::string_view line, int64_t number);

  const std::vector<LoggedPooling>& poolings() const { return poolings_; }

 private:
  std::vector<LoggedPooling> poolings_;
  std::map<Words, size_t> positions_;
};

}  // namespace bench
