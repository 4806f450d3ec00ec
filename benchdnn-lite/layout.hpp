#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "parser/tag.hpp"

namespace bench {

// By batch, channels, depth, height and width. The axes that a lower rank lacks have size one.
using Sizes = std::array<int64_t, 5>;

// Where the tag's dimension lies in Sizes.
inline int axis_of(int dimension, int spatial_rank) {
  return dimension < 2 ? dimension : dimension + 3 - spatial_rank;
}

// Where a tag puts each element of a dense tensor. Counts in elements.
class Layout {
 public:
  // The tag must serve the rank.
  Layout(const Tag& tag, int spatial_rank, const Sizes& sizes);

  // With x spelled out.
  const Tag& tag() const { return tag_; }
  const Sizes& padded_sizes() const { return padded_sizes_; }
  int64_t element_count() const { return element_count_; }
  // Between whole blocks.
  const Sizes& strides() const { return strides_; }

  // An element's offset is the sum of this over its axes.
  int64_t offset(int axis, int64_t index) const;

 private:
  struct Block {
    int axis;
    int64_t size;
    int64_t stride;
  };

  Tag tag_;
  std::vector<Block> blocks_;  // innermost first
  Sizes padded_sizes_;
  Sizes strides_{};
  int64_t element_count_ = 1;
};

}  // namespace bench
