// Which reduction, at which vector width, serves a forward problem.
#pragma once

#include "cpu/kernels/tuned/images.hpp"
#include "cpu/kernels/tuned/maxima.hpp"
#include "cpu/kernels/tuned/means.hpp"

POOL_BEGIN_VECTOR_CODE

template <class T>
struct Type {
  using Is = T;
};

POOL_INLINE ReductionSettings reduction_settings(const Problem& problem) {
  const DataType type = problem.source.type;
  const bool is_infinite = traits(type).is_float && problem.extremum_start < -DBL_MAX;
  const int infinity = type == DataType::bf16 ? 0x7f80 : 0x7c00;
  const int nans = 0x7fff - infinity;
  return {static_cast<float>(is_infinite ? problem.extremum_start : traits(type).lowest),
          static_cast<uint16_t>(0x8000 | (is_infinite ? infinity : infinity - 1)),
          static_cast<int16_t>(problem.nan_rule == NanRule::skip ? nans : -nans)};
}

// Returns visit(Type<the reduction on full vectors>), or false if there is none. Means are
// taken by `AnyMean`; the caller checks that the window suits it.
template <template <class, int> class AnyMean, class Visit>
POOL_INLINE bool with_reduction(const Problem& problem, const Visit& visit) {
  constexpr int full = vector_bytes;
  const bool propagates = problem.nan_rule == NanRule::propagate;
  if (!problem.is_forward()) return false;
  return visit_type(problem.source.type, [&]<class T>(T) POOL_INLINE_LAMBDA -> bool {
    if constexpr (sizeof(T) == 1) {
      if (problem.reduction == Reduction::mean) return visit(Type<AnyMean<T, full>>());
      return !problem.has_indices() && visit(Type<Maximum<T, full>>());
    } else if constexpr (std::is_same_v<T, float> || std::is_enum_v<T>) {
      if (problem.reduction == Reduction::mean) return visit(Type<AnyMean<T, full>>());
      if (problem.has_indices()) return !propagates && visit(Type<MaximumWithTap<T, full>>());
      if constexpr (std::is_enum_v<T>) {
        return visit(Type<HalfMaximum<full>>());
      } else {
        return propagates ? visit(Type<Maximum<T, full, true>>()) : visit(Type<Maximum<T, full>>());
      }
    } else {
      return false;
    }
  });
}

POOL_INLINE bool sums_bytes(const Problem& problem) {
  return problem.reduction == Reduction::mean && traits(problem.source.type).bytes == 1;
}

// Returns visit(Type<the widest form of the operation that has at most `elements` lanes>), or
// false if even 16 bytes are too wide.
template <class Operation, class Visit>
POOL_INLINE bool with_width(int64_t elements, const Visit& visit) {
  constexpr int bytes = Operation::lanes * sizeof(typename Operation::Work);
  if (Operation::lanes <= elements) return visit(Type<Operation>());
  if constexpr (bytes > 16) {
    return with_width<typename Operation::template Resized<bytes / 2>>(elements, visit);
  }
  return false;
}

template <class Reduction>
POOL_INLINE Results<Reduction> results_of(const Problem& problem, const Buffers& buffers,
                                          const ReductionSettings& settings) {
  return {Reduction(settings), output_of<Lane<typename Reduction::Element>>(problem, buffers),
          Reduction::has_taps ? taps_of(problem, buffers) : nullptr};
}

POOL_END_VECTOR_CODE
