// Where a pipeline keeps a tile's buffers.
#pragma once

#include "cpu/base/large_scratch.hpp"
#include "cpu/stages/context.hpp"

namespace pool {

// With the kernels' own states, this must stay within the stack that pool.h states.
inline constexpr int64_t scratch_bytes = 48 << 10;

// In bytes from the start of scratch.
struct Buffer {
  int32_t values = 0;
  int32_t indices = 0;
};

struct ScratchLayout {
  Buffer input;                           // if it is packed
  int32_t spare_input = 0;                // on its way to f64
  Buffer written[Pipeline::most_stages];  // by each stage; the last only if results are packed
  StageScratch stages[Pipeline::most_stages];
  int32_t other_results = 0;  // of a piece or a second run, before they join the tile's
  int32_t floats = 0;         // these four while converting
  int32_t doubles = 0;
  int32_t flat_indices = 0;
  int32_t operands[2] = {};
  int64_t bytes = 0;  // may be far more than there is
};

// For a tile of written positions whose input is read `piece` at a time.
ScratchLayout lay_out(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile,
                      const Sizes& piece, bool has_pieces);

// A packed input takes in the few positions at the end of an axis that no window reads, so that it
// is moved in long runs.
Sizes packed_sizes(const Geometry& geometry, Sizes read);

// Whether a pipeline's first stage reads a dense copy, and its last writes one.
bool packs_input(const Lowered& lowered, const Pipeline& pipeline);
bool packs_output(const Lowered& lowered);
// The same for stored indices on their way to or from window indices.
bool packs_indices(const Lowered& lowered);

}  // namespace pool
