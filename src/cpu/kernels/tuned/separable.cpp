// Forward pooling in two passes over a tile: down the windows' rows into lines of scratch, then
// along the lines. A row is treated as flat, so lanes may hold several pixels. It takes overlapping
// windows at stride 1, and pixels too narrow for the direct kernel at larger strides.
#include "common/arithmetic.hpp"
#include "cpu/kernels/tuned/kernels.hpp"
#include "cpu/kernels/tuned/separable_down.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// If `IsStrided`, two vectors of results at stride 1 are computed and the wanted lanes picked.
template <class Reduction, bool IsStrided>
class Separable {
  using T = typename Reduction::Element;
  using Tag = typename Reduction::Tag;
  using State = typename Reduction::State;
  static constexpr int lanes = Reduction::lanes;
  static constexpr int capacity = Lines<Reduction>::capacity;

 public:
  static bool prepare(const Problem& problem, SeparableSettings& settings, Schedule& schedule) {
    if (IsStrided && settings.images.lanes > lanes) return false;
    if (!cut_into_tiles(lanes, capacity, settings)) return false;
    schedule.items =
        settings.images.count * problem.axes[0].output * settings.bands * settings.tiles_in_row;
    schedule.run = [](const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                      int64_t begin, int64_t end) {
      Separable(problem, schedule.settings<SeparableSettings>(), buffers).run(begin, end);
    };
    return true;
  }

