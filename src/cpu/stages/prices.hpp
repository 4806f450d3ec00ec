// What the work that stages share costs, in cycles. Each algorithm has its own prices beside it.
// All are fitted so that the estimate ranks the strategies as timing does: those of the walks and
// of polyphase on Ice Lake, a few on Zen 5, and the rest on Zen 3. They include some of the time
// that a kernel loses to the caches, so none is a count of instructions. Arm's are fitted to the
// cycles that scripts/model-arm.sh models.
#pragma once

#include "cpu/stages/price.hpp"

namespace pool::price {

inline const Price call{200, 133};  // of a kernel, with its preparation

inline const Price large_scratch_factor{1.1, 0.88};  // for leaving the first-level cache

// Of one vector of taps.
inline const Price tap{0.73};
inline const Price argmax_tap{1.2, 1.8};
inline const Price mixed_argmax_tap{6.3, 5.83};
inline const Price matching_tap{1.4, 1.26};
inline const Price called_tap{10};  // Reading::any is a call
inline const Price power_tap{80};   // which may take a logarithm and an exponential
inline const Price conversion{0.1, 0.0667};
inline const Price half_key{0.79};

inline const Price many_taps_factor{1.1};  // where taps do not stay in registers

// Of one vector of results.
inline const Price result{2.2, 1.47};
inline const Price argmax_result{4.4, 2.93};
inline const Price narrowed_result{4.1, 3.42};
inline const Price scratch_result{0.048};  // more, since the memory is idle meanwhile

// On less than a vector, and for each run of contiguous results.
inline const Price partial_tap{1.1, 0.326};

inline const Price halved_store{2, 1.33};  // without masks, a partial store goes by halves
inline const Price run{2, 1.67};

// Merging argmaxes in any order takes seven operations, where a value takes one or two.
inline const Price merging_argmaxes_factor{4};

}  // namespace pool::price
