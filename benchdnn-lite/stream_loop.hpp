#pragma once

#include <cstddef>
#include <cstdint>

namespace bench {

// A buffer that is read or written `lines_per_step` cache lines at a time.
struct Stream {
  std::byte* data;
  int64_t lines;
  int64_t lines_per_step;
  bool is_output;
};

// Advances all streams together through the given steps. Returns a digest of what it read.
using StreamLoop = int64_t(const Stream* streams, int count, int64_t first_step, int64_t end_step,
                           bool non_temporal);

// By vector width in bits. The wider two exist on x86-64 only. A stream loop moves a whole step of
// one stream before the next stream's. A copy loop interleaves them a few lines at a time, in
// proportion to their lengths, and prefetches.
StreamLoop stream_loop_128, stream_loop_256, stream_loop_512;
StreamLoop copy_loop_128, copy_loop_256, copy_loop_512;

}  // namespace bench
