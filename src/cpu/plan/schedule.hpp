// The contract between a plan and the code that runs it.
#pragma once

#include <cstdint>
#include <span>

#include "common/problem.hpp"
#include "cpu/base/isa.hpp"

#include "cpu/base/threading.hpp"
#include "cpu/plan/tiler.hpp"

namespace pool {

// Base addresses, before each layout's offset. They may have any alignment.
struct Buffers {
  const void* input = nullptr;               // of Problem::input()
  void* output = nullptr;                    // of Problem::output()
  void* indices = nullptr;                   // written going forward, read going backward
  const OperandBuffers* operands = nullptr;  // one entry for each post-op
  const void* forward_input = nullptr;       // going backward, for Lp and root mean square
  Threads threads = {1, nullptr};  // set by Plan::execute, for an item that is shared among threads
};

class Replay;

// All that was decided ahead of execution.
struct Schedule {
  // Does items [begin, end). Items write disjoint parts of the output, padded channels included,
  // and their results do not depend on how they are grouped into ranges.
  void (*run)(const Problem&, const Schedule&, const Buffers&, int64_t begin,
              int64_t end) = nullptr;
  int64_t items = 0;
  int64_t cost = 0;  // see parallel_for

  // The reference has none of these.
  Lowered lowered;
  Pipeline pipeline;
  Tiling tiling;
  int64_t window_blocks = 1;  // that each tile's one window is split into
  const Replay* replay = nullptr;
  CallObserver* observer = nullptr;  // for tests
};

// A strategy on an instruction set, or scalar code. Users know its name as that of the kernel.
struct Implementation {
  char name[48];  // libpool:<isa>:<strategy>
  Isa isa;
  const Strategy* strategy;
};

// Those of a compiled instruction set, which this CPU need not have; none for scalar.
std::span<const Implementation> vector_implementations(Isa isa);

}  // namespace pool
