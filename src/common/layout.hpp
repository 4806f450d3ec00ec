// Where a tensor's elements lie in memory: strides with optional inner blocks, as in oneDNN.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "common/data_type.hpp"

namespace pool {

inline constexpr int max_rank = 12;
using Dims = std::array<int64_t, max_rank>;

// Axes are in logical order (batch, channel, then space); strides and offsets count elements.
// Entries past `rank` or `block_count` are zero.
struct Layout {
  int rank = 0;
  Dims sizes{};
  Dims padded_sizes{};    // an output's elements outside `sizes` are written as zero
  Dims padded_offsets{};  // where the data starts within the padded sizes
  int64_t offset = 0;
  Dims strides{};  // between whole blocks
  int block_count = 0;
  Dims block_sizes{};  // outermost first
  Dims block_axes{};

  // Of a position within `sizes`; includes `offset`.
  int64_t offset_of(const Dims& position) const;
  // Of a position within `padded_sizes`; includes `offset`.
  int64_t offset_of_padded(Dims position) const;
  // The position within `padded_sizes` of the element with a row-major number.
  Dims padded_position(int64_t number) const;
  // Turns a position within `padded_sizes` into one within `sizes`, unless it is padding.
  bool strip_padding(Dims& position) const;
  // The product of the blocks on one axis.
  int64_t block_size(int axis) const;
  int64_t element_count() const;
  int64_t padded_element_count() const;
  // Elements from `offset` to just past the last one, gaps included; 0 for an empty tensor.
  int64_t extent() const;

  bool operator==(const Layout&) const = default;
};

struct Block {
  int axis;
  int64_t size;
};

// The makers check ranks, signs and overflow.

// `order` lists the axes from outermost to innermost.
Layout dense_layout(std::span<const int64_t> sizes, std::span<const int> order,
                    std::span<const Block> blocks = {});
Layout row_major_layout(std::span<const int64_t> sizes);
Layout channels_last_layout(std::span<const int64_t> sizes);
Layout strided_layout(std::span<const int64_t> sizes, std::span<const int64_t> strides);
// Dense and at offset 0, with the axis order and blocks of a valid `model` of the same rank.
Layout dense_layout_like(const Layout& model, std::span<const int64_t> sizes);

// Refuses a layout that could not be indexed safely, whatever its fields hold. Every other
// function here expects a layout that passed.
void validate(const Layout& layout, DataType type, const char* name);

// Inserts spatial axes of size 1 after the channels of a layout of rank 3 to 5.
Layout with_three_spatial_axes(const Layout& layout);

// A layout of rank 5 seen as dense images of depth x height x width pixels, each pixel `lanes`
// neighbouring channels: 1 for NCHW, C for NHWC, the block size for blocked formats. An image is
// one group of `lanes` channels of one batch entry. Returns 0 for any other layout.
int64_t dense_lanes(const Layout& layout);
// Whether the layout can be seen that way with the given lanes. With sizes of 1, several fit.
bool has_dense_lanes(const Layout& layout, int64_t lanes);

}  // namespace pool
