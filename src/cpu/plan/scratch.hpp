// Where a pipeline keeps a tile's buffers.
#pragma once

#include "cpu/stages/stage.hpp"

namespace pool {

// With the kernels' own states, this must stay within the stack that pool.h states.
inline constexpr int64_t scratch_bytes = 48 << 10;
// Enough for 201x201 and 31x31x31 windows of a few channels, with halos of less than their tiles.
inline constexpr int64_t large_scratch_bytes = 2 << 20;

// In bytes from the start of scratch.
struct Buffer {
  int32_t values = 0;
  int32_t indices = 0;
};

struct ScratchLayout {
  int64_t doubled_rows = 0;         // see rows_doubled_at_once; the same for all tiles
  Buffer input;                     // if it is packed
  int32_t spare_input = 0;          // on its way to f64
  Buffer steps[Pipeline::most_stages];  // what each writes; the last only if results are packed
  int32_t piece_results = 0;        // of a piece or a second run, before they join the tile's
  Buffer grouped;                   // see pixels_in_a_group
  int32_t floats = 0;               // these four while converting
  int32_t doubles = 0;
  int32_t indices = 0;
  int32_t operands[2] = {};
  int32_t row_divisors = 0;
  int32_t column_divisors = 0;
  Range tables = {};  // the bytes of those two
  int64_t bytes = 0;  // may be far more than there is
};

// For a tile of written positions whose input is read `piece` at a time.
ScratchLayout lay_out(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile, const Sizes& piece,
                bool has_pieces);

// A packed input takes in the few positions at the end of an axis that no window reads, so that it
// is moved in long runs.
Sizes packed_sizes(const Geometry& geometry, Sizes read);

// Whether a pipeline's first step reads a dense copy, and its last step writes one.
bool packs_input(const Lowered& lowered, const Pipeline& pipeline);
bool packs_output(const Lowered& lowered);
// The same for indices on their way to or from indices.
bool packs_indices(const Lowered& lowered);

}  // namespace pool
