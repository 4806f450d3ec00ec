// Problems and data made from a seed or from a fuzzer's bytes.
#pragma once

#include <span>

#include "onednn/driver/primitive.hpp"
#include "support/random.hpp"

namespace pool::test::onednn {

// Each choice takes one byte while they last, so that a fuzzer can steer them one by one.
class Choices {
 public:
  explicit Choices(uint64_t seed, std::span<const uint8_t> bytes = {})
      : random_(seed), bytes_(bytes) {}

  int64_t between(int64_t low, int64_t high) {
    if (bytes_.empty()) return random_.between(low, high);
    const uint8_t byte = bytes_.front();
    bytes_ = bytes_.subspan(1);
    return low + byte % (high - low + 1);
  }
  bool one_in(int64_t chances) { return between(1, chances) == chances; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

 private:
  Random random_;
  std::span<const uint8_t> bytes_;
};

// A forward problem with the given window on every axis, and the output size that follows.
Pooling simple_pooling(Algorithm algorithm, const TensorSpec& source, int64_t kernel,
                       int64_t stride, int64_t padding = 0);
void fit_destination(Pooling& pooling);
// The backward problem of a forward one, with diff_dst laid out as asked there.
Pooling backward_of(Pooling pooling);
// The same values in dense, plain tensors.
Pooling in_plain_layout(Pooling pooling);

Sizes strides_with_gaps(Choices& choices, const Sizes& sizes);
// Mostly the four main layouts, but also rarer tags, strides and views.
TensorSpec random_tensor(Choices& choices, const Sizes& sizes, Type type);
Type random_type(Choices& choices, int generation);
// A forward problem, which is valid unless a mean without padding meets an empty window.
Pooling random_pooling(Choices& choices, int generation);
// Appends a chain whose result does not hinge on rounding. For 2.x and 3.x.
void add_random_post_ops(Choices& choices, const Library& library, Pooling& pooling);
// Changes one argument in a way that is likely to make the problem invalid.
void damage(Choices& choices, Pooling& pooling);

// Small multiples of a quarter, which every float type holds exactly, or small integers.
Values random_values(uint64_t seed, Type type);
// For every input of the problem but the workspace.
Inputs random_inputs(uint64_t seed, const Library& library, const Pooling& pooling);
// For first_difference, between two correct implementations.
double tolerance(const Pooling& pooling);

}  // namespace pool::test::onednn
