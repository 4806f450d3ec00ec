// Backward pooling of narrow pixels at stride 1 or 2. The output gradients of a tile are first laid
// in scratch, widened, weighted and padded with zeros; rows are then gathered from there as flat
// runs with no borders. At stride 2, even and odd pixels are gathered apart and then interleaved.
#include "cpu/kernels/tuned/gradients.hpp"
#include "cpu/kernels/tuned/kernels.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

constexpr int capacity = 6144;
constexpr int longest_line = 1024;
constexpr int lanes = vector_bytes / sizeof(float);

// A tile is `band` source rows by `width` source pixels of one slice.
struct StagedSettings {
  Images images;
  int64_t band;
  int64_t bands;
  int64_t width;  // a multiple of the stride
  int64_t tiles_in_row;
  int64_t margin;  // zeros before a line's first real output, in elements
  int64_t pitch;   // elements from line to line
  int64_t lines_per_slice;
};

// The outputs that may read some source positions, including those beyond the output's ends.
POOL_INLINE Range readers_of(const Axis& axis, const Range& positions) {
  const int64_t earlier = periods_in((axis.kernel - 1) * axis.dilation, axis.stride);
  return {periods_in(positions.begin + axis.pad_before, axis.stride) - earlier,
          periods_in(positions.end - 1 + axis.pad_before, axis.stride) + 1};
}

POOL_INLINE Range real_readers_of(const Axis& axis, const Range& positions) {
  return intersection(readers_of(axis, positions), {0, axis.output});
}

// `Kernel` is the kernel's width, or 0 for any.
template <class Gradient, int Kernel, int Stride>
class StagedBackward {
  using T = typename Gradient::Element;
  using Tag = typename Gradient::Tag;
  using Vector = typename Gradient::Vector;
  using TapBytes = hn::Rebind<uint8_t, Tag>;

 public:
  static void run(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                  int64_t begin, int64_t end) {
    StagedBackward(problem, schedule.settings<StagedSettings>(), buffers).run_items(begin, end);
  }

 private:
  StagedBackward(const Problem& problem, const StagedSettings& settings, const Buffers& buffers)
      : problem_(problem),
        settings_(settings),
        buffers_(buffers),
        pixel_(settings.images.lanes),
        step_(Stride == 1 ? lanes : lanes / pixel_ * pixel_),
        first_half_([&](int lane) { return interleaved(lane); }),
        second_half_([&](int lane) { return interleaved(lanes + lane); }) {}

  // Which lane of the even and odd pixels lands at a place. With odd padding, rows start odd.
  int interleaved(int place) const {
    const int pixel = place / pixel_;
    const int phase = (pixel + settings_.images.axes[2].pad_before) % 2;
    return std::min(phase * lanes + pixel / 2 * pixel_ + place % pixel_, 2 * lanes - 1);
  }

  void run_items(int64_t begin, int64_t end) {
    const Images& images = settings_.images;
    const auto& [z, y, x] = settings_.images.axes;
    const int64_t row_size = x.input * pixel_;
    Odometer<4> position(begin, {images.count, z.input, settings_.bands, settings_.tiles_in_row});
    const auto& [image, slice, band, tile] = position.digits;
    for (int64_t item = begin; item < end; ++item, position.advance()) {
      if (item == begin || settings_.tiles_in_row > 1) set_columns(tile);
      const Range rows = {band * settings_.band, std::min((band + 1) * settings_.band, y.input)};
      slices_ = real_readers_of(z, {slice, slice + 1});
      rows_ = readers_of(y, rows);
      if (item == begin || z.input > 1 || settings_.bands > 1) find_readers(slice, rows);
      stage(image);
      const int64_t first = (slice * y.input + rows.begin) * row_size + pixels_.begin * pixel_;
      const int64_t count = rows.end - rows.begin;
      T* to = output_of<T>(problem_, buffers_) + image * images.source_size + first;
      // Tiles that follow on in memory overwrite any junk.
      gather(count, to, count * row_size + (item + 2 * lanes < end ? 2 * lanes : 0));
      for (int64_t row = 0; images.needs_finishing && row < count; ++row) {
        finish_output(problem_, images, buffers_, image, first + row * row_size,
                      (pixels_.end - pixels_.begin) * pixel_);
      }
    }
  }

