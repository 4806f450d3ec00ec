// Scattering for the usual indices. Vector code turns a run of them into offsets, which leaves
// five operations for each gradient.
#include <cstring>

#include "common/arithmetic.hpp"
#include "cpu/stages/scatter.hpp"

namespace pool {
namespace {

using namespace dimension;

// The positions of an output's window that lie in the tile, if it is not dilated.
Range clipped_window(const StageJob& job, int number, int64_t output) {
  return intersection(reach_of(job.context.geometry.axis(number), output), job.to.box[number]);
}

// Calls visit(first entry, plane, row) for each row of a run.
template <class Visit>
void for_each_row(const Box& run, const Visit& visit) {
  int64_t entry = 0;
  for (int64_t plane = run[depth].begin; plane < run[depth].end; ++plane) {
    for (int64_t row = run[height].begin; row < run[height].end; ++row) {
      visit(entry, plane, row);
      entry += size_of(run[width]) * size_of(run[channel]);
    }
  }
}

// The next two classes are decoders. One is told the outputs of a run. If those lie in one row, it
// may then be moved to another. It turns indices into offsets from their image's first element in
// the tile.

// For oneDNN's tap numbers of one byte.
class TapRows {
 public:
  // Positions must stay within their fields.
  static bool can_take(const StageJob& job) {
    return std::ranges::all_of(spatial, [&](int number) {
      const Axis& axis = job.context.geometry.axis(number);
      return !axis.adaptive && axis.span() + job.to.size(number) <= TapDecoder::top &&
             job.to.strides[number] < INT32_MAX / (8 * TapDecoder::top);
    });
  }

  explicit TapRows(const StageJob& job) : job_(job) {
    const auto& axes = job.context.geometry.axes;
    decoder_.taps = static_cast<int32_t>(axes[0].kernel * axes[1].kernel * axes[2].kernel);
    decoder_.inverses[0] = 1 / static_cast<float>(axes[2].kernel);
    decoder_.inverses[1] =
        axes[0].kernel == 1 ? 0 : 1 / static_cast<float>(axes[2].kernel * axes[1].kernel);
    const auto set_steps = [&](const Strides& strides, int32_t(&steps)[3]) {
      int64_t inner_reach = 0;
      for (int axis = 2; axis >= 0; --axis) {
        const int64_t step = axes[axis].dilation * strides[depth + axis];
        steps[2 - axis] = static_cast<int32_t>(step - inner_reach);
        inner_reach = axes[axis].kernel * step;
      }
    };
    set_steps(numbering, decoder_.distance_steps);
    set_steps(job.to.strides, decoder_.offset_steps);
    int64_t past_last = 2 * int64_t{TapDecoder::tops};
    for (const int number : spatial) past_last += (job.to.size(number) - 1) * numbering[number];
    decoder_.past_last = static_cast<int32_t>(past_last);
  }

  void set_run(const Box& run) {
    for_each_row(run, [&](int64_t entry, int64_t plane, int64_t row) {
      const int64_t z = start_of(depth, plane) - start_of(depth, run[depth].begin);
      const int64_t y = start_of(height, row) - start_of(height, run[height].begin);
      const int64_t position = z * numbering[depth] + y * numbering[height] + TapDecoder::tops;
      const Strides strides = job_.to.strides;
      const int64_t offset =
          z * strides[depth] + y * strides[height] + job_.to.distance(channel, 0);
      for (int64_t column = run[width].begin; column < run[width].end; ++column) {
        const int64_t x = start_of(width, column);
        for (int64_t number = run[channel].begin; number < run[channel].end; ++number, ++entry) {
          decoder_.positions[entry] = static_cast<int32_t>(position + x);
          decoder_.offsets[entry] = static_cast<int32_t>(offset + x * strides[width] + number);
        }
      }
    });
    move_to(run[depth].begin, run[height].begin);
  }

