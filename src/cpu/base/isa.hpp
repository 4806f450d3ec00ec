// Which instruction set runs.
#pragma once

#include <cstdint>

// For code that is compiled once for each instruction set.
#define POOL_QUOTE_EXPANDED(text) #text
#define POOL_QUOTE(text) POOL_QUOTE_EXPANDED(text)
#define POOL_KERNEL_NAME(name) "libpool:" POOL_QUOTE(POOL_ISA) ":" #name

namespace pool {

// A cap allows those before it.
enum class Isa : uint8_t { scalar, neon, sse42, avx2, avx512 };
inline constexpr int isa_count = 5;

const char* isa_name(Isa isa);

// Whether it was compiled in and this CPU has it, regardless of any cap.
bool is_available(Isa isa);

// The best available one within the cap, which starts as ONEDNN_MAX_CPU_ISA or DNNL_MAX_CPU_ISA.
Isa effective_isa();

// The best available one before it.
Isa next_narrower(Isa isa);

// Replaces the cap for plans made afterwards.
void set_isa_cap(Isa cap);

}  // namespace pool