 private:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): scratch is written before it is read
  Separable(const Problem& problem, const SeparableSettings& settings, const Buffers& buffers)
      : problem_(problem),
        settings_(settings),
        buffers_(buffers),
        results_(results_of<Reduction>(problem, buffers, settings.reduction)) {}

  void run(int64_t begin, int64_t end) {
    const Images& images = settings_.images;
    const auto& [z, y, x] = settings_.images.axes;
    const int64_t row_size = x.output * images.lanes;
    Odometer<4> position(begin, {images.count, z.output, settings_.bands, settings_.tiles_in_row});
    const auto& [image, slice, band, tile] = position.digits;
    for (int64_t item = begin; item < end; ++item, position.advance()) {
      if (item == begin || settings_.tiles_in_row > 1) set_columns(tile);
      rows_ = {band * settings_.band, std::min((band + 1) * settings_.band, y.output)};
      depth_ = window_of(z, slice);
      const int64_t row_count = rows_.end - rows_.begin;
      const int64_t first =
          (slice * y.output + rows_.begin) * row_size + columns_.begin * images.lanes;
      const int64_t at = image * images.destination_size + first;
      // A next tile that follows on in memory, and is as large as a vector, overwrites any junk.
      const bool may_overrun = item + lanes < end;
      const int64_t origin = image * images.source_size + real_.begin * images.lanes;
      cover(0, images.lanes, settings_.chunk, [&](int64_t lane) POOL_INLINE_LAMBDA {
        down(origin + lane);
        source_ = input_of<T>(problem_, buffers_) + origin + lane;
        along(at + lane, at + row_count * row_size + (may_overrun ? lanes : 0));
      });
      const int64_t stretches = settings_.tiles_in_row == 1 ? 1 : row_count;
      for (int64_t row = 0; images.needs_finishing && row < stretches; ++row) {
        finish_output(problem_, images, buffers_, image, first + row * row_size,
                      row_count / stretches * (columns_.end - columns_.begin) * images.lanes);
      }
    }
  }

  // Lays the padding around the lines, and finds the weight of each column.
  void set_columns(int64_t tile) {
    const Axis& x = settings_.images.axes[2];
    const int64_t chunk = settings_.chunk;
    columns_ = {tile * settings_.width, std::min((tile + 1) * settings_.width, x.output)};
    const int64_t start = columns_.begin * x.stride - x.pad_before;
    const int64_t stop = (columns_.end - 1) * x.stride - x.pad_before + x.span();
    real_ = {std::max<int64_t>(start, 0), std::min(stop, x.input)};
    origin_ = settings_.margin + (start - real_.begin) * chunk;
    const auto pad = [&](int64_t from, int64_t to) POOL_INLINE_LAMBDA {
      for (; from < to; from += lanes) lines_.store(results_.reduction.start, from);
    };
    const int64_t filled = round_up((real_.end - real_.begin) * chunk, lanes);
    const int64_t count =
        std::min(settings_.band, round_up(settings_.images.axes[1].output, sliding_rows));
    pad(0, settings_.margin);
    for (int64_t line = 0; line < count; ++line) {
      const int64_t first = settings_.margin + line * settings_.pitch;
      pad(first + filled, first + settings_.pitch + (line + 1 == count ? 2 * lanes : 0));
    }
    if constexpr (Reduction::divides) {
      const Range interior = settings_.images.interior[2];
      for (int64_t column = columns_.begin, next = 0; column < columns_.end; column = next) {
        next = contains(interior, column) ? std::min(interior.end, columns_.end) : column + 1;
        const auto weight = Reduction::divisor(problem_.divisor_factor(2, window_of(x, column)));
        for (int64_t at = (column - columns_.begin) * chunk;
             at < (next - columns_.begin) * chunk + lanes; at += lanes) {
          hn::StoreU(weight, Tag(), weights_ + at);
        }
      }
    }
  }

  // `origin` is the tile's first real column in the image's first row.
  [[gnu::noinline]] void down(int64_t origin) {
    const Images& images = settings_.images;
    const auto& [z, y, x] = settings_.images.axes;
    const int64_t row_size = x.input * images.lanes;
    const int64_t pixels = real_.end - real_.begin;
    const Pieces pieces = settings_.chunk == images.lanes
                              ? Pieces{1, pixels * images.lanes, 0}
                              : Pieces{pixels, settings_.chunk, images.lanes};
    const DownPass<Reduction> pass(results_.reduction, lines_, pieces);
    const T* source = input_of<T>(problem_, buffers_) + origin;
    // Rows that start beyond this must not be read past their end.
    const int64_t safe = images.count * images.source_size - origin - pixels * images.lanes - lanes;
    const int64_t pitch = settings_.pitch;
    int64_t line = settings_.margin;
    if (!IsStrided && settings_.slides) {
      const int kernel = y.kernel;
      const int width = x.kernel;
      for (int64_t row = rows_.begin; row < rows_.end;
           row += sliding_rows, line += sliding_rows * pitch) {
        const int64_t start = row - y.pad_before;
        const Range real = {std::max<int64_t>(-start, 0),
                            std::min<int64_t>(y.input - start, kernel + 3)};
        const int64_t first = (depth_.first * y.input + start + real.begin) * row_size;
        const bool is_exact = first + (real.end - real.begin - 1) * row_size > safe;
        if (kernel == 3 && real.begin == 0 && real.end == 6 && !is_exact) {
          pass.template sliding_lines<3>(source + first, row_size, 3, width, {0, 6}, line, pitch,
                                         false);
        } else {
          pass.template sliding_lines<0>(source + first, row_size, kernel, width, real, line, pitch,
                                         is_exact);
        }
      }
      return;
    }
    const Range interior = images.interior[1];
    for (int64_t row = rows_.begin; row < rows_.end;) {
      window_.find(problem_, images.lanes, depth_, window_of(y, row));
      const int64_t stop = contains(interior, row) ? std::min(interior.end, rows_.end) : row + 1;
      const int64_t last_safe = safe - window_.offsets[window_.count - 1];
      const int64_t step = y.stride * row_size;
      const int count = window_.count;
      for (int64_t first = window_.first; row < stop; ++row, first += step, line += pitch) {
        if (count == 3 && first <= last_safe) {
          pass.template one_line<3>(source + first, window_, line, false);
        } else if (count == 2 && first <= last_safe) {
          pass.template one_line<2>(source + first, window_, line, false);
        } else {
          pass.template one_line<0>(source + first, window_, line, first > last_safe);
        }
      }
    }
  }

  void along(int64_t at, int64_t limit) {
    const int64_t kernel = settings_.images.axes[2].kernel;
    if (kernel == 3) return along<3>(at, limit);
    if constexpr (!IsStrided) {
      if (kernel == 2) return along<2>(at, limit);
      if (kernel == 5) return along<5>(at, limit);
    }
    along<0>(at, limit);
  }

  // `Columns` is the kernel's width, or 0 for any. `limit` holds if the tile has whole rows.
  template <int Columns>
  [[gnu::noinline]] void along(int64_t at, int64_t limit) const {
    const auto& [z, y, x] = settings_.images.axes;
    const Results<Reduction> results = results_;
    const int64_t pixel = settings_.images.lanes;
    const int64_t chunk = settings_.chunk;
    const int64_t tap_step = x.dilation * chunk;
    const int kernel = x.kernel;
    const int64_t length = (columns_.end - columns_.begin) * chunk;
    const int64_t row_size = x.output * pixel;
    const int64_t pitch = settings_.pitch;
    const int64_t stride = x.stride;
    const bool has_whole_rows = settings_.tiles_in_row == 1;
    const auto window_at = [&](int64_t cell) POOL_INLINE_LAMBDA {
      return Reduction::template across<Columns>(
          kernel, [&](int k) POOL_INLINE_LAMBDA { return lines_.load(cell + k * tap_step); });
    };
    typename Reduction::Divisor row_divisor = Reduction::divisor(1);
    const auto divisor_at = [&](int64_t element) POOL_INLINE_LAMBDA {
      if constexpr (Reduction::divides) {
        return hn::Mul(row_divisor, hn::LoadU(Tag(), weights_ + element));
      } else {
        return row_divisor;
      }
    };
    // Memory would stand idle during this pass, so it asks for the next band's rows.
    const int64_t source_row = x.input * pixel;
    const int64_t band = rows_.end - rows_.begin;
    int64_t ahead = (depth_.first * y.input + rows_.end + y.span() - 1 - y.pad_before) * source_row;
    const T* const source = source_;
    const bool fetches = settings_.images.outgrows_cache;
    const auto fetch_next = [&](int64_t element) POOL_INLINE_LAMBDA {
      if (!fetches) return;
      prefetch(source, ahead + element);
      prefetch(results.values, at + band * row_size + element);
    };
    int64_t line = origin_;
    for (int64_t row = rows_.begin, stop = rows_.end; row < stop;
         ++row, line += pitch, at += row_size, ahead += source_row) {
      if constexpr (Reduction::divides) {
        const Range interior = settings_.images.interior[1];
        if (row == rows_.begin || row <= interior.begin || row >= interior.end) {
          row_divisor = Reduction::divisor(problem_.divisor_factor(0, depth_) *
                                           problem_.divisor_factor(1, window_of(y, row)));
        }
      }
      const int64_t row_limit = has_whole_rows ? limit : at + length;
      if constexpr (IsStrided) {
        const LanePicker<Tag> pick = picking_.picker;
        for (int64_t done = 0, step = picking_.step; done < length; done += step) {
          const int64_t cell = line + done * stride;
          results.store(Reduction::each_part(window_at(cell), window_at(cell + lanes), pick),
                        divisor_at(done), at + done, row_limit);
        }
      } else if (chunk == pixel) {
        for (int64_t done = 0; done < length; done += lanes) {
          fetch_next(done);
          results.store(window_at(line + done), divisor_at(done), at + done, row_limit);
        }
      } else {
        for (int64_t done = 0, to = at; done < length; done += chunk, to += pixel) {
          for (int64_t lane = 0; lane < chunk; lane += lanes) {
            fetch_next(to - at + lane);
            results.store(window_at(line + done + lane), divisor_at(done + lane), to + lane);
          }
        }
      }
    }
  }

  // As many whole pixels as fit in one vector and can be picked from two.
  struct Picking {
    Picking(int pixel, int stride)
        : step(std::min(lanes / pixel, (2 * lanes / pixel - 1) / stride + 1) * pixel),
          picker([&](int lane) {
            return lane < step ? lane / pixel * pixel * stride + lane % pixel : 0;
          }) {}
    int step;
    LanePicker<Tag> picker;
  };
  struct NoPicking {
    NoPicking(int /*pixel*/, int /*stride*/) {}
  };

  const Problem& problem_;
  const SeparableSettings& settings_;
  const Buffers& buffers_;
  const Results<Reduction> results_;
  const std::conditional_t<IsStrided, Picking, NoPicking> picking_{
      static_cast<int>(settings_.images.lanes), static_cast<int>(settings_.images.axes[2].stride)};
  const T* source_ = nullptr;  // the first real column of the tile, in the first row
  Window depth_;
  Range rows_;          // of the output
  Range columns_;       // of the output
  Range real_;          // the source columns that they read
  int64_t origin_ = 0;  // in the lines, of the tile's first tap
  WindowRows window_;
  float weights_[Reduction::divides ? longest_line(capacity) + 2 * lanes : 1];
  Lines<Reduction> lines_;
};