  void set_columns(int64_t tile) {
    const auto& [z, y, x] = settings_.images.axes;
    pixels_ = {tile * settings_.width, std::min((tile + 1) * settings_.width, x.input)};
    columns_ = real_readers_of(x, pixels_);
    const int64_t used = settings_.margin + 2 * lanes +
                         std::min(divide_up(z.span(), z.stride), z.output) *
                             settings_.lines_per_slice * settings_.pitch;
    std::memset(gradients_, 0, used * sizeof(float));
    if (Gradient::is_maximum) std::memset(winners_, 0, used);
    for (int64_t column = columns_.begin; !Gradient::is_maximum && column < columns_.end;
         ++column) {
      const Vector weight = hn::Set(Tag(), weight_of(problem_, 2, x, column));
      for (int lane = 0; lane < pixel_; lane += lanes) {
        hn::StoreU(weight, Tag(), weights_ + (column - columns_.begin) * pixel_ + lane);
      }
    }
  }

  POOL_INLINE int64_t line_of(int64_t slice, int64_t row) const {
    return settings_.margin +
           ((slice - slices_.begin) * settings_.lines_per_slice + row - rows_.begin) *
               settings_.pitch;
  }

  void find_readers(int64_t slice, const Range& rows) {
    for (int phase = 0; phase < settings_.images.axes[1].stride; ++phase) {
      readers_[phase].find_rows(problem_, settings_.images, slice, rows.begin + phase,
                                line_of(0, 0), settings_.lines_per_slice * settings_.pitch,
                                settings_.pitch, true);
    }
  }

  [[gnu::noinline]] void stage(int64_t image) {
    const Images& images = settings_.images;
    const auto& [z, y, x] = settings_.images.axes;
    const T* const gradients = input_of<T>(problem_, buffers_);
    const uint8_t* const winners = taps_of(problem_, buffers_);
    const int64_t length = (columns_.end - columns_.begin) * pixel_;
    if (length == 0) return;
    const int64_t whole = (length - 1) / lanes * lanes;  // before the last vector
    const auto is_real = hn::FirstN(Tag(), length - whole);
    const int64_t last_safe = images.count * images.destination_size - whole - lanes;
    const int64_t row_size = x.output * pixel_;
    const int64_t pitch = settings_.pitch;
    const Range rows = intersection(rows_, {0, y.output});
    for (int64_t slice = slices_.begin; slice < slices_.end; ++slice) {
      int64_t from = image * images.destination_size + (slice * y.output + rows.begin) * row_size +
                     columns_.begin * pixel_;
      // Other bands leave their rows where this one has none.
      if (settings_.bands > 1) {
        for_each_outside(rows, rows_, [&](int64_t row) {
          std::memset(gradients_ + line_of(slice, row), 0, length * sizeof(float));
        });
      }
      int64_t line = line_of(slice, rows.begin);
      Vector weight = hn::Zero(Tag());
      for (int64_t row = rows.begin; row < rows.end; ++row, from += row_size, line += pitch) {
        if (!Gradient::is_maximum && (row == rows.begin || row <= images.interior[1].begin ||
                                      row >= images.interior[1].end)) {
          weight =
              hn::Set(Tag(), weight_of(problem_, 0, z, slice) * weight_of(problem_, 1, y, row));
        }
        const auto weighted = [&](Vector gradient, int64_t at) POOL_INLINE_LAMBDA {
          if (Gradient::is_maximum) return gradient;
          return hn::Mul(gradient, hn::Mul(weight, hn::LoadU(Tag(), weights_ + at)));
        };
        for (int64_t at = 0; at < whole; at += lanes) {
          hn::Store(weighted(load_widened(Tag(), gradients + from + at), at), Tag(),
                    gradients_ + line + at);
          if (Gradient::is_maximum) std::memcpy(winners_ + line + at, winners + from + at, lanes);
        }
        const bool is_safe = from <= last_safe;
        const Vector last = is_safe ? load_widened(Tag(), gradients + from + whole)
                                    : load_widened(Tag(), gradients + from + whole, length - whole);
        hn::Store(hn::IfThenElseZero(is_real, weighted(last, whole)), Tag(),
                  gradients_ + line + whole);
        if (Gradient::is_maximum) {
          const uint8_t* taps = winners + from + whole;
          hn::StoreU(
              is_safe ? hn::LoadU(TapBytes(), taps) : load_first(TapBytes(), taps, length - whole),
              TapBytes(), winners_ + line + whole);
        }
      }
    }
  }

