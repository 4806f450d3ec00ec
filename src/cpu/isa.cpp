#include "cpu/isa.hpp"

#include <strings.h>

#include <array>
#include <atomic>
#include <cstdlib>

#include "cpu/kernels/area.hpp"
#include "cpu/kernels/transfer.hpp"

namespace pool {

// Defined by kernels/table.cpp and kernels/transfer.cpp, compiled for that instruction set.
namespace avx2 {
extern const Routines routines;
extern const TransferKernels transfer_table;
}  // namespace avx2
namespace avx512 {
extern const Routines routines;
extern const TransferKernels transfer_table;
}  // namespace avx512
namespace neon {
extern const Routines routines;
extern const TransferKernels transfer_table;
}  // namespace neon

namespace {

[[maybe_unused]] bool cpu_has(Isa isa) {
#ifdef __x86_64__
  __builtin_cpu_init();
  // F16C is not asked for: every CPU with AVX2 has it, and Clang 14 cannot name it.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  if (isa == Isa::avx2) return avx2;
  return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#else
  return isa == Isa::neon;
#endif
}

struct VectorCode {
  const Routines* pooling = nullptr;
  const TransferKernels* transfer = nullptr;
};

VectorCode vector_code([[maybe_unused]] Isa isa) {
#ifdef POOL_HAS_AVX2
  if (isa == Isa::avx2 && cpu_has(isa)) return {&avx2::routines, &avx2::transfer_table};
#endif
#ifdef POOL_HAS_AVX512
  if (isa == Isa::avx512 && cpu_has(isa)) return {&avx512::routines, &avx512::transfer_table};
#endif
#ifdef POOL_HAS_NEON
  if (isa == Isa::neon && cpu_has(isa)) return {&neon::routines, &neon::transfer_table};
#endif
  return {};
}

// oneDNN's names. Those above AVX2, and unknown ones, cap nothing.
Isa cap_from_environment() {
  struct NamedCap {
    const char* name;
    Isa cap;
  };
  constexpr std::array<NamedCap, 6> caps = {{{"SCALAR", Isa::scalar},
                                             {"SSE41", Isa::scalar},
                                             {"AVX", Isa::scalar},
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
  for (const Isa isa : {Isa::avx512, Isa::avx2, Isa::neon}) {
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
  constexpr std::array names = {"scalar", "neon", "avx2", "avx512"};
  return names[static_cast<size_t>(isa)];
}

const Routines* routines_of(Isa isa) { return vector_code(isa).pooling; }

const TransferKernels* transfer_kernels(Isa isa) { return vector_code(isa).transfer; }

bool is_available(Isa isa) { return isa == Isa::scalar || transfer_kernels(isa) != nullptr; }

Isa effective_isa() { return current_isa().load(std::memory_order_relaxed); }

void set_isa_cap(Isa cap) { current_isa().store(best_within(cap), std::memory_order_relaxed); }

}  // namespace pool
