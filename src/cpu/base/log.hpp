// POOL_VERBOSE's lines. Each goes to stderr in one piece, and nothing is allocated.
#pragma once

#include <array>
#include <cstdarg>
#include <cstddef>

namespace pool {

// As it was at the first call: 1 asks for each execution, 2 for notes as well.
int verbosity();

// Printed when it goes out of scope, at any verbosity. What does not fit is cut off.
class Message {
 public:
  Message() { add("pool_verbose: "); }
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;
  ~Message();

  [[gnu::format(printf, 2, 3)]] void add(const char* format, ...);
  [[gnu::format(printf, 2, 0)]] void add_list(const char* format, va_list arguments);

 private:
  std::array<char, 1024> text_{};
  size_t length_ = 0;
};

[[gnu::format(printf, 1, 2)]] void print_note(const char* format, ...);

}  // namespace pool
