// The contract between a plan and a kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <type_traits>

#include "common/problem.hpp"
#include "cpu/isa.hpp"

namespace pool {

// Base addresses, before each layout's offset. They may have any alignment.
struct Buffers {
  const void* input = nullptr;               // of Problem::input()
  void* output = nullptr;                    // of Problem::output()
  void* indices = nullptr;                   // written going forward, read going backward
  const OperandBuffers* operands = nullptr;  // one entry for each post-op
};

// All that a kernel decided ahead of execution.
struct Schedule {
  // Does items [begin, end). Items write disjoint parts of the output, padded lanes included, and
  // their results do not depend on how they are grouped into ranges. Within a range, an item may
  // leave junk for a later one to overwrite. Scratch is on the stack.
  void (*run)(const Problem&, const Schedule&, const Buffers&, int64_t begin,
              int64_t end) = nullptr;
  int64_t items = 0;
  int64_t cost = 0;  // see parallel_for

  // Each kernel keeps a plain struct of its own here.
  template <class Settings>
  [[gnu::always_inline]] Settings& make_settings() {
    static_assert(sizeof(Settings) <= sizeof(storage) && std::is_trivially_copyable_v<Settings>);
    return *new (storage) Settings{};
  }
  template <class Settings>
  [[gnu::always_inline]] const Settings& settings() const {
    return *std::launder(reinterpret_cast<const Settings*>(storage));
  }
  alignas(8) std::byte storage[640];
};

struct Kernel {
  const char* name;  // libpool:<isa>:<kernel>
  // Fills the schedule and returns true if the kernel takes the problem, which is valid and whose
  // output is not empty. Its time does not grow with the tensors.
  bool (*prepare)(const Problem&, Schedule&);
};

// The vector kernels of an available instruction set, best first; none for scalar.
std::span<const Kernel> vector_kernels(Isa isa);

// The scalar definition, which takes every problem.
extern const Kernel reference_kernel;

}  // namespace pool