  // Rows are written in whole vectors. Those that would run past `limit` go through a spare row.
  [[gnu::noinline]] void gather(int64_t rows, T* to, int64_t limit) const {
    const auto& [z, y, x] = settings_.images.axes;
    const int64_t length = (pixels_.end - pixels_.begin) * pixel_;
    const int64_t row_size = x.input * pixel_;
    const int64_t padded = pixels_.begin + x.pad_before;
    const Row row = {x.dilation * pixel_,
                     padded % Stride * pixel_,
                     step_,
                     length,
                     static_cast<int>(x.kernel),
                     first_half_,
                     second_half_};
    const Readers* const last_phase = readers_ + y.stride - 1;
    const Readers* readers = readers_;
    const int64_t pitch = settings_.pitch;
    int64_t origin = (padded / Stride - columns_.begin) * pixel_;
    if (settings_.tiles_in_row > 1) limit = 0;
    T spare[Stride * longest_line + 2 * lanes];
    for (limit -= length + lanes; rows > 0; --rows, to += row_size, limit -= row_size) {
      T* const target = limit >= 0 ? to : spare;
      gather_row(row, *readers, origin, target);
      if (limit < 0) [[unlikely]]
        std::memcpy(to, spare, length * sizeof(T));
      if (readers++ == last_phase) {
        readers = readers_;
        origin += pitch;
      }
    }
  }

  // What all rows of a tile share, in elements.
  struct Row {
    int64_t tap_step;
    int64_t even_shift;  // where rows start odd, each even pixel belongs to the next period
    int64_t step;
    int64_t length;
    int kernel;
    LanePicker<Tag> first_half;
    LanePicker<Tag> second_half;
  };

  POOL_INLINE void gather_row(const Row& row, const Readers& readers, int64_t origin, T* to) const {
    constexpr int usual = (Kernel + Stride - 1) / Stride;
    if constexpr (Stride == 2 && Kernel > 0) {
      if (readers.count == 1) return gather_row<1>(row, readers, origin, to);
    }
    if constexpr (usual > 1) {
      if (readers.count == usual) return gather_row<usual>(row, readers, origin, to);
    }
    gather_row<0>(row, readers, origin, to);
  }

  // `Rows` is the number of readers, or 0 for any.
  template <int Rows>
  POOL_INLINE void gather_row(const Row& row, const Readers& readers, int64_t origin, T* to) const {
    int64_t offsets[std::max(Rows, 1)];
    int taps[std::max(Rows, 1)];
    unrolled<Rows>([&](int reader) POOL_INLINE_LAMBDA {
      offsets[reader] = readers.offsets[reader];
      taps[reader] = readers.taps[reader];
    });
    const T* const end = to + row.length;
    do {
      Vector even = hn::Zero(Tag());
      Vector odd = even;
      repeat<Rows>(readers.count, [&](int reader) POOL_INLINE_LAMBDA {
        int64_t from = origin + (Rows > 0 ? offsets[reader] : readers.offsets[reader]);
        const int first_tap = Rows > 0 ? taps[reader] : readers.taps[reader];
        const auto add = [&](Vector sum, int64_t at, int k) POOL_INLINE_LAMBDA {
          const Vector gradient = hn::LoadU(Tag(), gradients_ + at);
          if (!Gradient::is_maximum) return hn::Add(sum, gradient);
          return Gradient::add_where(sum, gradient, winners_ + at, first_tap + k);
        };
        repeat<(Kernel + 1) / 2>((row.kernel + 1) / 2, [&](int pair) POOL_INLINE_LAMBDA {
          even = add(even, Stride == 2 ? from + row.even_shift : from, 2 * pair);
          if (Stride == 1) from -= row.tap_step;
          if (2 * pair + 1 < (Kernel > 0 ? Kernel : row.kernel)) odd = add(odd, from, 2 * pair + 1);
          from -= row.tap_step;
        });
      });
      if constexpr (Stride == 1) {
        store_narrowed(hn::Add(even, odd), Tag(), to);
      } else {
        store_narrowed(row.first_half(even, odd), Tag(), to);
        if (to + lanes < end) store_narrowed(row.second_half(even, odd), Tag(), to + lanes);
      }
      const int64_t step = Stride == 1 ? lanes : row.step;
      origin += step;
      to += Stride * step;
    } while (to < end);
  }

