// Shields results from the caller's rounding mode, flushing and traps, and the caller from our
// exception flags. The control registers are used directly because <cfenv> also saves the x87
// state, which costs more than a small pooling does.
#pragma once

#include <cstdint>
#include <initializer_list>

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

// The exception flags. Where there are no vectors, none is ever seen.
inline constexpr uint32_t invalid_flag = 1;
#ifdef __x86_64__
inline constexpr uint32_t overflow_flag = 8;
inline constexpr uint32_t underflow_flag = 16;
inline uint32_t float_status() { return _mm_getcsr(); }
inline void set_float_status(uint32_t status) { _mm_setcsr(status); }
#elif defined(__aarch64__)
inline constexpr uint32_t overflow_flag = 4;
inline constexpr uint32_t underflow_flag = 8;
inline uint32_t float_status() {
  uint64_t status = 0;
  asm volatile("mrs %0, fpsr" : "=r"(status)::"memory");
  return static_cast<uint32_t>(status);
}
inline void set_float_status(uint64_t status) {
  asm volatile("msr fpsr, %0" ::"r"(status) : "memory");
}
#else
inline constexpr uint32_t overflow_flag = 0;
inline constexpr uint32_t underflow_flag = 0;
inline uint32_t float_status() { return 0; }
inline void set_float_status(uint32_t /*status*/) {}
#endif

inline constexpr uint32_t range_flags = overflow_flag | underflow_flag;

// For results that will be worked out again if they are tiny: x86 takes up to 150 cycles to make a
// subnormal. Arm takes no longer, and would flush its inputs too.
class FlushToZero {
 public:
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  explicit FlushToZero(bool flushes) : mode_(flushes ? flush_mode : 0) {
    if (mode_ != 0) set_float_status(float_status() | mode_);
  }
  ~FlushToZero() {
    if (mode_ != 0) set_float_status(float_status() & ~mode_);
  }

 private:
#ifdef __x86_64__
  static constexpr uint32_t flush_mode = 0x8000;
#else
  static constexpr uint32_t flush_mode = 0;
#endif
  uint32_t mode_;
};

// Returns those of some flags that are raised, and lowers them.
inline uint32_t take_flags(uint32_t flags) {
  const uint32_t status = float_status();
  if ((status & flags) != 0) set_float_status(status & ~flags);
  return status & flags;
}

// Some emulators, such as valgrind, raise none.
inline bool range_flags_work() {
  static const bool work = [] {
    const uint32_t status = float_status();
    take_flags(range_flags);
    for (const float extreme : {0x1.1p100F, 0x1.1p-100F}) {
      volatile float value = extreme;
      value = value * value;
    }
    const bool are_raised = take_flags(range_flags) == range_flags;
    set_float_status(status);
    return are_raised;
  }();
  return work;
}

// Whether any of some range flags may have been raised. Lowers them.
inline bool may_have_raised(uint32_t flags) {
  return take_flags(flags) != 0 || !range_flags_work();
}

inline void raise_flags(uint32_t flags) { set_float_status(float_status() | flags); }

}  // namespace pool
