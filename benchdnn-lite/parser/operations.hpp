#pragma once

#include <array>
#include <string_view>

namespace bench {

// An eltwise or binary algorithm.
struct Operation {
  std::string_view name;
  std::array<int, 3> codes;  // in ABI generations 1, 2 and 3; zero where absent
  // As oneDNN 3 defines it. A binary algorithm takes its operand as `a`.
  double (*apply)(double x, double a, double b);

  bool is_binary() const { return codes[2] >= 0x1fff0; }
};

const Operation& parse_operation(std::string_view name);

}  // namespace bench