  const Problem& problem_;
  const StagedSettings& settings_;
  const Buffers& buffers_;
  const int pixel_;  // in elements
  const int step_;   // output elements gathered at once
  const LanePicker<Tag> first_half_;
  const LanePicker<Tag> second_half_;
  Range pixels_;  // the tile's source columns
  Range slices_;  // the outputs that read the tile
  Range rows_;
  Range columns_;
  Readers readers_[most_phases];  // of the first rows of the tile
  alignas(64) float gradients_[capacity];
  uint8_t winners_[capacity];
  float weights_[longest_line + lanes];
};

bool cut_into_tiles(StagedSettings& settings) {
  stack_images(settings.images);
  const auto& [z, y, x] = settings.images.axes;
  const int64_t pixel = settings.images.lanes;
  const int64_t slices = std::min(divide_up(z.span(), z.stride), z.output);
  const int64_t extra_rows = divide_up(y.span(), y.stride);
  const int64_t extra_columns = divide_up(x.span(), x.stride);
  // Room for a few windows' worth of lines, so that neighbouring bands repeat little staging.
  const int64_t wanted_lines =
      slices * std::min(divide_up(y.input, y.stride) + extra_rows, 3 * extra_rows);
  settings.margin = round_up(extra_columns * pixel, lanes);
  const int64_t room = capacity - settings.margin - 2 * lanes;
  const int64_t line = std::min<int64_t>(longest_line, room / wanted_lines / lanes * lanes);
  const int64_t most_periods = line / pixel - 2 * extra_columns - 1;
  // Narrower tiles would mostly stage their neighbours.
  if (most_periods < std::min(divide_up(x.input, x.stride), 2 * extra_columns)) return false;
  settings.tiles_in_row = divide_up(x.input, most_periods * x.stride);
  settings.width = round_up(divide_up(x.input, settings.tiles_in_row), x.stride);
  settings.tiles_in_row = divide_up(x.input, settings.width);
  // The zeros after a line also stand before the next.
  settings.pitch = round_up((settings.width / x.stride + 2 * extra_columns + 1) * pixel, lanes);
  const int64_t periods =
      std::min(divide_up(y.input, y.stride), room / settings.pitch / slices - extra_rows);
  settings.lines_per_slice = periods + extra_rows;
  settings.band = periods * y.stride;
  settings.bands = divide_up(y.input, settings.band);
  return true;
}

}  // namespace

bool prepare_staged_backward(const Problem& problem, Schedule& schedule) {
  auto& settings = schedule.make_settings<StagedSettings>();
  const Axis& x = settings.images.axes[2];
  if (problem.is_forward() || !describe(problem, settings.images, schedule) ||
      settings.images.lanes >= 4 || x.stride > 2 || settings.images.axes[1].stride > most_phases ||
      !suits_gathering(problem, settings.images) || !cut_into_tiles(settings)) {
    return false;
  }
  schedule.items =
      settings.images.count * problem.axes[0].input * settings.bands * settings.tiles_in_row;
  return with_gradient(problem, [&]<class Gradient>(Type<Gradient>) {
    if (x.stride == 1) {
      schedule.run =
          x.kernel == 3 ? StagedBackward<Gradient, 3, 1>::run : StagedBackward<Gradient, 0, 1>::run;
    } else {
      schedule.run = x.kernel == 2   ? StagedBackward<Gradient, 2, 2>::run
                     : x.kernel == 3 ? StagedBackward<Gradient, 3, 2>::run
                                     : StagedBackward<Gradient, 0, 2>::run;
    }
    return true;
  });
}

POOL_END_VECTOR_CODE
