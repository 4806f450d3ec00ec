#include "cpu/ops/reorder/dense.hpp"

#include <algorithm>
#include <bit>

#include "common/arithmetic.hpp"
#include "common/window.hpp"
#include "cpu/base/threading.hpp"
#include "cpu/ops/reorder/reference.hpp"

namespace pool {
namespace {

using Side = DenseReorder::Side;

// As f32, a tile's source and destination fill 32 KiB.
constexpr int64_t tile_elements = 4096;
// A tile of one pass need not fit the first cache. Smaller ones cost a tenth in calls.
constexpr int64_t direct_tile_elements = 16384;
constexpr int64_t cache_line_bytes = 64;
// Tiles are cut at multiples of this, so that they hold whole vectors.
constexpr int64_t tile_step = 16;

// Whether the reorder is one pass over a solid run of elements.
bool is_flat(const Layout& source, const Layout& destination) {
  const auto is_solid = [](const Layout& layout) {
    return layout.padded_sizes == layout.sizes && layout.extent() == layout.element_count();
  };
  for (int axis = 0; axis < source.rank; ++axis) {
    if (source.sizes[axis] > 1 && source.strides[axis] != destination.strides[axis]) return false;
  }
  return is_solid(source) && is_solid(destination) &&
         source.block_sizes == destination.block_sizes &&
         source.block_axes == destination.block_axes;
}

std::optional<Side> side_of(const Layout& original, int64_t pixels) {
  const Layout layout = with_three_spatial_axes(original);
  int64_t lanes = dense_lanes(layout);
  if (lanes == 0) return std::nullopt;
  Side side{.channels = layout.padded_sizes[1]};
  side.batch_stride = side.channels * pixels;
  if (pixels == 1) lanes = side.channels;
  side.is_planar = lanes == 1 && pixels > 1;
  side.channel_stride = side.is_planar ? pixels : 1;
  side.pixel_stride = lanes;
  if (side.is_planar || lanes == side.channels) return side;
  if (!std::has_single_bit<uint64_t>(lanes)) return std::nullopt;
  side.block_bits = std::countr_zero<uint64_t>(lanes);
  side.block_stride = lanes * pixels;
  return side;
}

// The length of the fewest equal parts, none above `limit`, which is a multiple of the step.
int64_t even_part(int64_t length, int64_t limit) {
  return std::min(length, round_up(divide_up(length, divide_up(length, limit)), tile_step));
}

}  // namespace

int64_t Side::offset_of(int64_t batch, int64_t channel, int64_t pixel) const {
  const int64_t block = channel >> block_bits;
  return batch * batch_stride + block * block_stride +
         (channel - (block << block_bits)) * channel_stride + pixel * pixel_stride;
}

int64_t Side::block_end(int64_t channel) const {
  return ((channel >> block_bits) + 1) << block_bits;
}

bool DenseReorder::choose_sides(const Reorder& reorder) {
  const Layout& layout = reorder.source;
  if (is_flat(layout, reorder.destination)) {
    pixels_ = layout.element_count();
    return true;
  }
  if (layout.rank < 3 || layout.rank > 5) return false;
  batch_ = layout.sizes[0];
  channels_ = layout.sizes[1];
  pixels_ = layout.element_count() / (batch_ * channels_);
  const std::optional<Side> source = side_of(layout, pixels_);
  const std::optional<Side> destination = side_of(reorder.destination, pixels_);
  if (!source || !destination) return false;
  source_ = *source;
  destination_ = *destination;
  return true;
}

bool DenseReorder::choose_functions(const Reorder& reorder) {
  const bool transposes = source_.is_planar != destination_.is_planar;
  if (!reorder.has_arithmetic()) {
    finish_ = kernels_->find(reorder.source_type, reorder.destination_type, transposes);
    const int64_t block = std::min(source_.block_size(), destination_.block_size());
    if (!transposes && (block == 8 || block == 16) &&
        source_.block_bits != destination_.block_bits) {
      move_blocks_ = kernels_->find_layered(reorder.source_type, reorder.destination_type);
    }
    if (finish_ != nullptr) return true;
  }
  to_floats_ = kernels_->find(reorder.source_type, DataType::f32, false);
  finish_ = kernels_->find(DataType::f32, reorder.destination_type, transposes);
  return to_floats_ != nullptr && finish_ != nullptr;
}

// Each plane or block is a stream for the prefetcher, so a tile takes few of them, but enough to
// use whole cache lines of the other side. With few pixels it takes more.
void DenseReorder::choose_tiles(const Reorder& reorder) {
  const DataType interleaved = source_.is_planar ? reorder.destination_type : reorder.source_type;
  // Between blocks a tile needs no more channels than a block has, and long runs are faster.
  int64_t usual =
      source_.block_stride != 0 && destination_.block_stride != 0 ? tile_step : 8 * tile_step;
  const bool has_planes = source_.is_planar || destination_.is_planar;
  if (has_planes) {
    usual = std::max(tile_step, cache_line_bytes / traits(interleaved).bytes);
  }
  // A last block that is not full takes a pass of its own over the tile.
  const bool takes_passes = to_floats_ != nullptr || (!has_planes && channels_ % tile_step != 0);
  const int64_t elements = takes_passes ? tile_elements : direct_tile_elements;
  const auto fitting = [&](int64_t length) { return elements / length / tile_step * tile_step; };
  const int64_t limit = std::max(usual, fitting(round_up(pixels_, pixels_ == 1 ? 1 : tile_step)));
  tile_channels_ = even_part(destination_.channels, limit);
  tile_pixels_ = even_part(pixels_, std::max<int64_t>(1, fitting(tile_channels_)));
}

std::optional<DenseReorder> DenseReorder::plan(const Reorder& reorder) {
  DenseReorder dense;
  dense.kernels_ = transfer_kernels(effective_isa());
  const bool is_uniform = reorder.accumulate == 0 && std::ranges::max(reorder.masks()) <= 0;
  if (dense.kernels_ == nullptr || !is_uniform || !dense.choose_sides(reorder) ||
      !dense.choose_functions(reorder)) {
    return std::nullopt;
  }
  dense.choose_tiles(reorder);
  return dense;
}

struct DenseReorder::Run {
  // For channels that lie in one block of each side; those past the real ones are zeroed.
  Transfer piece(int64_t batch, Range channels, Range pixels) const {
    const Side& from = plan.source_;
    const Side& to = plan.destination_;
    const int64_t real =
        std::max<int64_t>(0, std::min(channels.end, plan.channels_) - channels.begin);
    const int64_t pixel_count = pixels.end - pixels.begin;
    const int64_t source_offset =
        real == 0 ? 0 : from.offset_of(batch, channels.begin, pixels.begin);
    return {.source = source + source_offset * source_bytes,
            .source_end = source_end,
            .source_stride = from.row_stride(),
            .destination =
                destination + to.offset_of(batch, channels.begin, pixels.begin) * destination_bytes,
            .destination_stride = to.row_stride(),
            .rows = from.is_planar ? real : pixel_count,
            .columns = from.is_planar ? pixel_count : real,
            .width = to.is_planar ? pixel_count : channels.end - channels.begin};
  }

