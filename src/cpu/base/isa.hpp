// Which instruction set runs.
#pragma once

#include <cstdint>

// For code that is compiled once for each instruction set.
#define POOL_QUOTE_EXPANDED(text) #text
#define POOL_QUOTE(text) POOL_QUOTE_EXPANDED(text)
#define POOL_KERNEL_NAME(name) "libpool:" POOL_QUOTE(POOL_ISA) ":" #name

// The addresses of an object that each instruction set defines, in the order of Isa. Null for those
// that are not compiled.
#ifdef POOL_HAS_NEON
#define POOL_IN_NEON(name) (&neon::name)
#else
#define POOL_IN_NEON(name) nullptr
#endif
#ifdef POOL_HAS_SSE42
#define POOL_IN_SSE42(name) (&sse42::name)
#else
#define POOL_IN_SSE42(name) nullptr
#endif
#ifdef POOL_HAS_AVX2
#define POOL_IN_AVX2(name) (&avx2::name)
#else
#define POOL_IN_AVX2(name) nullptr
#endif
#ifdef POOL_HAS_AVX512
#define POOL_IN_AVX512(name) (&avx512::name)
#else
#define POOL_IN_AVX512(name) nullptr
#endif
#define POOL_IN_EACH_ISA(name) \
  { nullptr, POOL_IN_NEON(name), POOL_IN_SSE42(name), POOL_IN_AVX2(name), POOL_IN_AVX512(name) }

namespace pool {

// A cap allows those before it.
enum class Isa : uint8_t { scalar, neon, sse42, avx2, avx512 };
inline constexpr int isa_count = 5;

const char* isa_name(Isa isa);

[[gnu::always_inline]] constexpr int vector_bytes_of(Isa isa) {
  return isa == Isa::avx512 ? 64 : isa == Isa::avx2 ? 32 : 16;
}

bool is_compiled(Isa isa);
// Whether this CPU has it as well, regardless of any cap.
bool is_available(Isa isa);

// The best available one within the cap, which starts as ONEDNN_MAX_CPU_ISA or DNNL_MAX_CPU_ISA.
Isa effective_isa();

// Arm's, which NEON kernels use where it is there.
bool cpu_has_half_arithmetic();

// The best available one before it.
Isa next_narrower(Isa isa);

// Replaces the cap for plans made afterwards.
void set_isa_cap(Isa cap);

}  // namespace pool
