// What all kernels have in common. A kernel is one inner loop, compiled for each instruction set,
// reducer and role. It knows nothing of tiles or threads.
#pragma once

#include <cstdint>

#include "cpu/base/isa.hpp"
#include "cpu/base/loop_nest.hpp"
#include "cpu/base/switch.hpp"
#include "cpu/kernels/interface/catalogue.hpp"

namespace pool {

// Buffers in scratch may be read and written this many bytes past their end.
inline constexpr int64_t scratch_margin = 128;

// Every kernel's arguments begin with these. Offsets and steps count elements. Values and their
// indices lie at the same offsets from their own addresses, which have any alignment.
struct Operands {
  const void* from_values = nullptr;
  const void* from_indices = nullptr;
  void* to_values = nullptr;
  void* to_indices = nullptr;
  Range readable;  // offsets that may be read even if they are no taps
  const Constants* constants = nullptr;
  bool writes_results = false;    // and not states, for a later kernel
  bool has_byte_indices = false;  // the results' indices are u8, not s32

  // Calls visit(pointer, first, end) for each list that the arguments point to, so that a replay
  // can keep a copy. The kernel reads the entries from `first` up to `end`.
  template <class Visit>
  void for_each_list(const Visit& /*visit*/) {}
};

// The kernel does its formula at each turn of these loops, which move `from`, `to` and `index`.
struct Sweep : Operands {
  int64_t from = 0;
  int64_t to = 0;
  int64_t index = 0;
  Loop loops[4];  // innermost first
};

// At each turn there are `length` contiguous results, from contiguous elements. Lanes lie along
// those: the channels of a pixel, or a whole row.
struct VectorSweep : Sweep {
  int64_t length = 1;
};

struct Tap {
  int64_t offset;
  int32_t index;
};

// An axis that a kernel walks itself, borders included. Output o takes those of the positions
// `start + o` up to `start + o + kernel` that lie in [0, inputs).
struct Line {
  int64_t inputs = 0;
  int64_t outputs = 0;
  int64_t start = 0;
  int64_t kernel = 1;
  Loop step;  // from one position to the next
};

// What the outputs along a row are divided by, beside the row's own divisor.
struct ColumnDivisors {
  Range even = {0, INT64_MAX};  // outputs that share `even_divisor`
  double even_divisor = 1;
  // Null if all do. Else one for each result if lanes lie along the row, or one for each pixel.
  const float* entries = nullptr;
  int64_t entry_count = 0;  // with a margin, which a vector may read
};

using AnyKernelFunction = void (*)(const Operands&);

// The type says what the operands must be part of.
template <class Arguments>
struct KernelFunction {
  AnyKernelFunction untyped = nullptr;
};

// By a reducer's number and its role. Null where the kernel is not compiled.
struct AnyKernelTable {
  AnyKernelFunction functions[reducer_count][role_count] = {};
};
template <class Arguments>
struct KernelTable : AnyKernelTable {};

struct AnyKernel : Switch {
  AnyKernelFunction find(Isa isa, int reducer, Role role) const {
    const AnyKernelTable* const table = tables[static_cast<int>(isa)];
    return table == nullptr ? nullptr : table->functions[reducer][static_cast<int>(role)];
  }
  // Whether a stage that has a choice may take it.
  bool is_offered(Isa isa, int reducer, Role role) const {
    return !is_off && find(isa, reducer, role) != nullptr;
  }

  const AnyKernelTable* tables[isa_count];
};
template <class Arguments>
struct Kernel : AnyKernel {};

// Declares `name_kernel`, which stages/table.cpp defines, and the `name_table` of each instruction
// set, which the kernel's source does.
// NOLINTBEGIN(bugprone-macro-parentheses): these are types and names
#define POOL_DECLARE_IN_EACH_ISA(Type, name) \
  namespace neon {                           \
  extern const Type name;                    \
  }                                          \
  namespace sse42 {                          \
  extern const Type name;                    \
  }                                          \
  namespace avx2 {                           \
  extern const Type name;                    \
  }                                          \
  namespace avx512 {                         \
  extern const Type name;                    \
  }
#define POOL_DECLARE_KERNEL(name, Arguments)                     \
  POOL_DECLARE_IN_EACH_ISA(KernelTable<Arguments>, name##_table) \
  extern Kernel<Arguments> name##_kernel
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace pool
