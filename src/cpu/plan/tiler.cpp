#include "cpu/plan/tiler.hpp"

#include <cmath>
#include <utility>

#include "common/arithmetic.hpp"
#include "cpu/base/threading.hpp"

namespace pool {
namespace {

using namespace dimension;

// A tile's borders are done after its interior, from the second-level cache. Tiles of half
// this traffic measured 4% slower, and larger ones would leave too few for the threads.
constexpr int64_t most_traffic = 512 << 10;

double volume_as_double(const Sizes& sizes) {
  double volume = 1;
  for (const int64_t size : sizes) volume *= static_cast<double>(size);
  return volume;
}

// A job that is worth two threads gets an even number of tiles. A middling one gets up to eight for
// larger machines, which costs a single thread 1%; sixteen would cost it 2%.
double tiles_wanted(double traffic, double cost) {
  if (cost < 2 * cost_per_thread) return 1;
  const double pairs_for_cache = std::ceil(std::max(traffic, cost / 4) / (2 * most_traffic));
  const double pairs_for_threads = std::min(std::floor(cost / (4 * cost_per_thread)), 4.0);
  return 2 * std::max(pairs_for_cache, pairs_for_threads);
}

class Tiler {
 public:
  Tiler(const Lowered& lowered, const Pipeline& pipeline, int64_t room, Tiling& tiling)
      : lowered_(lowered),
        geometry_(lowered.geometry),
        pipeline_(pipeline),
        room_(room),
        tiling_(tiling),
        tile_(tiling.tile) {
    for (const Stage& stage : pipeline.stages())
      stage.algorithm->hint_tiles(lowered, pipeline, stage, hints_);
  }

  bool cut(double cost) {
    tile_ = geometry_.written();
    tiling_.has_pieces = false;
    const double all_traffic = traffic_of(tile_);
    const double traffic = all_traffic / tiles_wanted(all_traffic, cost);
    for (int number = 0; number < lowered_.input.first_gapless; ++number) {
      if (number < depth) tile_[number] = 1;
    }
    // On the stack that is more than a first-level cache may hold, but 20 KB measured 2% slower. A
    // large block is used as far as the second level, unless the halos need more.
    const double usual_scratch = std::min(0.75 * static_cast<double>(room_), 256e3);
    Sizes floors = preferred_floors();
    if (hints_.cuts_channels_first) {
      shrink_to(floors, {batch, image, channel, depth, height, width}, usual_scratch, traffic);
    } else {
      shrink_to(floors, {batch, image, depth, height, width, channel}, usual_scratch, traffic);
    }
    if (!fits() && !squeeze(floors)) return false;
    find_slicings();
    return true;
  }

 private:
  void find_slicings() {
    tiling_.slicing_count = 0, tiling_.slice_count = 1;
    if (tiling_.has_pieces) return;
    const AxisSet fixed = traits(lowered_.reducer().work).is_float ? hints_.sets_order : 0;
    Sizes left = tile_;
    const auto add = [&](int number, int64_t size) {
      size = round_up(size, std::max<int64_t>(hints_.slice_granules[number], 1));
      if (left[number] < 2 * size || has(fixed, number)) return;
      if (number == channel && hints_.keeps_pixels_whole) return;
      tiling_.slicings[tiling_.slicing_count++] = {number, size};
      tiling_.slice_count *= std::exchange(left[number], size) / size;
    };
    add(batch, 1);
    add(image, granule(image));
    // Channels are read by strides, but have no halo.
    if (std::ranges::any_of(spatial, [&](int number) { return halo(number) > 0; }))
      add(channel, 4 * granule(channel));
    for (const int number :
         hints_.slices_width_first ? std::array{depth, width, height} : spatial) {
      int64_t least = std::max({halo(number) / 2, hints_.hard_floors[number], int64_t{1}});
      if (number == width)
        least = std::max(least, divide_up(8 * lowered_.vector_lanes(), tile_[channel]));
      add(number, geometry_.is_forward || granule(number) <= 8 ? round_up(least, granule(number))
                                                               : round_up(least, 2));
    }
    // Threads that write parts of the same pixels would share cache lines all along.
    add(channel, (tiling_.slice_count == 1 && geometry_.is_forward ? 1 : 4) * granule(channel));
  }