  void move_to(int64_t plane, int64_t row) {
    const int64_t z = start_of(depth, plane);
    const int64_t y = start_of(height, row);
    decoder_.row_position = static_cast<int32_t>(z * numbering[depth] + y * numbering[height]);
    decoder_.row_offset =
        static_cast<int32_t>(z * job_.to.strides[depth] + y * job_.to.strides[height]);
  }

  void decode(const IndexRuns& runs) const {
    job_.context.epilogue_kernels.decode_taps(decoder_, runs);
  }

 private:
  static constexpr Strides numbering = {
      0, 0, 1 << 2 * TapDecoder::field_bits, 1 << TapDecoder::field_bits, 1, 0};

  int64_t start_of(int number, int64_t output) const {
    const Axis& axis = job_.context.geometry.axis(number);
    return output * axis.stride - axis.pad_before - job_.to.box[number].begin;
  }

  const StageJob& job_;
  TapDecoder decoder_;
};

// For PyTorch's and ONNX's indices.
class IndexRows {
 public:
  // Distances must be exact in f32.
  static bool can_take(const StageJob& job) {
    const Geometry& geometry = job.context.geometry;
    const Strides steps = job.context.lowered.flat_index_steps();
    double reach = 0;
    for (const int number : spatial) {
      if (geometry.axis(number).dilation > 1) return false;
      const Axis& axis = geometry.axis(number);
      const int64_t window = axis.adaptive ? axis.input / axis.output + 2 : axis.kernel;
      reach += static_cast<double>(std::min(window, axis.input) - 1) *
               static_cast<double>(steps[number]);
    }
    const int64_t plane = geometry.inputs[depth] * steps[depth];
    return reach < IndexDecoder::longest_reach && plane < INT32_MAX / 2 / geometry.pixel_channels();
  }

  explicit IndexRows(const StageJob& job)
      : job_(job), steps_(job.context.lowered.flat_index_steps()) {
    const Strides& strides = job.to.strides;
    for (int axis = 0; axis < 2; ++axis) {
      const int number = depth + axis;
      const bool is_used =
          job.context.geometry.inputs[number] > 1 && steps_[number] <= IndexDecoder::longest_reach;
      decoder_.inverses[axis] = is_used ? 1 / static_cast<float>(steps_[number]) : 0;
      decoder_.index_steps[axis] = static_cast<int32_t>(steps_[number]);
      decoder_.extra_strides[axis] =
          static_cast<int32_t>(strides[number] - steps_[number] * strides[width]);
    }
    decoder_.column_stride = static_cast<int32_t>(strides[width]);
  }

  void set_run(const Box& run) {
    row_length_ = 0;
    for (int64_t column = run[width].begin; column < run[width].end; ++column) {
      const Range x = clipped_window(job_, width, column);
      for (int64_t number = run[channel].begin; number < run[channel].end;
           ++number, ++row_length_) {
        decoder_.first_indices[row_length_] =
            static_cast<int32_t>(x.begin + number * steps_[channel]);
        decoder_.offsets[row_length_] =
            static_cast<int32_t>(x.begin * job_.to.strides[width] + number);
        decoder_.sizes[2][row_length_] = static_cast<int32_t>(size_of(x));
      }
    }
    const std::pair<Range, Range> first = set_origin(run[depth].begin, run[height].begin);
    for_each_row(run, [&](int64_t entry, int64_t plane, int64_t row) {
      const Range z = clipped_window(job_, depth, plane);
      const Range y = clipped_window(job_, height, row);
      set_row_sizes(entry, z, y);
      const auto copy_first_row = [&](int32_t* table, const Strides& strides) {
        const auto change = static_cast<int32_t>((z.begin - first.first.begin) * strides[depth] +
                                                 (y.begin - first.second.begin) * strides[height]);
        std::transform(table, table + row_length_, table + entry,
                       [&](int32_t value) { return value + change; });
      };
      if (entry == 0) return;
      copy_first_row(decoder_.first_indices, steps_);
      copy_first_row(decoder_.offsets, job_.to.strides);
      copy_first_row(decoder_.sizes[2], {});
    });
  }

