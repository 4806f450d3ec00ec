// One use of a public interface from start to finish: create, execute, destroy.
#pragma once

namespace pool::test {

// A call gave a status other than success. The cycle has destroyed what it had made.
struct CallFailed {
  const char* call;
  bool is_out_of_memory;
};

// These return whether the results were right. They allocate nothing themselves.
bool short_cycle();
// Makes every kind of object that the interface has.
bool thorough_cycle();

}  // namespace pool::test
