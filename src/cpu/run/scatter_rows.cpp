// Method::scatter for the usual indices. Vector code turns a row of them into offsets, which leaves
// five operations for each gradient.
#include <cstring>

#include "cpu/run/indices.hpp"

namespace pool {
namespace {

using namespace dimension;

constexpr int64_t most_elements = 256;            // that are decoded at once
constexpr int64_t capacity = most_elements + 16;  // and the longest vector

// The positions of an output's window that lie in the tile, if it is not dilated.
Range clipped_window(const Job& job, int number, int64_t output) {
  const Axis& axis = job.context.geometry.axis(number);
  if (!axis.adaptive) {
    const int64_t start = output * axis.stride - axis.pad_before;
    return intersection({start, start + axis.kernel}, job.to.box[number]);
  }
  const Window window = axis.window(output);
  return intersection({window.first, window.first + window.count}, job.to.box[number]);
}

// The next two classes are decoders. One is told the outputs of a part of a row, then which row it
// is. It turns their indices into offsets from the first element of their image in the tile.

// For oneDNN's tap numbers of one byte.
class TapRows {
 public:
  // Positions must stay within their fields.
  static bool can_take(const Job& job) {
    return std::ranges::all_of(spatial, [&](int number) {
      const Axis& axis = job.context.geometry.axis(number);
      return !axis.adaptive && axis.span() + job.to.size(number) <= TapDecoder::top &&
             job.to.strides[number] < INT32_MAX / (8 * TapDecoder::top);
    });
  }

  explicit TapRows(const Job& job) : job_(job) {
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
    decoder_.positions = positions_;
    decoder_.offsets = offsets_;
  }

  void set_columns(const Box& part) {
    int64_t count = 0;
    for (int64_t column = part[width].begin; column < part[width].end; ++column) {
      const int64_t start = start_of(width, column);
      for (int64_t number = part[lane].begin; number < part[lane].end; ++number, ++count) {
        positions_[count] = static_cast<int32_t>(start + TapDecoder::tops);
        offsets_[count] =
            static_cast<int32_t>(start * job_.to.strides[width] + job_.to.distance(lane, number));
      }
    }
  }

  void set_row(int64_t plane, int64_t row) {
    const int64_t z = start_of(depth, plane);
    const int64_t y = start_of(height, row);
    decoder_.row_position = static_cast<int32_t>(z * numbering[depth] + y * numbering[height]);
    decoder_.row_offset =
        static_cast<int32_t>(z * job_.to.strides[depth] + y * job_.to.strides[height]);
  }

  void decode(const Place& taps, int64_t at, int64_t /*first_index*/, int32_t* offsets,
              int64_t count) const {
    job_.context.stages.decode_taps(decoder_, static_cast<const uint8_t*>(taps.values) + at,
                                    offsets, count);
  }

 private:
  static constexpr Strides numbering = {
      0, 0, 1 << 2 * TapDecoder::field_bits, 1 << TapDecoder::field_bits, 1, 0};

  int64_t start_of(int number, int64_t output) const {
    const Axis& axis = job_.context.geometry.axis(number);
    return output * axis.stride - axis.pad_before - job_.to.box[number].begin;
  }

  const Job& job_;
  TapDecoder decoder_ = {};
  int32_t positions_[capacity];
  int32_t offsets_[capacity];
};

// For PyTorch's and ONNX's indices.
class IndexRows {
 public:
  // Distances must be exact in f32.
  static bool can_take(const Job& job) {
    const Geometry& geometry = job.context.geometry;
    const Strides steps = index_steps(job.context);
    double reach = 0;
    for (const int number : spatial) {
      if (geometry.axis(number).dilation > 1) return false;
      const Axis& axis = geometry.axis(number);
      const int64_t window = number == width ? axis.input
                             : axis.adaptive ? axis.input / axis.output + 2
                                             : axis.kernel;
      reach += static_cast<double>(std::min(window, axis.input) - 1) *
               static_cast<double>(steps[number]);
    }
    return reach < IndexDecoder::longest_reach &&
           steps[lane] < INT32_MAX / job.context.geometry.lanes();
  }

  explicit IndexRows(const Job& job) : job_(job), steps_(index_steps(job.context)) {
    for (int axis = 0; axis < 2; ++axis) {
      const int number = depth + axis;
      const bool is_used =
          job.context.geometry.inputs[number] > 1 && steps_[number] <= IndexDecoder::longest_reach;
      decoder_.inverses[axis] = is_used ? 1 / static_cast<float>(steps_[number]) : 0;
      decoder_.index_steps[axis] = static_cast<int32_t>(steps_[number]);
      decoder_.strides[axis] = static_cast<int32_t>(job.to.strides[number]);
    }
    decoder_.strides[2] = static_cast<int32_t>(job.to.strides[width]);
    decoder_.lane_indices = lane_indices_;
    decoder_.begins = begins_;
    decoder_.ends = ends_;
    decoder_.offsets = offsets_;
  }

  void set_columns(const Box& part) {
    int64_t count = 0;
    const int64_t origin = job_.to.distance(width, 0);
    for (int64_t column = part[width].begin; column < part[width].end; ++column) {
      const Range window = clipped_window(job_, width, column);
      for (int64_t number = part[lane].begin; number < part[lane].end; ++number, ++count) {
        lane_indices_[count] = static_cast<int32_t>(number * steps_[lane]);
        begins_[count] = static_cast<int32_t>(window.begin);
        ends_[count] = static_cast<int32_t>(window.end);
        offsets_[count] = static_cast<int32_t>(origin + job_.to.distance(lane, number));
      }
    }
  }

