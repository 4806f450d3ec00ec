#include "api/onednn/pattern.hpp"

#include <cstdint>

namespace pool::onednn {
namespace {

// Bit i stands for the place before letter i of the word.
using Places = uint32_t;

// Repetitions within repetitions multiply the time.
constexpr int max_depth = 4;

// Each step reads a piece of the pattern, and gives the places where a match of that piece can end
// if it starts at one of `starts`.
struct Matcher {
  Places alternatives(Places starts, int depth) {
    Places ends = 0;
    do {
      Places reached = starts;
      while (!rest.empty() && rest[0] != '|' && rest[0] != ')')
        reached = repetition(reached, depth);
      ends |= reached;
    } while (take('|'));
    return ends;
  }

  Places repetition(Places starts, int depth) {
    if (take('^')) return starts & 1;
    if (take('$')) return starts & Places{1} << word.size();
    const std::string_view piece = rest;
    Places ends = atom(starts, depth);
    if (take('?')) return starts | ends;
    const bool may_be_absent = take('*');
    if (!may_be_absent && !take('+')) return ends;
    for (Places known = 0; known != ends;) {
      known = ends;
      ends |= Matcher{piece, word}.atom(known, depth);
    }
    take('?');  // being lazy changes where a match ends, not whether there is one
    return may_be_absent ? starts | ends : ends;
  }

  Places atom(Places starts, int depth) {
    if (!take('(')) return (starts & (take('[') ? set() : letter())) << 1;
    if (depth == max_depth) return give_up();
    const Places ends = alternatives(starts, depth + 1);
    return take(')') ? ends : give_up();
  }

  // These give the places of the letters that they match.

  Places letter() {
    if (take('\\')) return take('w') ? between('!', '~') : give_up();
    if (take('.')) return between('!', '~');
    if (rest.find_first_of("*+?{") == 0) return give_up();
    const char only = next();
    return between(only, only);
  }

  Places set() {
    const bool is_negated = take('^');
    Places places = 0;
    while (!take(']')) {
      if (rest.size() < 2 || rest[0] == '\\') return give_up();
      const char first = next();
      const bool is_range = rest.size() > 1 && rest[1] != ']' && take('-');
      places |= between(first, is_range ? next() : first);
    }
    return is_negated ? between('!', '~') & ~places : places;
  }

  Places between(char first, char last) const {
    Places places = 0;
    for (size_t place = 0; place < word.size(); ++place) {
      if (word[place] >= first && word[place] <= last) places |= Places{1} << place;
    }
    return places;
  }

  char next() {
    const char first = rest[0];
    rest.remove_prefix(1);
    return first;
  }

  bool take(char expected) { return rest.starts_with(expected) && next() == expected; }

  Places give_up() {
    is_understood = false;
    rest = {};
    return 0;
  }

  std::string_view rest;
  std::string_view word;
  bool is_understood = true;
};

}  // namespace

std::optional<bool> search(std::string_view pattern, std::string_view word) {
  Matcher matcher{pattern, word};
  const Places ends = matcher.alternatives((Places{2} << word.size()) - 1, 0);
  if (!matcher.is_understood || !matcher.rest.empty()) return std::nullopt;
  return ends != 0;
}

}  // namespace pool::onednn