  void move_through_floats(Transfer transfer) const {
    alignas(cache_line_bytes) float scratch[tile_elements];
    const int64_t count = transfer.rows * transfer.columns;
    Transfer stage = transfer;
    stage.destination = scratch;
    stage.destination_stride = stage.width = stage.columns;
    plan.to_floats_(stage);
    if (rescales) plan.kernels_->rescale(rescaling, scratch, count);
    transfer.source = scratch;
    transfer.source_end = scratch + count;
    transfer.source_stride = transfer.columns;
    plan.finish_(transfer);
  }

  // The smaller blocks from `channel` on that are full and lie in one block of the other side.
  Layers whole_blocks(int64_t channel, int64_t end) const {
    if (plan.move_blocks_ == nullptr) return {};
    const bool gathers = plan.source_.block_bits < plan.destination_.block_bits;
    const Side& small = gathers ? plan.source_ : plan.destination_;
    const Side& large = gathers ? plan.destination_ : plan.source_;
    const int64_t channels = std::min({end, plan.channels_, large.block_end(channel)}) - channel;
    return {channels >> small.block_bits, gathers ? small.block_stride : small.block_size(),
            gathers ? small.block_size() : small.block_stride};
  }

  void move_tile(int64_t batch, int64_t channel, int64_t pixel) const {
    const Range pixels{pixel, std::min(pixel + plan.tile_pixels_, plan.pixels_)};
    const int64_t end = std::min(channel + plan.tile_channels_, plan.destination_.channels);
    while (channel < end) {
      int64_t next = std::min(end, plan.destination_.block_end(channel));
      if (plan.source_.block_end(channel) < plan.channels_) {
        next = std::min(next, plan.source_.block_end(channel));
      }
      const Transfer transfer = piece(batch, {channel, next}, pixels);
      if (const Layers layers = whole_blocks(channel, end); layers.count > 1) {
        plan.move_blocks_(transfer, layers);
        next = channel + layers.count * transfer.columns;
      } else if (plan.to_floats_ == nullptr) {
        plan.finish_(transfer);
      } else {
        move_through_floats(transfer);
      }
      channel = next;
    }
  }

  const DenseReorder& plan;
  int source_bytes;
  int destination_bytes;
  const char* source;
  const char* source_end;
  char* destination;
  bool rescales;
  Rescaling rescaling;
};

void DenseReorder::execute(const Reorder& reorder, const ReorderBuffers& buffers,
                           const Threads& threads) const {
  const int source_bytes = traits(reorder.source_type).bytes;
  const int destination_bytes = traits(reorder.destination_type).bytes;
  const char* source =
      static_cast<const char*>(buffers.source) + reorder.source.offset * source_bytes;
  char* destination =
      static_cast<char*>(buffers.destination) + reorder.destination.offset * destination_bytes;
  const int64_t source_size = reorder.source.extent() * source_bytes;
  const int64_t channel_tiles = divide_up(destination_.channels, tile_channels_);
  const int64_t pixel_tiles = divide_up(pixels_, tile_pixels_);
  const int64_t cost = source_size + reorder.destination.extent() * destination_bytes;
  parallel_for(batch_ * pixel_tiles * channel_tiles, cost, threads,
               [&](int64_t begin, int64_t end) {
                 const Run run{*this,
                               source_bytes,
                               destination_bytes,
                               source,
                               source + source_size,
                               destination,
                               reorder.has_arithmetic(),
                               rescaling_at(reorder, buffers, {})};
                 for (int64_t item = begin; item < end; ++item) {
                   const int64_t strip = item / channel_tiles;
                   run.move_tile(strip / pixel_tiles, item % channel_tiles * tile_channels_,
                                 strip % pixel_tiles * tile_pixels_);
                 }
               });
}

}  // namespace pool
