// Three passes: check the indices, clear the output, scatter. An item of the first and the last is
// a few neighbouring planes, so that interleaved channels share cache lines.
#include "cpu/unpool_reference.hpp"

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstring>

#include "common/arithmetic.hpp"
#include "cpu/threading.hpp"

namespace pool {
namespace {

constexpr int64_t max_channels_per_item = 16;
constexpr int64_t cost_per_index = 32;

// An element's offset is that of its plane plus that of its pixel, in any layout.
class Planes {
 public:
  explicit Planes(const Layout& layout)
      : layout_(layout),
        pixels_(saturating_multiply(saturating_multiply(layout.sizes[2], layout.sizes[3]),
                                    layout.sizes[4])),
        lanes_(dense_lanes(layout)) {}

  int64_t pixels() const { return pixels_; }
  int64_t lanes() const { return lanes_; }

  // Planes and pixels are numbered in row-major order.
  int64_t plane_offset(int64_t plane) const {
    return layout_.offset_of({plane / layout_.sizes[1], plane % layout_.sizes[1]});
  }

  int64_t pixel_offset(int64_t pixel) const {
    if (lanes_ != 0) return pixel * lanes_;
    const int64_t row = pixel / layout_.sizes[4];
    return offset_in_plane(row / layout_.sizes[3], row % layout_.sizes[3],
                           pixel % layout_.sizes[4]);
  }

  int64_t column_major_pixel_offset(int64_t pixel) const {
    const int64_t row = pixel / layout_.sizes[2];
    return offset_in_plane(pixel % layout_.sizes[2], row % layout_.sizes[3],
                           row / layout_.sizes[3]);
  }

 private:
  int64_t offset_in_plane(int64_t depth, int64_t height, int64_t width) const {
    return layout_.offset_of({0, 0, depth, height, width}) - layout_.offset_of({});
  }

  const Layout& layout_;
  int64_t pixels_;
  int64_t lanes_;
};

// One input element and where it goes.
struct Move {
  int64_t from;          // its offset in the input
  int64_t index;         // as given
  int64_t plane;         // the number of its own plane
  int64_t plane_offset;  // of that plane in the output
};

class Execution {
 public:
  Execution(const Unpool& unpool, const Buffers& buffers)
      : unpool_(unpool),
        buffers_(buffers),
        input_(unpool.input.layout),
        output_(unpool.output.layout),
        planes_(unpool.input.layout.sizes[0] * unpool.input.layout.sizes[1]),
        planes_per_item_(input_.lanes() > 1 ? max_channels_per_item : 1) {}

  // Returns whether every index stays within its own plane.
  bool check_indices(const Threads& threads) const {
    const int64_t limit = spans_tensor() ? planes_ * output_.pixels() : output_.pixels();
    std::atomic<int64_t> bad_offset = -1;
    std::atomic<bool> all_stay = true;
    for_each_move(planes_per_item_, threads, [&](const Move& move) {
      if (move.index < 0 || move.index >= limit) {
        bad_offset.store(move.from, std::memory_order_relaxed);
      } else if (!is_pixel(own_pixel(move))) {
        all_stay.store(false, std::memory_order_relaxed);
      }
    });
    POOL_REQUIRE(bad_offset < 0, "indices holds %" PRId64 ", outside 0 to %" PRId64,
                 index_at(bad_offset), limit - 1);
    return all_stay;
  }

  // Indices that leave their plane can collide with another plane's, so they go in order.
  template <class Element>
  void scatter(bool all_stay, const Threads& threads) const {
    const auto* input = static_cast<const char*>(buffers_.input);
    auto* output = static_cast<char*>(buffers_.output);
    for_each_move(all_stay ? planes_per_item_ : 1, all_stay ? threads : Threads(1),
                  [&](const Move& move) {
                    std::memcpy(output + target(move) * sizeof(Element),
                                input + move.from * sizeof(Element), sizeof(Element));
                  });
  }

 private:
  bool spans_tensor() const { return unpool_.index_kind != IndexKind::plane; }
  bool is_pixel(int64_t pixel) const { return pixel >= 0 && pixel < output_.pixels(); }

