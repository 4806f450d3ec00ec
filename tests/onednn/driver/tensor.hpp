// A buffer behind a descriptor, read and written in logical, row-major order.
#pragma once

#include <string>
#include <vector>

#include "onednn/driver/abi.hpp"
#include "support/guarded_buffer.hpp"

namespace pool::test::onednn {

using Values = std::vector<double>;

int64_t element_count(const Sizes& sizes);

class Tensor {
 public:
  // Every byte starts as a filler. Without `slack` the buffer ends at an unreadable page.
  Tensor(const Fields& fields, bool slack);

  void* data() const { return data_; }
  // Repeats `values` if they are too few, and zeroes the padded lanes.
  void write(const Values& values);
  Values read() const;
  // Whether the padded lanes hold zero, and every byte outside the tensor its first value.
  bool is_tidy() const;
  bool is_untouched() const;

 private:
  struct Offsets {
    Sizes elements;
    Sizes padding;
    int64_t end = 0;
  };
  static Offsets locate(const Fields& fields);

  Type type_;
  Offsets offsets_;
  GuardedBuffer buffer_;
  std::byte* data_;
};

// What a tensor of that type would hold.
Values rounded_to(Type type, Values values);

// A tolerance that lets integers differ by 1, as they may when a value lies near a tie.
inline constexpr double one_step = -1;

// Describes the first pair that differs by more than tolerance * max(1, |expected|), if any.
std::string first_difference(const Values& actual, const Values& expected, double tolerance = 0);

}  // namespace pool::test::onednn
