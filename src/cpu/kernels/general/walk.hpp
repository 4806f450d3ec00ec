// Lists the vectors of a tile for the loops of reduce.hpp. Vectors whose windows have the same
// shape are listed together across rows and images, so that borders and small planes fill batches
// too.
#pragma once

#include "cpu/kernels/general/reduce.hpp"

POOL_BEGIN_GENERAL_CODE

class Walk {
 public:
  Walk(const Loops& loops, const Reducing& reducing, const std::byte* source, int64_t source_bytes);

  // Leaves the results of empty windows as they were, and touches nothing past the tile.
  void reduce(const Tile& tile, Word* results, Word* indices);

 private:
  void set_lanes(int64_t lanes);
  void extend_pattern(int64_t vectors);
  void set_shape(const Row& row, const ColumnGroup& group);
  void list_group(const Tile& tile, Range rows, const ColumnGroup& group, int64_t position);
  void list_near_end(const Place& first, int64_t vectors, int64_t last_safe_byte);
  void flush();

  Workbench bench_;
  const Loops& loops_;
  const Traversal& traversal_;
  int64_t lanes_ = 0;
  Shape shape_{};
  bool goes_along_windows_ = false;
  // The places of a column group's vectors, relative to the first.
  Place pattern_[max_row_vectors];
  int64_t pattern_size_ = 0;
  Place list_[max_row_vectors + batch_size];
  int64_t list_size_ = 0;
};

POOL_END_GENERAL_CODE