  void set_row(int64_t plane, int64_t row) {
    const Range z = clipped_window(job_, depth, plane);
    const Range y = clipped_window(job_, height, row);
    decoder_.sizes[0] = static_cast<int32_t>(size_of(z));
    decoder_.sizes[1] = static_cast<int32_t>(size_of(y));
    decoder_.row_offset =
        static_cast<int32_t>(job_.to.distance(depth, z.begin) + job_.to.distance(height, y.begin));
    row_index_ = z.begin * steps_[depth] + y.begin * steps_[height];
  }

  void decode(const Place& indices, int64_t at, int64_t first_index, int32_t* offsets,
              int64_t count) const {
    job_.context.stages.decode_indices(decoder_, first_index + row_index_,
                                       static_cast<const int64_t*>(indices.values) + at, offsets,
                                       count);
  }

 private:
  const Job& job_;
  const Strides steps_;
  IndexDecoder decoder_ = {};
  int64_t row_index_ = 0;
  int32_t lane_indices_[capacity];
  int32_t begins_[capacity];
  int32_t ends_[capacity];
  int32_t offsets_[capacity];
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

// Does `Count` images side by side. Neighbouring windows of a plane often have one winner, and
// adding to it twice in a row is slow.
template <class T, int Count, class Decoder>
void scatter_images(const Job& job, const Place& indices, Decoder& decoder, const Box& part,
                    int64_t entry, int64_t first_image) {
  const Place& from = job.from;
  const Strides steps = index_steps(job.context);
  const int64_t count = size_of(part[width]) * size_of(part[lane]);
  const auto corner = [&](const Place& place) {
    return place.first + place.distance(batch, entry) + place.distance(image, first_image);
  };
  const auto start = [&](const Place& place) {
    return corner(place) + place.distance(width, part[width].begin) +
           place.distance(lane, part[lane].begin);
  };
  const int64_t first_gradient = start(from);
  const int64_t first_index = start(indices);
  std::byte* targets[Count];
  for (int number = 0; number < Count; ++number) {
    targets[number] = static_cast<std::byte*>(job.to.values) +
                      (corner(job.to) + number * job.to.strides[image]) * sizeof(T);
  }
  for (int64_t plane = part[depth].begin; plane < part[depth].end; ++plane) {
    for (int64_t row = part[height].begin; row < part[height].end; ++row) {
      const auto along = [&](const Place& place, int number) {
        return place.distance(depth, plane) + place.distance(height, row) +
               number * place.strides[image];
      };
      int32_t offsets[Count][capacity];
      const std::byte* gradients[Count];
      decoder.set_row(plane, row);
      for (int number = 0; number < Count; ++number) {
        decoder.decode(indices, first_index + along(indices, number),
                       entry * steps[batch] + (first_image + number) * steps[image],
                       offsets[number], count);
        gradients[number] = static_cast<const std::byte*>(from.values) +
                            (first_gradient + along(from, number)) * sizeof(T);
      }
#pragma GCC unroll 2
      for (int64_t done = 0; done < count; ++done) {
#pragma GCC unroll 4
        for (int number = 0; number < Count; ++number)
          add<T>(gradients[number] + done * sizeof(T), targets[number], offsets[number][done]);
      }
    }
  }
}

// Cuts the outputs into parts whose rows are contiguous, and short enough.
template <class T, class Decoder>
bool scatter_parts(const Job& job, const Place& indices) {
  if (!Decoder::can_take(job)) return false;
  const Place& from = job.from;
  const int64_t lanes = std::min(from.size(lane), most_elements);
  const bool is_dense = from.strides[width] == lanes && indices.strides[width] == lanes;
  const int64_t columns = is_dense ? most_elements / lanes : 1;
  Decoder decoder(job);
  Box part = from.box;
  const auto cut = [&](int number, int64_t size, const auto& next) {
    for (int64_t first = from.box[number].begin; first < from.box[number].end; first += size) {
      part[number] = {first, std::min(first + size, from.box[number].end)};
      next();
    }
  };
  cut(lane, lanes, [&] {
    cut(width, columns, [&] {
      decoder.set_columns(part);
      for (int64_t entry = part[batch].begin; entry < part[batch].end; ++entry) {
        int64_t next = part[image].begin;
        for (; lanes < 4 && next + 4 <= part[image].end; next += 4)
          scatter_images<T, 4>(job, indices, decoder, part, entry, next);
        for (; next < part[image].end; ++next)
          scatter_images<T, 1>(job, indices, decoder, part, entry, next);
      }
    });
  });
  return true;
}

template <class T>
bool scatter_as(const Job& job, const Place& indices) {
  const DataType type = job.context.task.index_type;
  if (type == DataType::s64) return scatter_parts<T, IndexRows>(job, indices);
  return type == DataType::u8 && scatter_parts<T, TapRows>(job, indices);
}

}  // namespace

bool scatter_by_rows(const Job& job, const Place& indices) {
  // Offsets have 32 bits, and a row must be worth a vector.
  int64_t reach = job.context.geometry.inputs[width] * job.to.strides[width];
  for (const int number : {depth, height}) reach += job.to.size(number) * job.to.strides[number];
  if (reach >= INT32_MAX / 4 || job.from.size(width) * job.from.size(lane) < 4) return false;
  return job.context.task.reducer().work == DataType::f32 ? scatter_as<float>(job, indices)
                                                          : scatter_as<double>(job, indices);
}

}  // namespace pool
