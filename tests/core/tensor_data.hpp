// The contents of tensors, and copies of them against unreadable pages.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "common/layout.hpp"
#include "support/guarded_buffer.hpp"
#include "support/random.hpp"

namespace pool::test {

using Bytes = std::vector<std::byte>;

// Calls visit(position) for all positions within the first `rank` sizes, in row-major order.
template <class Visit>
void for_each_position(int rank, const Dims& sizes, const Visit& visit) {
  bool more = rank > 0 && std::count(sizes.begin(), sizes.begin() + rank, 0) == 0;
  for (Dims position{}; more;) {
    visit(position);
    int axis = rank - 1;
    while (axis >= 0 && ++position[axis] == sizes[axis]) position[axis--] = 0;
    more = axis >= 0;
  }
}

template <class Visit>
void for_each_position(const Layout& layout, const Visit& visit) {
  for_each_position(layout.rank, layout.sizes, visit);
}

// The bytes from a tensor's first element to its last, gaps included.
struct TensorData {
  TensorData() = default;
  // Holds junk, much of which reads as NaN or as a very large value.
  TensorData(DataType type, const Layout& layout, Random& random);

  // Leaves the junk in gaps and padding.
  void fill(Random& random, Flavour flavour);
  void zero_padding();

  // Counts from the start of `bytes`.
  int64_t index_of(const Dims& position) const {
    return layout.offset_of(position) - layout.offset;
  }
  // If `bytes` is shorter than the tensor, it repeats.
  double at(const Dims& position) const;
  void set(const Dims& position, double value);
  void set_nan(const Dims& position, bool is_signalling);
  // What to hand to the library, if `first` holds the first element.
  void* base_for(const void* first) const;
  void* base() const { return base_for(bytes.data()); }

  DataType type = DataType::f32;
  Layout layout;
  Bytes bytes;
};

// These return what is wrong, or nothing. `check` judges the elements whose bits differ; all other
// bytes must be equal.
using ElementCheck = std::function<std::string(const Dims& position)>;
std::string compare(const TensorData& actual, TensorData expected, const ElementCheck& check);

GuardedBuffer guarded_copy(const TensorData& tensor, Placement placement);

}  // namespace pool::test
