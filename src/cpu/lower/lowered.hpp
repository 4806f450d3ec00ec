// A problem as the engine sees it, before any strategy is chosen.
#pragma once

#include "cpu/lower/geometry.hpp"
#include "cpu/lower/numerics.hpp"

namespace pool {

// How kernels can reach a tensor. If not directly, each tile is packed into a dense copy.
struct Access {
  bool is_direct = false;  // false if a pixel's channels do not lie side by side
  bool is_copied = false;  // they do, but a dense copy is wanted
  Strides strides{};
  // From this dimension inwards, no gap is as long as a page. A load may run on into such a gap.
  int first_gapless = 0;

  // As kernels see it.
  bool has_dense_pixels(int64_t channels) const {
    return !is_direct || strides[dimension::width] == channels;
  }
};

struct Lowered {
  Isa isa = Isa::scalar;
  const EpilogueKernels* epilogue_kernels = nullptr;
  Geometry geometry;
  Numerics numerics;
  Access input;
  Access output;
  Access indices;
  IndexKind index_kind = IndexKind::none;
  DataType index_type = DataType::u8;
  DataType input_type = DataType::f32;
  DataType output_type = DataType::f32;
  // Where the tensors outgrow the caches, kernels ask for the input this many elements ahead.
  int64_t prefetch_distance = 0;
  bool outgrows_own_cache = false;  // whether the input is too large for one core's cache
  bool has_post_ops = false;
  int operand_count = 0;  // the most that one post-op takes

  const Reducer& reducer() const { return reducer_at(numerics.reducer); }
  bool has_indices() const { return index_kind != IndexKind::none; }
  // Whether it is the gradient of an extremum.
  bool matches_indices() const { return has_indices() && !geometry.is_forward; }
  bool joins() const { return numerics.second.joining != Joining::none; }
  bool takes_roots() const { return numerics.norm.root != 1; }
  bool runs_twice() const { return numerics.second.joining > Joining::quotients; }

  int64_t vector_bytes() const { return vector_bytes_of(isa); }
  int64_t vector_lanes() const { return vector_bytes() / traits(reducer().work).bytes; }
  // Whether a vector holds two pixels or more.
  bool is_narrow() const { return 2 * geometry.pixel_channels() <= vector_lanes(); }
  // Some kernels have half vectors for 8 floats.
  bool fills_whole_vectors(int64_t channels) const {
    return channels >= vector_lanes() ||
           (channels == 8 && vector_lanes() == 16 && reducer().element == DataType::f32);
  }
  bool has_dense_pixels() const {
    return input.has_dense_pixels(geometry.pixel_channels()) &&
           output.has_dense_pixels(geometry.pixel_channels());
  }
  bool has_plain_rows() const {
    return geometry.pixel_channels() == 1 && input.has_dense_pixels(1);
  }

  // How a flat index changes along each dimension of the inputs, in row-major order.
  Strides flat_index_steps() const;
};

// With that many channels side by side in a pixel. Returns why the engine cannot take the problem,
// or null.
const char* lower(const Problem& problem, Isa isa, int64_t pixel_channels, Lowered& lowered);

}  // namespace pool
