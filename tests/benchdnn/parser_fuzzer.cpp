// Any text is refused with a SyntaxError, or gives problems that print and parse back unchanged.
#include <cstdlib>

#include "parser/parser.hpp"

namespace {

std::vector<bench::Problem> parse(const std::string& text) {
  int reads_left = 20;  // a list may name itself, but must stay quick
  const auto read_file = [&](const std::string& path) {
    return path == "list" && reads_left-- > 0 ? std::optional(text) : std::nullopt;
  };
  return bench::parse_problems({{"--batch=list"}, read_file, "", 200});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<bench::Problem> problems;
  try {
    problems = parse(std::string(data, data + size));
  } catch (const bench::SyntaxError&) {
    return 0;
  }
  if (problems.empty()) return 0;
  const std::string line = to_string(problems.back());
  if (to_string(parse(line).at(0)) != line) std::abort();
  return 0;
}
