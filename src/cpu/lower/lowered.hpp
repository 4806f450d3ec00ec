// A problem as the engine sees it, before any loop is chosen.
#pragma once

#include <optional>

#include "cpu/kernels/interface/kernel.hpp"
#include "cpu/lower/geometry.hpp"
#include "cpu/lower/numerics.hpp"

namespace pool {

// How kernels can reach a tensor.
struct Access {
  bool is_direct = false;  // false if its lanes do not lie side by side
  bool is_copied = false;  // they do, but the loop wants a dense copy
  Strides strides{};
  // From this dimension inwards, no gap is as long as a page. A load may run on into such a gap.
  int first_gapless = 0;

  bool has_dense_pixels(int64_t lanes) const {
    return is_direct && strides[dimension::width] == lanes;
  }
};

struct Lowered {
  const Routines* routines = nullptr;
  Geometry geometry;
  Numerics numerics;
  Access input;
  Access output;
  Access indices;
  IndexKind index_kind = IndexKind::none;
  DataType index_type = DataType::u8;
  DataType input_type = DataType::f32;
  DataType output_type = DataType::f32;
  int64_t ahead = 0;  // see Area
  bool has_post_ops = false;
  int operand_count = 0;  // the most that one post-op takes

  [[gnu::always_inline]] const Reducer& reducer() const { return reducers[numerics.reducer]; }
  bool has_indices() const { return index_kind != IndexKind::none; }
  bool joins() const { return numerics.second.joining != Joining::none; }
  bool runs_twice() const { return numerics.second.joining > Joining::quotients; }
  int64_t vector_lanes() const { return routines->vector_bytes / traits(reducer().work).bytes; }
  // Whether kernels see no gaps between pixels, on either side.
  bool has_dense_pixels() const {
    const auto is_dense = [&](const Access& access) {
      return !access.is_direct || access.has_dense_pixels(geometry.pixel_channels());
    };
    return is_dense(input) && is_dense(output);
  }
  // Whether a vector holds two pixels or more.
  bool is_narrow() const { return 2 * geometry.pixel_channels() <= vector_lanes(); }
};

// Returns why the engine cannot take the problem, or null.
const char* lower(const Problem& problem, const Routines& routines, int64_t lanes, Lowered& lowered);

}  // namespace pool