  int64_t own_pixel(const Move& move) const {
    return spans_tensor() ? move.index - move.plane * output_.pixels() : move.index;
  }

  int64_t index_at(int64_t offset) const {
    int64_t index = 0;
    std::memcpy(&index, static_cast<const char*>(buffers_.indices) + offset * sizeof index,
                sizeof index);
    return index;
  }

  int64_t target(const Move& move) const {
    int64_t pixel = own_pixel(move);
    int64_t plane_offset = move.plane_offset;
    if (!is_pixel(pixel)) {
      pixel = move.index % output_.pixels();
      plane_offset = output_.plane_offset(move.index / output_.pixels());
    }
    const bool is_column_major = unpool_.index_kind == IndexKind::tensor_column_major;
    return plane_offset + (is_column_major ? output_.column_major_pixel_offset(pixel)
                                           : output_.pixel_offset(pixel));
  }

  template <class Visit>
  void visit_planes(int64_t first, int64_t count, const Visit& visit) const {
    std::array<int64_t, max_channels_per_item> from{};
    std::array<int64_t, max_channels_per_item> to{};
    for (int64_t lane = 0; lane < count; ++lane) {
      from[lane] = input_.plane_offset(first + lane);
      to[lane] = output_.plane_offset(first + lane);
    }
    for (int64_t pixel = 0; pixel < input_.pixels(); ++pixel) {
      const int64_t pixel_offset = input_.pixel_offset(pixel);
      for (int64_t lane = 0; lane < count; ++lane) {
        const int64_t offset = from[lane] + pixel_offset;
        visit(Move{offset, index_at(offset), first + lane, to[lane]});
      }
    }
  }

  template <class Visit>
  void for_each_move(int64_t step, const Threads& threads, const Visit& visit) const {
    const int64_t cost = saturating_multiply(unpool_.input.layout.element_count(), cost_per_index);
    parallel_for(divide_up(planes_, step), cost, threads, [&](int64_t begin, int64_t end) {
      for (int64_t first = begin * step; first < end * step; first += step) {
        visit_planes(first, std::min(step, planes_ - first), visit);
      }
    });
  }

  const Unpool& unpool_;
  const Buffers& buffers_;
  Planes input_;
  Planes output_;
  int64_t planes_;
  int64_t planes_per_item_;
};

// Elements become the zero point, and padded lanes 0.
void clear_elements(const Tensor& output, void* data, int64_t begin, int64_t end) {
  const Layout& layout = output.layout;
  for (int64_t item = begin; item < end; ++item) {
    Dims position{};
    bool is_padding = false;
    for (int64_t axis = 4, rest = item; axis >= 0; rest /= layout.padded_sizes[axis--]) {
      position[axis] = rest % layout.padded_sizes[axis];
      is_padding |= position[axis] >= layout.sizes[axis];
    }
    store_element(output.type, data, layout.offset_of(position),
                  is_padding ? 0 : output.zero_point);
  }
}

void clear(const Tensor& output, void* data, const Threads& threads) {
  const Layout& layout = output.layout;
  const int64_t count = layout.padded_element_count();
  const int64_t bytes = traits(output.type).bytes;
  const bool is_one_byte_repeated =
      layout.extent() == count &&
      (output.zero_point == 0 || (bytes == 1 && layout.element_count() == count));
  parallel_for(count, count * bytes, threads, [&](int64_t begin, int64_t end) {
    if (!is_one_byte_repeated) return clear_elements(output, data, begin, end);
    std::memset(static_cast<char*>(data) + (layout.offset + begin) * bytes, output.zero_point,
                (end - begin) * bytes);
  });
}

}  // namespace

void unpool_by_definition(const Unpool& unpool, const Buffers& buffers, const Threads& threads) {
  if (unpool.input.layout.element_count() == 0)
    return clear(unpool.output, buffers.output, threads);
  const Execution execution(unpool, buffers);
  const bool all_stay = execution.check_indices(threads);
  clear(unpool.output, buffers.output, threads);
  visit_type(unpool.input.type, [&]<class T>(T) { execution.scatter<T>(all_stay, threads); });
}

}  // namespace pool
