// The contract between the engine and the kernels of one instruction set.
#pragma once

#include <cstdint>

#include "cpu/base/isa.hpp"
#include "cpu/base/box.hpp"
#include "cpu/kernels/interface/reducer.hpp"

namespace pool {

// One loop. Its steps count elements.
struct Loop {
  int64_t count = 1;
  int64_t from = 0;
  int64_t to = 0;
  int64_t index = 0;
};

struct Tap {
  int64_t offset;
  int32_t index;
};

// An axis that a kernel walks itself, borders included. Area::from is at position 0.
struct Line {
  int64_t inputs = 0;   // real positions to read
  int64_t outputs = 0;  // positions to write
  int64_t start = 0;    // of the first window
  int64_t kernel = 1;
  int64_t stride = 1;
  Loop step;  // from one position to the next
  // Above 1, lanes lie along the row. A strided Pass::pick takes this many pixels in a vector.
  int64_t packing = 1;
  // Outputs in `even` are also divided by `even_divisor`, and the others by their entries in
  // `column_divisors`: one for each lane if pixels are packed, or else one for each pixel.
  Range even = {0, INT64_MAX};
  double even_divisor = 1;
  const float* column_divisors = nullptr;
  // Going backward: what makes up for an uneven divisor, in the working type.
  const void* column_weights = nullptr;
  bool counts_taps = false;  // Pass::stencil divides by the real taps instead
};

// A row of gradients that has a share in a written row, and the index of its windows' first column.
struct RowShare {
  int64_t offset;
  double weight;
  float short_weight;  // the same
  int32_t index;
};

struct GatherRow {
  int64_t to;
  int64_t lowest;  // of its shares' offsets
  int64_t highest;
  int32_t first;  // of its shares
  int32_t count;
};

// Pass::spread keeps a table of one period of narrow pixels.
inline constexpr int64_t longest_packed_stride = 32;

// Results whose windows have the same taps: `length` contiguous ones at each position of `loops`.
// Values and indices lie at the same offsets from their own addresses, which have any alignment.
struct Area {
  // Not the default, which GCC would carry out with a slow string instruction.
  [[gnu::always_inline]] Area() {}  // NOLINT(modernize-use-equals-default)

  const void* from_values = nullptr;
  const void* from_indices = nullptr;
  void* to_values = nullptr;
  void* to_indices = nullptr;
  int64_t from = 0;  // where the first result's taps are counted from
  int64_t to = 0;
  // Offsets in this range may be read even if they are no taps.
  int64_t readable_from = 0;
  int64_t readable = 0;

  Loop loops[4];  // innermost first
  int64_t length = 1;
  const Tap* taps = nullptr;
  int64_t tap_count = 0;
  Loop window[3];  // Pass::stream has its taps as these loops instead, innermost first
  int64_t index = 0;  // added to each tap's, where indices are matched
  Line line;
  Line rows;  // for a kernel that walks two axes

  double divisor = 1;
  // If not null, further factors for the turns of the loops, used over and over.
  const double* row_divisors = nullptr;
  int64_t row_count = 0;  // of those, or of `spread_rows`
  const GatherRow* rows = nullptr;
  const RowShare* shares = nullptr;

  // Where the tensors outgrow the caches, kernels ask for the input this many elements ahead.
  int64_t ahead = 0;
  bool is_last = false;         // whether results are written, and not states
  bool has_byte_indices = false;  // the results' indices are u8, not s32
  const Constants* constants = nullptr;
};

using AreaFunction = void (*)(const Area&);

// Each is described in its file under kernels/kernels.
enum class Pass : uint8_t {
  windows,
  stream,
  spans,
  roll,
  van_herk,
  van_herk,
  pick,
  halving,
  stencil,
  fill,
  spread,
  spread_short
};
inline constexpr int pass_count = 12;

// Buffers in scratch may be read and written this many bytes past their end.
inline constexpr int64_t scratch_margin = 128;

struct EpilogueKernels;

// Null if the kernel is not compiled for that reducer, by its number, and role.
using PassTable = AreaFunction[reducer_count][role_count];

struct Routines {
  Isa isa;
  int vector_bytes;
  const PassTable* passes[pass_count];
  const EpilogueKernels* epilogue_kernels;

  [[gnu::always_inline]] AreaFunction find(Pass pass, int reducer, Role role) const {
    return (*passes[static_cast<int>(pass)])[reducer][static_cast<int>(role)];
  }
};

// Null for scalar and for an instruction set that is not available.
const Routines* routines_of(Isa isa);

}  // namespace pool
