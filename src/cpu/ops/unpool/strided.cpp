// Two passes over groups of channels: one checks the indices, the other places the elements. That
// one clears the output just ahead of the highest index so far, so each line is fetched once.
#include "cpu/ops/unpool/strided.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "common/arithmetic.hpp"
#include "cpu/base/tensor_view.hpp"
#include "cpu/base/threading.hpp"
#include "cpu/ops/unpool/loops.hpp"

namespace pool {
namespace {

using namespace unpooling;

constexpr int64_t cache_line_bytes = 64;
// What is cleared at a time: enough to hide a call, and a part of the first cache.
constexpr int64_t piece_bytes = 8192;
// Where only one side interleaves its channels, each is a stream to prefetch on the other.
constexpr int64_t max_streams = 16;

Spans spans_of(const Layout& layout, bool is_column_major) {
  Spans spans;
  int count = 0;
  for (int step = 0; step < 3; ++step) {
    const int axis = is_column_major ? 2 + step : 4 - step;
    if (layout.sizes[axis] == 1) continue;
    Span& last = spans[std::max(count - 1, 0)];
    if (count > 0 && layout.strides[axis] == last.size * last.stride) {
      last.size *= layout.sizes[axis];
    } else {
      spans[count++] = {layout.sizes[axis], layout.strides[axis]};
    }
  }
  return spans;
}

// A view whose pixels are gathered in rows that are as long as they can be.
struct Side : TensorView {
  explicit Side(const Tensor& tensor)
      : TensorView(view_of(tensor.layout, tensor.type)),
        rows(spans_of(tensor.layout, false)),
        pixels(rows[0].size * rows[1].size * rows[2].size) {
    // A lone channel has no stride, but the padding of its block follows it.
    if (padded_channels > channels) channel_stride = 1;
  }

  bool is_interleaved() const {
    return padded_channels > 1 && (pixels == 1 || channel_stride < rows[0].stride);
  }

  // Calls visit(offset) for the first pixel of each row.
  template <class Visit>
  void for_each_row(int64_t start, const Visit& visit) const {
    for (int64_t slice = 0; slice < rows[2].size; ++slice) {
      for (int64_t row = 0; row < rows[1].size; ++row) {
        visit(start + slice * rows[2].stride + row * rows[1].stride);
      }
    }
  }

  Spans rows;
  int64_t pixels;
};

// Neighbouring channels of one batch entry, within one block of each side.
struct Group {
  int64_t lanes;
  int64_t padded_lanes;  // of the output
  int64_t from;          // the offset of its first element in the input
  int64_t to;            // and in the output
  int64_t first_index;   // that names the first pixel of its first channel
};

class Execution {
 public:
  Execution(const Unpool& unpool, const Buffers& buffers)
      : unpool_(unpool),
        buffers_(buffers),
        input_(unpool.input),
        output_(unpool.output),
        is_column_major_(unpool.index_kind == IndexKind::tensor_column_major),
        numbering_(spans_of(unpool.output.layout, is_column_major_)),
        index_step_(unpool.index_kind == IndexKind::plane ? 0 : output_.pixels),
        bytes_(traits(unpool.output.type).bytes),
        filler_(unpool.output.zero_point, traits(unpool.output.type).bytes) {}

  bool can_number_pixels() const {
    return numbering_[1].size == 1 || output_.pixels <= PixelOffsets<3>::max_pixels;
  }

  bool indices_stay_in_their_planes(const Threads& threads) const {
    std::atomic<bool> all_stay = true;
    const int64_t cost = unpool_.input.layout.element_count() * int64_t{sizeof(int64_t)};
    for_each_group(cost, threads, [&](const Group& group) {
      if (misses_in(group) >> 63 != 0) all_stay.store(false, std::memory_order_relaxed);
    });
    return all_stay;
  }

  template <class Element>
  void place(const Threads& threads) const {
    if (numbering_[1].size == 1) return place<Element, 1>(threads);
    if (numbering_[2].size == 1) return place<Element, 2>(threads);
    place<Element, 3>(threads);
  }