  void move_to(int64_t plane, int64_t row) {
    const auto [z, y] = set_origin(plane, row);
    if (size_of(z) != decoder_.sizes[0][0] || size_of(y) != decoder_.sizes[1][0])
      set_row_sizes(0, z, y);
  }

  void decode(IndexRuns runs) const {
    runs.first_index += row_index_;
    job_.context.epilogue_kernels.decode_indices(decoder_, runs);
  }

 private:
  void set_row_sizes(int64_t entry, Range z, Range y) {
    std::fill_n(decoder_.sizes[0] + entry, row_length_, static_cast<int32_t>(size_of(z)));
    std::fill_n(decoder_.sizes[1] + entry, row_length_,
                static_cast<int32_t>(size_of(z) > 0 ? size_of(y) : 0));
  }

  // Returns the row's windows.
  std::pair<Range, Range> set_origin(int64_t plane, int64_t row) {
    const View& to = job_.to;
    const Range z = clipped_window(job_, depth, plane);
    const Range y = clipped_window(job_, height, row);
    decoder_.row_offset =
        static_cast<int32_t>(to.distance(depth, z.begin) + to.distance(height, y.begin) +
                             to.distance(width, 0) + to.distance(channel, 0));
    row_index_ = z.begin * steps_[depth] + y.begin * steps_[height];
    return {z, y};
  }