  // The written positions whose work two neighbouring tiles both do.
  int64_t halo(int number) const {
    if (!repeats_work(number)) return 0;
    const Axis& axis = geometry_.axis(number);
    const int64_t overlap = std::clamp<int64_t>(axis.span() - axis.stride, 0, axis.input);
    return std::min<int64_t>(geometry_.is_forward ? overlap / axis.stride : overlap, 1 << 30);
  }

  // For a tile that is too large at its preferred floors. Shorter runs cost less than wider halos
  // do, so those go first.
  bool squeeze(Sizes floors) {
    const auto fits_at_floors = [&] {
      shrink_to(floors, {channel, batch, image, depth, height, width}, 0.95 * room_, 1e300);
      return fits();
    };
    floors[channel] = std::min(hints_.keeps_pixels_whole ? floors[channel] : granule(channel),
                               geometry_.pixel_channels());
    if (!repeats_work(width)) {
      floors[width] = std::min(
          floors[width],
          round_up(divide_up(4 * lowered_.vector_lanes(), floors[channel]), granule(width)));
    }
    if (fits_at_floors()) return true;
    if (!hints_.keeps_pixels_whole)
      floors[channel] = std::min(floors[channel], lowered_.vector_lanes());
    // Going backward, pieces cost less than tiles that are mostly halo.
    for (int halvings = 0; !fits_at_floors(); ++halvings) {
      const bool is_smaller = halve(floors);
      if (geometry_.is_forward && !is_smaller) return false;
      if (!geometry_.is_forward && halvings == 3)
        return !hints_.keeps_pixels_whole && cut_into_pieces();
    }
    return true;
  }

  double traffic_of(const Sizes& tile) const {
    return volume_as_double(read_sizes(geometry_, tile)) * traits(lowered_.input_type).bytes +
           volume_as_double(tile) * traits(lowered_.output_type).bytes;
  }

  bool fits() {
    if (!tiling_.has_pieces) tiling_.piece = read_sizes(geometry_, tile_);
    tiling_.scratch = lay_out(lowered_, pipeline_, tile_, tiling_.piece, tiling_.has_pieces);
    return tiling_.scratch.bytes <= room_;
  }

  // Whether neighbouring tiles along an axis both compute what lies between them.
  bool repeats_work(int number) const {
    return !has(pipeline_.stages()[0].axes, number) || has(hints_.warms_up, number) ||
           packs_input(lowered_, pipeline_);
  }

  Sizes preferred_floors() const {
    const int64_t bytes = traits(lowered_.input_type).bytes;
    Sizes floors = {1, 1, 1, 1, 1, std::max(4096 / bytes, granule(channel))};
    if (hints_.cuts_channels_first) floors[channel] = granule(channel);
    for (const int number : spatial)  // a halo of a quarter
      floors[number] = std::max(1 + 4 * halo(number), granule(number));
    if (hints_.keeps_pixels_whole) floors[channel] = tile_[channel];
    // Rows that are long enough for the prefetcher, and for four vectors at a time.
    const int64_t stride =
        geometry_.is_forward ? geometry_.read()[width] / geometry_.written()[width] : 1;
    const int64_t pixel_bytes = geometry_.pixel_channels() * bytes;
    floors[width] =
        std::max(floors[width], divide_up(2048 / pixel_bytes, std::max<int64_t>(stride, 1)));
    for (int number = 0; number < count; ++number)
      floors[number] = std::max(floors[number], hints_.floors[number]);
    if (hints_.keeps_pixels_whole)
      floors[width] = std::max(floors[width], most_traffic / 4 / pixel_bytes);
    const double results =
        volume_as_double(tile_) / static_cast<double>(tile_[batch] * tile_[image]);
    // Kernels take four results at a time, which planes with so few must find in their neighbours.
    if (results < 2.0 * static_cast<double>(lowered_.vector_lanes()) &&
        geometry_.most_taps() <= 256)
      floors[image] = 4;
    return floors;
  }

