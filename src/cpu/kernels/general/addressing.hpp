// Moving elements between a scratch buffer and a tensor that holds them in another order.
#pragma once

#include "common/layout.hpp"
#include "cpu/kernels/general/vectors.hpp"

POOL_BEGIN_GENERAL_CODE

// The order of a dense tensor's elements (see dense_lanes), which it numbers from 0, padded lanes
// included.
struct Order {
  int64_t channels;
  int64_t lanes;
  int64_t groups;  // images in one batch entry
  int64_t height;
  int64_t width;
  int64_t pixels;  // in one image

  POOL_INLINE int64_t image_size() const { return pixels * lanes; }
};

Order order_of(const Layout& layout, int64_t lanes);

// Elements that follow one another in an Order. They may span several images.
struct Run {
  int64_t first;
  int64_t count;
};

// The part of a run that lies in one image.
struct ImageRun {
  int64_t batch;
  int64_t channel;  // of the image's first lane
  int64_t first;    // within the image
  int64_t count;
  int64_t position;  // within the run
};

template <class Visit>
POOL_INLINE void for_each_image(const Order& order, Run run, const Visit& visit) {
  const int64_t image = run.first / order.image_size();
  ImageRun part{image / order.groups, image % order.groups * order.lanes,
                run.first % order.image_size(), 0, 0};
  for (; part.position < run.count; part.position += part.count, part.first = 0) {
    part.count = std::min(order.image_size() - part.first, run.count - part.position);
    visit(part);
    part.channel += order.lanes;
    if (part.channel >= order.channels) {
      part.channel = 0;
      ++part.batch;
    }
  }
}

// Sets the lanes past the last channel to zero.
void clear_padded_lanes(const Order& order, Run run, Word* values);

// A layout of rank 5 with at most one block, which is on the channels. Axes of size 1 have stride
// 0, so they broadcast.
struct View {
  int bytes;  // of an element
  int64_t offset;
  int64_t batch_stride;
  int64_t channels;
  int64_t padded_channels;
  int64_t block;  // channels that lie `channel_stride` apart
  int64_t block_stride;
  int64_t channel_stride;
  int64_t depth_stride;
  int64_t height_stride;
  int64_t width_stride;
};

bool has_view(const Layout& layout);
View view_of(const Layout& layout, DataType type);

// Some channels of evenly spaced pixels. The buffer holds them pixel by pixel, `pitch` apart.
struct Patch {
  int64_t batch;
  int64_t channel;
  int64_t channel_count;
  int64_t pixel_offset;  // of the first pixel, from the view's spatial strides
  int64_t pixel_stride;
  int64_t pixel_count;
  int64_t pitch;
};

// Elements keep their stored type. Writing a pixel's last channel also zeroes its padded lanes.
void read_patch(const View& view, const void* tensor, const Patch& patch, void* buffer);
void write_patch(const View& view, void* tensor, const Patch& patch, const void* buffer);

// The same for a run. The order's own padded lanes are skipped.
void read_run(const View& view, const void* tensor, const Order& order, Run run, void* buffer);
void write_run(const View& view, void* tensor, const Order& order, Run run, const void* buffer);

POOL_END_GENERAL_CODE