 private:
  // Threads share interleaved channels in whole cache lines, and each joins its items again.
  template <class Visit>
  void for_each_group(int64_t cost, const Threads& threads, const Visit& visit) const {
    const int64_t channels = input_.channels;
    const int interleaved_sides = int{input_.is_interleaved()} + int{output_.is_interleaved()};
    const int64_t max_lanes = std::array{int64_t{1}, max_streams, channels}[interleaved_sides];
    const int64_t item_channels = interleaved_sides == 0 ? 1 : cache_line_bytes / bytes_;
    const int64_t entry_items = divide_up(channels, item_channels);
    const auto run = [&](int64_t begin, int64_t end) {
      for (int64_t batch = begin / entry_items; batch * entry_items < end; ++batch) {
        const int64_t last = std::min(channels, (end - batch * entry_items) * item_channels);
        int64_t channel = std::max<int64_t>(0, begin - batch * entry_items) * item_channels;
        while (channel < last) {
          const int64_t next = std::min(
              {last, channel + max_lanes, input_.block_end(channel), output_.block_end(channel)});
          const int64_t padded_next = next == channels ? output_.padded_channels : next;
          visit(Group{next - channel, padded_next - channel, input_.offset_of(batch, channel),
                      output_.offset_of(batch, channel),
                      (batch * channels + channel) * index_step_});
          channel = next;
        }
      }
    };
    parallel_for(unpool_.input.layout.sizes[0] * entry_items, cost, threads, run);
  }

  uint64_t misses_in(const Group& group) const {
    const auto* const indices = static_cast<const char*>(buffers_.indices);
    const Span row = input_.rows[0];
    const uint64_t last = output_.pixels - 1;
    const bool pixel_is_run = group.lanes == 1 || (input_.channel_stride == 1 && index_step_ == 0);
    uint64_t misses = 0;
    const auto add_run = [&](int64_t offset, int64_t count) {
      misses |= misses_in_run(indices + offset * sizeof last, count, group.first_index, last);
    };
    input_.for_each_row(group.from, [&](int64_t start) {
      if (pixel_is_run && row.stride == group.lanes) return add_run(start, row.size * group.lanes);
      for (int64_t pixel = 0; pixel < row.size; ++pixel) {
        const int64_t offset = start + pixel * row.stride;
        if (pixel_is_run) {
          add_run(offset, group.lanes);
          continue;
        }
        for (int64_t lane = 0; lane < group.lanes; ++lane) {
          misses |= miss(load<uint64_t>(indices, offset + lane * input_.channel_stride),
                         group.first_index + lane * index_step_, last);
        }
      }
    });
    return misses;
  }

  // Clears a box of the output, whose sides are given from the innermost on.
  void clear_box(int64_t offset, const Spans& sides) const {
    int64_t run = 1;
    Spans repeats;
    size_t count = 0;
    for (const Span& side : sides) {
      if (count == 0 && side.stride == run) {
        run *= side.size;
      } else if (side.size > 1) {
        repeats[count++] = {side.size, side.stride * bytes_};
      }
    }
    char* const start = static_cast<char*>(buffers_.output) + offset * bytes_;
    for (int64_t outer = 0; outer < repeats[2].size; ++outer) {
      for (int64_t inner = 0; inner < repeats[1].size; ++inner) {
        filler_.fill(start + outer * repeats[2].stride + inner * repeats[1].stride, run * bytes_,
                     repeats[0]);
      }
    }
  }

