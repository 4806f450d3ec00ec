// Reorders among the plain, channels-last and channel-blocked layouts, on vector code.
#pragma once

#include <optional>

#include "cpu/base/threading.hpp"
#include "cpu/kernels/interface/transfer.hpp"

namespace pool {

struct Reorder;
struct ReorderBuffers;

// An item is a tile of channels by pixels of one batch entry.
class DenseReorder {
 public:
  // For a valid reorder that is not empty, if the effective instruction set can do it.
  static std::optional<DenseReorder> plan(const Reorder& reorder);

  // The buffers must not overlap.
  void execute(const Reorder& reorder, const ReorderBuffers& buffers, const Threads& threads) const;

  const char* kernel_name() const { return kernels_->name; }

  // How one tensor is addressed, in elements.
  struct Side {
    int block_bits = 62;   // channels come in blocks of 2 to this power
    int64_t channels = 1;  // padding included
    int64_t batch_stride = 0;
    int64_t block_stride = 0;
    int64_t channel_stride = 1;
    int64_t pixel_stride = 1;
    bool is_planar = true;  // rows run along pixels, not channels

    int64_t offset_of(int64_t batch, int64_t channel, int64_t pixel) const;
    int64_t block_end(int64_t channel) const;
    int64_t block_size() const { return int64_t{1} << block_bits; }
    int64_t row_stride() const { return is_planar ? channel_stride : pixel_stride; }
  };

 private:
  struct Run;

  bool choose_sides(const Reorder& reorder);
  bool choose_functions(const Reorder& reorder);
  void choose_tiles(const Reorder& reorder);

  const TransferKernels* kernels_ = nullptr;
  TransferFunction to_floats_ = nullptr;  // into f32 scratch, where one step cannot do it all
  TransferFunction finish_ = nullptr;
  LayeredFunction move_blocks_ = nullptr;  // where blocks of channels are moved whole, in one step
  Side source_;
  Side destination_;
  int64_t batch_ = 1;
  int64_t channels_ = 1;
  int64_t pixels_ = 1;
  int64_t tile_channels_ = 1;
  int64_t tile_pixels_ = 1;
};

}  // namespace pool
