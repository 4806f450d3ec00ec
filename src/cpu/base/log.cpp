#include "cpu/base/log.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace pool {

int verbosity() {
  static const int level = [] {
    const char* const value = std::getenv("POOL_VERBOSE");
    return value == nullptr ? 0 : std::clamp(std::strtol(value, nullptr, 10), 0L, 2L);
  }();
  return level;
}

Message::~Message() {
  text_[length_] = '\n';
  std::fwrite(text_.data(), 1, length_ + 1, stderr);
}

void Message::add(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_list(format, arguments);
  va_end(arguments);
}

void Message::add_list(const char* format, va_list arguments) {
  const int wanted = std::vsnprintf(&text_[length_], text_.size() - length_, format, arguments);
  length_ = std::min(length_ + std::max(wanted, 0), text_.size() - 1);
}

void print_note(const char* format, ...) {
  Message line;
  va_list arguments;
  va_start(arguments, format);
  line.add_list(format, arguments);
  va_end(arguments);
}

}  // namespace pool
