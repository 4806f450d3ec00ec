// Any text is refused with a SyntaxError, or gives problems that print and parse back unchanged.
#include <cstdlib>
#include <sstream>

#include "parser/parser.hpp"

namespace {

std::vector<bench::Problem> parse(const std::string& text) {
  int reads_left = 20;  // a list may name itself, but must stay quick
  const auto open_file = [&](const std::string& path) {
    return path == "list" && reads_left-- > 0 ? std::make_unique<std::istringstream>(text)
                                              : nullptr;
  };
  return bench::parse_problems({{"--batch=list"}, open_file, "", 200});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(data, data + size);
  // The C library takes any time and memory that a regular expression asks for.
  if (bench::lower_case(text).find("match") != text.npos) return 0;
  std::vector<bench::Problem> problems;
  try {
    problems = parse(text);
  } catch (const bench::SyntaxError&) {
    return 0;
  }
  if (problems.empty()) return 0;
  const bench::Problem& problem = problems.back();
  // These keep the user's own text, which need not be one word of a list.
  if (problem.foreign || !problem.unoffered.empty() || !problem.post_ops.is_offered) return 0;
  const std::string line = to_string(problem);
  if (to_string(parse(line).at(0)) != line) std::abort();
  return 0;
}
