// The parser, on files that exist only in memory.
#pragma once

#include <map>
#include <sstream>

#include "parser/parser.hpp"

namespace bench {

using Lines = std::vector<std::string>;
using Files = std::map<std::string, std::string>;

inline std::vector<Problem> problems_of(const Lines& arguments, const Files& files = {}) {
  const auto open_file = [&](const std::string& path) {
    return files.contains(path) ? std::make_unique<std::istringstream>(files.at(path)) : nullptr;
  };
  return parse_problems({arguments, open_file, "shipped", 1000});
}

inline Lines parse(const Lines& arguments, const Files& files = {}) {
  Lines lines;
  for (const Problem& problem : problems_of(arguments, files)) lines.push_back(to_string(problem));
  return lines;
}

inline Lines parse_text(const std::string& text) {
  return parse({"--batch=list"}, {{"list", text}});
}

inline std::string error_of(const Files& files) {
  try {
    parse({"--batch=list"}, files);
  } catch (const SyntaxError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace bench
