#include "cpu/base/isa.hpp"

#include <strings.h>

#ifdef __x86_64__
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#include <array>
#include <atomic>
#include <cstdlib>

namespace pool {

namespace {

// The widest that this CPU runs, and so all before it. CPUID is read directly: some compilers
// cannot name F16C, and some systems lack the tables of __builtin_cpu_supports.
Isa widest_of_cpu() {
#ifdef __x86_64__
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned first = 0;
  unsigned seventh = 0;
  unsigned unused = 0;
  __get_cpuid(1, &unused, &unused, &first, &unused);
  __get_cpuid_count(7, 0, &unused, &seventh, &unused, &unused);
  if (!has(first, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT)) return Isa::scalar;
  if (!has(first, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C) ||
      !has(seventh, bit_AVX2 | bit_BMI | bit_BMI2))
    return Isa::sse42;
  unsigned saved_registers = 0;  // by the system, when it switches threads
  asm("xgetbv" : "=a"(saved_registers), "=d"(unused) : "c"(0));
  if (!has(saved_registers, 0x6)) return Isa::sse42;
  const bool has_avx512 = has(saved_registers, 0xe0) &&
                          has(seventh, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL);
  return has_avx512 ? Isa::avx512 : Isa::avx2;
#else
  return Isa::neon;
#endif
}

// oneDNN's names. Those above AVX2, and unknown ones, cap nothing.
Isa cap_from_environment() {
  struct NamedCap {
    const char* name;
    Isa cap;
  };
  constexpr std::array<NamedCap, 6> caps = {{{"SCALAR", Isa::scalar},
                                             {"SSE41", Isa::sse42},
                                             {"AVX", Isa::sse42},
                                             {"AVX2", Isa::avx2},
                                             {"AVX2_VNNI", Isa::avx2},
                                             {"AVX2_VNNI_2", Isa::avx2}}};
  const char* value = std::getenv("ONEDNN_MAX_CPU_ISA");
  if (value == nullptr || *value == '\0') value = std::getenv("DNNL_MAX_CPU_ISA");
  for (const NamedCap& named : caps) {
    if (value != nullptr && strcasecmp(value, named.name) == 0) return named.cap;
  }
  return Isa::avx512;
}

Isa best_within(Isa cap) {
  for (const Isa isa : {Isa::avx512, Isa::avx2, Isa::sse42, Isa::neon}) {
    if (isa <= cap && is_available(isa)) return isa;
  }
  return Isa::scalar;
}

std::atomic<Isa>& current_isa() {
  static std::atomic<Isa> isa = best_within(cap_from_environment());
  return isa;
}

}  // namespace

const char* isa_name(Isa isa) {
  constexpr std::array names = {"scalar", "neon", "sse42", "avx2", "avx512"};
  return names[static_cast<size_t>(isa)];
}

bool is_compiled([[maybe_unused]] Isa isa) {
#ifdef POOL_HAS_NEON
  if (isa == Isa::neon) return true;
#endif
#ifdef POOL_HAS_SSE42
  if (isa == Isa::sse42) return true;
#endif
#ifdef POOL_HAS_AVX2
  if (isa == Isa::avx2) return true;
#endif
#ifdef POOL_HAS_AVX512
  if (isa == Isa::avx512) return true;
#endif
  return isa == Isa::scalar;
}

bool is_available(Isa isa) {
  static const Isa widest = widest_of_cpu();
  return is_compiled(isa) && isa <= widest;
}

Isa effective_isa() { return current_isa().load(std::memory_order_relaxed); }

bool cpu_has_half_arithmetic() {
#if defined(__aarch64__) && defined(__linux__)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDHP) != 0;
#elif defined(__aarch64__) && defined(__APPLE__)
  return true;  // every Mac with an Arm CPU has it
#else
  return false;
#endif
}

Isa next_narrower(Isa isa) { return best_within(static_cast<Isa>(static_cast<int>(isa) - 1)); }

void set_isa_cap(Isa cap) { current_isa().store(best_within(cap), std::memory_order_relaxed); }

}  // namespace pool
