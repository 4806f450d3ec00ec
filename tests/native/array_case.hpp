// A random call of arrays.h, and what it should give by the definition.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pool/arrays.h"
#include "support/random.hpp"

namespace pool::test {

// With memory of just its size, in a random order of axes, with gaps and flips.
struct OwnedArray {
  OwnedArray(uint32_t type, const std::vector<int64_t>& shape, Random& random);
  OwnedArray(const OwnedArray&) = delete;
  OwnedArray& operator=(const OwnedArray&) = delete;

  // In this CPU's byte order. Axes of one element repeat.
  uint64_t get(const std::vector<int64_t>& position) const;
  void set(const std::vector<int64_t>& position, uint64_t bits);

  pool_array_t array = {};
  std::vector<std::byte> memory;

 private:
  std::byte* element(const std::vector<int64_t>& position) const;
};

class ArrayCase {
 public:
  // Its array has at most about that many elements. A plain one is nearer that size, has nothing
  // absent, and may be a pooling layer.
  ArrayCase(Random& random, int64_t most_elements, bool is_plain = false);

  pool_status_t run();
  // Returns what is wrong, or nothing. Only a sample of a large result is checked.
  std::string check(Random& random) const;
  std::string describe() const;

  pool_windows_t windows = {};
  std::optional<OwnedArray> input, output, where, mask, output_mask;

 private:
  struct Window;

  void choose_windows(Random& random, int64_t most_elements);
  void fill_input(Random& random);
  Window window_at(const std::vector<int64_t>& position) const;
  std::string check_at(const std::vector<int64_t>& position) const;

  std::vector<int64_t> shape_, result_shape_;
  bool is_plain_;
  uint64_t nodata_ = 0, fill_ = 1;
};

}  // namespace pool::test
