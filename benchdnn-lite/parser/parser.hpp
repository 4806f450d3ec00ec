#pragma once

#include <functional>
#include <istream>
#include <memory>
#include <string>
#include <vector>

#include "parser/problem.hpp"
#include "parser/text.hpp"

namespace bench {

struct ParserInput {
  std::vector<std::string> arguments;
  // Gives null for a file that cannot be read.
  std::function<std::unique_ptr<std::istream>(const std::string& path)> open_file;
  // Where to look for a batch file that is not beside the file that names it.
  std::string inputs_directory;
  size_t max_problems = 1'000'000;
};

// Expands options, descriptors, batch files and logs into problems. An option holds until it is
// given again or until --reset, across files. Throws SyntaxError, which names the file and the
// line.
std::vector<Problem> parse_problems(const ParserInput& input);

}  // namespace bench