bool suits(const Problem& problem, const Images& images) {
  const auto& [z, y, x] = images.axes;
  const int64_t pixel_bytes = images.lanes * traits(problem.source.type).bytes;
  if (x.kernel > 2 * x.input + 16) return false;  // it would mostly visit padding
  // At long strides most of the second pass is thrown away, which only a tall window makes up for.
  if (x.stride > 2 && pixel_bytes == sizeof(float)) return images.taps >= 8 * x.kernel;
  if (x.stride > 1 || pixel_bytes < 32) return true;
  // The direct kernel shares the loads of small windows itself, but has borders to attend to.
  const int64_t overlap = std::max(x.span(), y.stride == 1 ? y.span() : 1);
  return overlap > (pixel_bytes <= vector_bytes ? 1 : 3);
}

}  // namespace

bool prepare_separable(const Problem& problem, Schedule& schedule) {
  auto& settings = schedule.make_settings<SeparableSettings>();
  if (!describe(problem, settings.images, schedule) || !WindowRows::can_hold(problem) ||
      (sums_bytes(problem) && settings.images.taps > largest_exact_divisor) ||
      !suits(problem, settings.images)) {
    return false;
  }
  stack_images(settings.images);
  settings.reduction = reduction_settings(problem);
  return with_reduction<Mean>(problem, [&]<class Full>(Type<Full>) {
    if (settings.images.axes[2].stride == 1)
      return Separable<Full, false>::prepare(problem, settings, schedule);
    using Picked =
        typename Full::template Resized<sizeof(typename Full::Work) == 4 ? vector_bytes : 16>;
    return settings.images.lanes * sizeof(typename Full::Work) < 16 &&
           Separable<Picked, true>::prepare(problem, settings, schedule);
  });
}

POOL_END_VECTOR_CODE
