#include "cpu/kernels/tuned/separable_tiles.hpp"

#include "common/arithmetic.hpp"

POOL_BEGIN_VECTOR_CODE

bool cut_into_tiles(int64_t vector_lanes, int64_t capacity, SeparableSettings& settings) {
  const auto& [z, y, x] = settings.images.axes;
  const int64_t lanes = settings.images.lanes;
  const int64_t span = x.span();
  const int64_t reach = (x.output - 1) * x.stride + span;
  const int64_t gap = std::max(x.pad_before, reach - x.pad_before - x.input);
  const int64_t row_pixels = std::min(x.input, reach - x.pad_before);
  // One margin comes out of the lines' share, and a last vector or two may be read past them.
  const int64_t line = (capacity - 2 * vector_lanes) / sliding_rows / vector_lanes * vector_lanes;
  const auto with_padding = [&](int64_t pixels) {
    return pixels + gap + divide_up(gap, sliding_rows);
  };

  // Neighbouring tiles both read a window's width of columns, so keep tiles several windows wide.
  const int64_t wanted_pixels = with_padding(std::min(row_pixels, 8 * span));
  const int64_t most_lanes = (line - vector_lanes) / wanted_pixels;
  settings.chunk = lanes;
  if (lanes > most_lanes && lanes > vector_lanes) {
    const int64_t vectors = divide_up(lanes, vector_lanes);
    const int64_t chunks = divide_up(vectors, std::max<int64_t>(most_lanes / vector_lanes, 1));
    settings.chunk = std::min(divide_up(vectors, chunks), lanes / vector_lanes) * vector_lanes;
  }
  const int64_t most_pixels = (line - vector_lanes) / settings.chunk - with_padding(0);
  settings.width = x.output;
  if (most_pixels < row_pixels) {
    if (most_pixels < 2 * span) return false;
    settings.width = divide_up(x.output, divide_up(x.output, (most_pixels - span) / x.stride + 1));
  }
  settings.tiles_in_row = divide_up(x.output, settings.width);

  const int64_t tile_pixels = std::min(row_pixels, (settings.width - 1) * x.stride + span);
  settings.margin = round_up(x.pad_before * settings.chunk, vector_lanes);
  settings.pitch = round_up((tile_pixels + gap) * settings.chunk, vector_lanes);
  // Half of the scratch leaves the rest of the first-level cache to the source.
  settings.band =
      std::max<int64_t>((capacity / 2 - settings.margin) / settings.pitch / sliding_rows, 1) *
      sliding_rows;
  settings.bands = divide_up(y.output, settings.band);
  settings.slides = z.kernel == 1 && y.stride == 1 && y.dilation == 1 &&
                    y.kernel >= sliding_rows - 1 && y.kernel <= WindowRows::capacity;
  return settings.margin + settings.band * settings.pitch + 2 * vector_lanes <= capacity;
}

POOL_END_VECTOR_CODE
