// A problem's arithmetic: the reducer that kernels run, and what is left to do to its results.
#pragma once

#include "cpu/base/isa.hpp"
#include "cpu/base/switch.hpp"
#include "cpu/kernels/interface/epilogue.hpp"
#include "cpu/lower/geometry.hpp"

namespace pool {

// What is left to do to the results of the kernels, in this order. Results are then rounded to the
// output's type.
struct Epilogue {
  DataType type = DataType::f32;  // of the results
  bool is_needed = false;         // false if they can be stored as they are
  bool only_widens = false;       // from s32 to 64 bits
  bool works_in_f64 = false;
  bool rescales = false;
  Rescale rescale;
  bool fills_empty_windows = false;
  double empty_value = 0;
  // After any post-ops: times `output_factor`, rounded by the rule for ties, plus the zero point.
  bool quantizes = false;
  double output_factor = 1;
};

// Of Lp and root mean square, before the epilogue.
struct Norm {
  double root = 1;
  // Roots below this and infinite ones are worked out again: their powers may have left the range.
  double least_sure_root = 0;
  double scale = 1;       // a power of two, that lifts that least root to the top of the range
  double safe_scale = 1;  // from which on no power can vanish
};

// Where the kernels do not divide. All but the first need two sums of each window, from two runs.
enum class Joining : uint8_t {
  none,
  quotients,   // in f64, by a divisor so large that a quotient in f32 would be rounded wrongly
  nan_counts,  // a mean that skips NaN
  words,       // the low and high halves of 64-bit integers, whose sums are exact in f64
};

struct SecondRun {
  Joining joining = Joining::none;
  Constants constants;
  Divisor divisor = Divisor::fixed;  // these two as Geometry had them
  double constant_divisor = 1;
};

struct Numerics {
  int reducer = -1;  // in the catalogue
  // A tile is redone with this if the first raises the invalid flag: for any NaN where that
  // propagates, and on Arm for a signalling one.
  int nan_reducer = -1;
  // And sums that left the range with this, on scaled terms.
  int scaled_reducer = -1;
  Constants constants;
  SecondRun second;
  Norm norm;
  Epilogue epilogue;
};

// Returns why there is none, or null. May change how the geometry divides, and its direction.
const char* choose_numerics(const Problem& problem, Isa isa, Geometry& geometry,
                            Numerics& numerics);

// Whether the folds on f16 may be chosen.
bool uses_half_arithmetic();
extern Switch half_arithmetic_switch;

}  // namespace pool
