// How long the random tests run, on what, and how they say where they failed.
//   POOL_TEST_SEED    the seed of the first round; each round adds 1
//   POOL_TEST_ROUNDS  multiplies the number of rounds, such as 0.05 or 20
//   POOL_TEST_KERNEL  only kernels whose name contains this
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cpu/base/isa.hpp"

namespace pool::test {

uint64_t first_seed();
// At least 1.
int64_t scaled_rounds(int64_t usual);
bool is_selected(const char* kernel_name);
// Scalar first.
std::vector<Isa> available_isas();

// While it lives, new plans use this instruction set.
class IsaScope {
 public:
  explicit IsaScope(Isa isa) : usual_(effective_isa()) { set_isa_cap(isa); }
  IsaScope(const IsaScope&) = delete;
  IsaScope& operator=(const IsaScope&) = delete;
  ~IsaScope() { set_isa_cap(usual_); }

 private:
  Isa usual_;
};

// While it lives, a fault or a hang prints the text and ends the process.
class CrashNote {
 public:
  explicit CrashNote(std::string text);
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
  ~CrashNote();

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace pool::test