  const StageJob& job_;
  const Strides steps_;
  IndexDecoder decoder_;
  int64_t row_length_ = 0;
  int64_t row_index_ = 0;
};

template <class T>
void add(const std::byte* gradient, std::byte* targets, int32_t offset) {
  if (offset < 0) [[unlikely]]
    return;
  T values[2];
  std::memcpy(&values[0], gradient, sizeof(T));
  std::memcpy(&values[1], targets + int64_t{offset} * sizeof(T), sizeof(T));
  values[0] += values[1];
  std::memcpy(targets + int64_t{offset} * sizeof(T), values, sizeof(T));
}

// Does one run of `Count` images side by side. Neighbouring windows of a plane often have one
// argmax, and adding to it twice in a row is slow.
template <class T, int Count>
void add_runs(const std::byte* gradients, int64_t gradient_step, std::byte* targets,
              int64_t target_step, const int32_t (*offsets)[IndexRuns::capacity], int64_t length) {
#pragma GCC unroll 2
  for (int64_t done = 0; done < length; ++done) {
#pragma GCC unroll 4
    for (int number = 0; number < Count; ++number) {
      add<T>(gradients + (number * gradient_step + done) * sizeof(T),
             targets + number * target_step * sizeof(T), offsets[number][done]);
    }
  }
}

// The run that the decoder is set for, in some images of one entry of the batch.
template <class T, class Decoder>
void scatter_run(const StageJob& job, const View& indices, const Decoder& decoder, const Box& run) {
  const Strides steps = job.context.lowered.flat_index_steps();
  const auto start = [&](const View& place, int dimensions) {
    int64_t offset = place.first;
    for (int number = 0; number < dimensions; ++number)
      offset += place.distance(number, run[number].begin);
    return offset;
  };
  const int64_t index_bytes = traits(job.context.lowered.index_type).bytes;
  const int64_t gradient_step = job.from.strides[image];
  const int64_t target_step = job.to.strides[image];
  const auto* gradients =
      static_cast<const std::byte*>(job.from.values) + start(job.from, count) * sizeof(T);
  auto* targets = static_cast<std::byte*>(job.to.values) + start(job.to, depth) * sizeof(T);
  int32_t offsets[4][IndexRuns::capacity];
  IndexRuns runs = {
      .indices =
          static_cast<const std::byte*>(indices.values) + start(indices, count) * index_bytes,
      .length = volume_of(sizes_of(run)) / size_of(run[image]),
      .count = 0,
      .step = indices.strides[image],
      .first_index = run[batch].begin * steps[batch] + run[image].begin * steps[image],
      .index_step = steps[image],
      .offsets = offsets};
  for (int64_t left = size_of(run[image]);;) {
    runs.count = left >= 4 && size_of(run[channel]) < 4 ? 4 : 1;
    decoder.decode(runs);
    (runs.count == 4 ? add_runs<T, 4> : add_runs<T, 1>)(gradients, gradient_step, targets,
                                                        target_step, offsets, runs.length);
    left -= runs.count;
    if (left == 0) return;
    gradients += runs.count * gradient_step * sizeof(T);
    targets += runs.count * target_step * sizeof(T);
    runs.indices =
        static_cast<const std::byte*>(runs.indices) + runs.count * runs.step * index_bytes;
    runs.first_index += runs.count * runs.index_step;
  }
}

// The largest contiguous run. It has several rows only where enough images repay its tables.
Sizes run_sizes(const View& from, const View& indices) {
  Sizes sizes = {1, 1, 1, 1, 1, 1};
  const bool has_many_images = from.size(batch) * from.size(image) >= 16;
  int64_t length = 1;
  for (int number = channel; number >= (has_many_images ? depth : width); --number) {
    if (from.size(number) == 1) continue;
    if (from.strides[number] != length || indices.strides[number] != length) break;
    const int64_t parts = divide_up(from.size(number), IndexRuns::longest / length);
    length *= sizes[number] = divide_up(from.size(number), parts);
    if (parts > 1) break;
  }
  return sizes;
}

template <class T, class Decoder>
bool scatter_runs(const StageJob& job, const View& indices) {
  const Box& all = job.from.box;
  const Sizes sizes = run_sizes(job.from, indices);
  // A run must be worth a vector.
  if (volume_of(sizes) < 4 || !Decoder::can_take(job)) return false;
  Decoder decoder(job);
  Box run = all;
  const auto cut = [&](int number, int64_t size, const auto& next) {
    for (int64_t first = all[number].begin; first < all[number].end; first += size) {
      run[number] = {first, std::min(first + size, all[number].end)};
      next();
    }
  };
  const auto cut_rows = [&](const auto& next) {
    cut(depth, sizes[depth], [&] { cut(height, sizes[height], next); });
  };
  const auto scatter = [&] { scatter_run<T>(job, indices, decoder, run); };
  cut(channel, sizes[channel], [&] {
    cut(width, sizes[width], [&] {
      if (sizes[depth] * sizes[height] > 1) {
        return cut_rows([&] { decoder.set_run(run), cut(batch, 1, scatter); });
      }
      for (const int number : {depth, height})
        run[number] = {all[number].begin, all[number].begin + 1};
      decoder.set_run(run);
      cut(batch, 1, [&] {
        cut(image, sizes[channel] < 4 ? 4 : 1, [&] {
          cut_rows([&] { decoder.move_to(run[depth].begin, run[height].begin), scatter(); });
        });
      });
    });
  });
  return true;
}

template <class T>
bool scatter_as(const StageJob& job, const View& indices) {
  const DataType type = job.context.lowered.index_type;
  if (type == DataType::s64) return scatter_runs<T, IndexRows>(job, indices);
  return type == DataType::u8 && scatter_runs<T, TapRows>(job, indices);
}

}  // namespace

bool scatter_by_rows(const StageJob& job) {
  const View& indices = *job.stored_indices;
  // Offsets have 32 bits.
  int64_t reach = job.context.geometry.inputs[width] * job.to.strides[width];
  for (const int number : {depth, height}) reach += job.to.size(number) * job.to.strides[number];
  if (reach >= INT32_MAX / 4) return false;
  return job.context.lowered.reducer().work == DataType::f32 ? scatter_as<float>(job, indices)
                                                             : scatter_as<double>(job, indices);
}

}  // namespace pool