  // Clears the pixels from `begin` to a piece past `needed`, and returns where it stopped.
  int64_t clear(const Group& group, int64_t begin, int64_t needed) const {
    const auto& [columns, rows, slices] = output_.rows;
    const Span lanes{group.padded_lanes, output_.channel_stride};
    int64_t end = output_.pixels;
    if (!is_column_major_ && (end - needed) * lanes.size * bytes_ > piece_bytes) {
      end = needed + divide_up(piece_bytes, lanes.size * bytes_);
    }
    while (begin < end) {
      const int64_t row = begin / columns.size;
      const int64_t column = begin % columns.size;
      const Span across{std::min(end - begin, columns.size - column), columns.stride};
      Span down{1, rows.stride};
      if (across.size == columns.size) {
        down.size = std::min((end - begin) / columns.size, rows.size - row % rows.size);
      }
      clear_box(group.to + row / rows.size * slices.stride + row % rows.size * rows.stride +
                    column * columns.stride,
                output_.is_interleaved() ? Spans{lanes, across, down} : Spans{across, down, lanes});
      begin += across.size * down.size;
    }
    return end;
  }

  // Clearing gives whole blocks the zero point, but their padding must be 0.
  void zero_padding(const Group& group) const {
    const Filler zeros(0, 1);
    const Span pixels{output_.rows[0].size, output_.rows[0].stride * bytes_};
    output_.for_each_row(group.to + group.lanes, [&](int64_t start) {
      zeros.fill(static_cast<char*>(buffers_.output) + start * bytes_,
                 (group.padded_lanes - group.lanes) * bytes_, pixels);
    });
  }

  template <class Element, int SpanCount>
  void place_group(const Group& group, const PixelOffsets<SpanCount>& offsets) const {
    const Lanes lanes{group.lanes, input_.channel_stride, output_.channel_stride, index_step_};
    auto* place_row = place_strided_lanes<Element, SpanCount>;
    if (lanes.from == 1 && lanes.to == 1 && lanes.index == 0)
      place_row = place_packed_lanes<Element, SpanCount>;
    if (lanes.count == 1) place_row = place_pixels<Element, SpanCount>;
    int64_t cleared = clear(group, 0, 0);
    input_.for_each_row(group.from, [&](int64_t start) {
      const Row row{static_cast<const char*>(buffers_.input) + start * sizeof(Element),
                    static_cast<const char*>(buffers_.indices) + start * sizeof(int64_t),
                    static_cast<char*>(buffers_.output) + group.to * sizeof(Element),
                    group.first_index,
                    input_.rows[0],
                    lanes};
      Progress progress = place_row(row, offsets, 0, cleared);
      while (progress.done < row.pixels.size) {
        cleared = clear(group, cleared, progress.needed);
        progress = place_row(row, offsets, progress.done, cleared);
      }
    });
    if (cleared < output_.pixels) clear(group, cleared, output_.pixels);
    if (group.padded_lanes > group.lanes && unpool_.output.zero_point != 0) zero_padding(group);
  }

  template <class Element, int SpanCount>
  void place(const Threads& threads) const {
    const PixelOffsets<SpanCount> offsets(numbering_);
    const int64_t cost = unpool_.output.layout.padded_element_count() * bytes_ +
                         unpool_.input.layout.element_count() * int64_t{sizeof(int64_t)};
    for_each_group(cost, threads,
                   [&](const Group& group) { place_group<Element>(group, offsets); });
  }

  const Unpool& unpool_;
  const Buffers& buffers_;
  Side input_;
  Side output_;
  bool is_column_major_;
  Spans numbering_;     // the output's axes as the indices count them
  int64_t index_step_;  // from one plane's indices to the next one's
  int64_t bytes_;
  Filler filler_;
};

}  // namespace

bool try_strided_unpool(const Unpool& unpool, const Buffers& buffers, const Threads& threads) {
  if (!has_view(unpool.input.layout) || !has_view(unpool.output.layout)) return false;
  const Execution execution(unpool, buffers);
  if (!execution.can_number_pixels() || !execution.indices_stay_in_their_planes(threads)) {
    return false;
  }
  switch (traits(unpool.output.type).bytes) {
    case 1: execution.place<uint8_t>(threads); break;
    case 2: execution.place<uint16_t>(threads); break;
    case 4: execution.place<uint32_t>(threads); break;
    default: execution.place<uint64_t>(threads);
  }
  return true;
}

}  // namespace pool