  // Sizes are multiples of this where they can be.
  int64_t granule(int number) const {
    if (number == channel)
      return std::max<int64_t>(lowered_.vector_lanes(), 64 / traits(lowered_.input_type).bytes);
    if (hints_.granules[number] != 0) return hints_.granules[number];
    if (number < depth) return 1;

    if (!geometry_.is_forward) return std::min<int64_t>(geometry_.axis(number).stride, 1024);
    return number == width && lowered_.is_narrow() ? lowered_.vector_lanes() : 1;
  }

  bool halve(Sizes& floors) const {
    const Sizes before = floors;
    for (int number = 0; number < channel; ++number) {
      floors[number] = divide_up(std::min(floors[number], tile_[number]), 2);
      floors[number] = std::max(floors[number], hints_.hard_floors[number]);
    }
    return floors != before;
  }

  // Cuts each dimension in turn, no further than its floor, until the tile is within both limits.
  void shrink_to(const Sizes& floors, std::initializer_list<int> order, double scratch,
                 double traffic) {
    const auto load = [&] {
      fits();
      return std::max(static_cast<double>(tiling_.scratch.bytes) / scratch,
                      traffic_of(tile_) / traffic);
    };
    double full = load();
    for (const int number : order) {
      const int64_t size = tile_[number];
      if (full <= 1) return;
      if (size <= floors[number]) continue;
      const bool is_traffic_full = static_cast<double>(tiling_.scratch.bytes) <= scratch;
      tile_[number] = floors[number];
      const double least = load();
      if (least < 1) {  // the load is close to linear in each size
        const double share = (1 - least) / (full - least);
        tile_[number] += static_cast<int64_t>(share * static_cast<double>(size - floors[number]));
      }
      even_out(number, least < 1 && is_traffic_full);
      if (least < 1) return;
      full = least;
    }
  }

  void even_out(int number, bool is_for_traffic) {
    const int64_t whole = geometry_.written()[number];
    const int64_t least = number == channel ? std::min(lowered_.vector_lanes(), tile_[number]) : 1;
    const int64_t step = tile_[number] >= granule(number) ? granule(number) : least;
    int64_t tiles = divide_up(whole, tile_[number] / step * step);
    const bool is_only_cut =
        std::equal(tile_.begin(), tile_.begin() + number, geometry_.written().begin());
    if (is_only_cut && tiles % 2 != 0 && tiles < whole)
      tiles += is_for_traffic && tiles > 1 ? -1 : 1;
    tile_[number] = std::min(round_up(divide_up(whole, tiles), step), whole);
  }

  bool cut_into_pieces() {
    tiling_.has_pieces = true;
    tile_[batch] = tile_[image] = 1;
    tile_[channel] = std::min(tile_[channel], lowered_.vector_lanes());
    const auto halve_longest = [](Sizes& sizes) {
      int64_t& longest = *std::max_element(&sizes[depth], &sizes[channel]);
      return std::exchange(longest, divide_up(longest, 2)) > 1;
    };
    // The tile's own buffers may take half of scratch.
    for (tiling_.piece.fill(1); fits(), tiling_.scratch.bytes > room_ / 2;) {
      if (!halve_longest(tile_)) return false;
    }
    Sizes& piece = tiling_.piece = read_sizes(geometry_, tile_);
    for (const int number : spatial) {
      while (!fits() && piece[number] > 1) piece[number] = divide_up(piece[number], 2);
    }
    return fits();
  }

  const Lowered& lowered_;
  const Geometry& geometry_;
  const Pipeline& pipeline_;
  const int64_t room_;
  Tiling& tiling_;
  Sizes& tile_;
  TileHints hints_;
};

}  // namespace

Sizes read_sizes(const Geometry& geometry, Sizes tile) {
  for (const int number : spatial) tile[number] = geometry.most_read_by(number, tile[number]);
  return tile;
}

bool cut_into_tiles(const Lowered& lowered, const Pipeline& pipeline, double cost, int64_t room,
                    Tiling& tiling) {
  if (!Tiler(lowered, pipeline, room, tiling).cut(cost)) return false;
  for (int number = 0; number < count; ++number) {
    tiling.counts[number] = divide_up(lowered.geometry.written()[number], tiling.tile[number]);
  }
  return true;
}

}  // namespace pool
