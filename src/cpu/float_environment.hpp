// Shields results from the caller's rounding mode, flushing and traps, and the caller from our
// exception flags. The control registers are used directly because <cfenv> also saves the x87
// state, which costs more than a small pooling does.
#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace pool {

class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

#ifdef __x86_64__
  DefaultFloatEnvironment() : saved_(_mm_getcsr()) {
    constexpr uint32_t flags = 0x3f;
    constexpr uint32_t default_control = 0x1f80;
    if ((saved_ & ~flags) != default_control) _mm_setcsr(default_control);
  }
  ~DefaultFloatEnvironment() { _mm_setcsr(saved_); }

 private:
  uint32_t saved_;
#elif defined(__aarch64__)
  DefaultFloatEnvironment() {
    asm volatile("mrs %0, fpcr\n mrs %1, fpsr" : "=r"(control_), "=r"(status_)::"memory");
    if (control_ != 0) asm volatile("msr fpcr, xzr" ::: "memory");
  }
  ~DefaultFloatEnvironment() {
    if (control_ != 0) asm volatile("msr fpcr, %0" ::"r"(control_) : "memory");
    asm volatile("msr fpsr, %0" ::"r"(status_) : "memory");
  }

 private:
  uint64_t control_ = 0;
  uint64_t status_ = 0;
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

// Whether an invalid operation took place since the last call. Never, where there are no vectors.
inline bool take_invalid_flag() {
#ifdef __x86_64__
  const uint32_t status = _mm_getcsr();
  if ((status & 1) != 0) _mm_setcsr(status & ~1U);
#elif defined(__aarch64__)
  uint64_t status = 0;
  asm volatile("mrs %0, fpsr" : "=r"(status)::"memory");
  if ((status & 1) != 0) asm volatile("msr fpsr, %0" ::"r"(status - 1) : "memory");
#else
  const int status = 0;
#endif
  return (status & 1) != 0;
}

}  // namespace pool
