// A request's arithmetic: what its elements become, how those are folded, and what is absent.
#pragma once

#include "cpu/kernels/interface/array_passes.hpp"
#include "cpu/ops/arrays/grid.hpp"

namespace pool::arrays {

enum class Method : uint8_t {
  none,  // only counts are wanted
  keys,
  sums,
  words,  // the halves of integers whose sums 64 bits or f64 could not hold
  moments,
};

// Of elements, or for a median of the two in the middle.
struct Summing {
  Method method = Method::none;
  DataType work = DataType::f64;
  DataType real = DataType::f64;  // in which a mean is divided
};

struct Recipe {
  // Refuses a request that it has no result for.
  Recipe(const Request& request, const Grid& grid, const ArrayPasses& passes);

  Method method = Method::none;
  Summing summing;
  KeyCoding coding = {};
  AbsenceTest test = {};
  bool has_absent_elements = false;  // inside the array
  Border border;
  uint64_t border_bits = 0;    // as they would be stored in the input
  bool widens_border = false;  // the input's type lacks its value, so it is put in as f64
  int32_t least_count = 0;     // below which a result is absent
  uint64_t fill = 0;
  // The first planes, which hold sums that may leave the range of f64 where results do not; and the
  // flags that tell of it.
  int rescaled_planes = 0;
  uint32_t range_flags = 0;

  // Each has its planes after those of the one before. The counts' is last, if they have one.
  std::array<const FoldPasses*, 3> folds = {};
  int fold_count = 0;
  bool has_count_plane = false;
  DataType count_type = DataType::s32;
  int planes = 0;
  int state_bytes = 0;  // of all the planes
  int widest_bytes = 1;
};

}  // namespace pool::arrays
