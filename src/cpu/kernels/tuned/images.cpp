#include "cpu/kernels/tuned/images.hpp"

#include "common/arithmetic.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// Keeps products of kernel sizes, strides and lanes far from overflow.
constexpr int64_t largest_step = int64_t{1} << 20;
constexpr int64_t most_taps = int64_t{1} << 30;

bool has_plain_windows(const Axis& axis) {
  return !axis.adaptive && axis.output > 0 && axis.input > 0 && axis.stride <= largest_step &&
         axis.span() <= largest_step && axis.dilation <= axis.input &&
         axis.pad_before < axis.span() &&
         (axis.output - 1) * axis.stride - axis.pad_before < axis.input;
}

bool has_plain_reduction(const Problem& problem) {
  const DataTypeTraits type = traits(problem.source.type);
  if (problem.reduction == Reduction::mean) {
    return problem.divisor != Divisor::fixed && (type.is_float || problem.ties == Ties::to_even);
  }
  if (problem.reduction != Reduction::max) return false;
  if (problem.has_indices() &&
      (problem.index_kind != IndexKind::tap || problem.indices.type != DataType::u8)) {
    return false;
  }
  return !problem.is_forward() || problem.extremum_start == type.lowest ||
         problem.extremum_start < -DBL_MAX;
}

int64_t pixels_of(const Tensor& tensor) {
  return tensor.layout.sizes[2] * tensor.layout.sizes[3] * tensor.layout.sizes[4];
}

// Zeroes all but the first `kept` bytes of each of `count` pixels.
void zero_pixel_tails(uint8_t* pixels, int64_t count, int64_t pixel_bytes, int64_t kept) {
  const FullTag<uint8_t> d;
  constexpr int period = 64;
  int64_t done = 0;
  if (period % pixel_bytes == 0) {
    const auto last_byte = hn::Set(d, pixel_bytes - 1);
    const auto limit = hn::Set(d, kept);
    for (; done + period <= count * pixel_bytes; done += period) {
      unrolled<period / vector_bytes>([&](int part) POOL_INLINE_LAMBDA {
        const auto place = hn::And(hn::Iota(d, part * vector_bytes), last_byte);
        uint8_t* at = pixels + done + part * vector_bytes;
        hn::StoreU(hn::IfThenElseZero(hn::Lt(place, limit), hn::LoadU(d, at)), d, at);
      });
    }
  }
  for (; done < count * pixel_bytes; done += pixel_bytes) {
    std::memset(pixels + done + kept, 0, pixel_bytes - kept);
  }
}

}  // namespace

bool describe(const Problem& problem, Images& images, Schedule& schedule) {
  const Tensor& source = problem.source;
  const Tensor& destination = problem.destination;
  if (source.type != destination.type || problem.is_quantized() || !has_plain_reduction(problem)) {
    return false;
  }
  images.taps = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (!has_plain_windows(problem.axes[axis])) return false;
    images.taps *= problem.axes[axis].kernel;
    images.interior[axis] = problem.axes[axis].interior();
  }
  const int64_t lanes = dense_lanes(source.layout);
  if (images.taps > most_taps || lanes > largest_step ||
      !has_dense_lanes(destination.layout, lanes) ||
      (problem.has_indices() && !has_dense_lanes(problem.indices.layout, lanes))) {
    return false;
  }
  if (!problem.post_ops.empty()) {
    if (destination.type != DataType::f32 || !can_apply_post_ops(problem)) return false;
    images.post_ops = plan_post_ops(problem, lanes);
  }
  const int64_t channels = source.layout.sizes[1];
  images.axes = problem.axes;
  for (Axis& axis : images.axes) {
    // A lone window overlaps no other, whatever stride it was given.
    if (axis.output == 1 && axis.dilation == 1) axis.stride = std::max(axis.stride, axis.kernel);
  }
  images.lanes = lanes;
  images.groups = divide_up(channels, lanes);
  images.count = source.layout.sizes[0] * images.groups;
  images.last_group_lanes = channels - (images.groups - 1) * lanes;
  images.source_size = pixels_of(source) * lanes;
  images.destination_size = pixels_of(destination) * lanes;
  images.needs_finishing = images.last_group_lanes != lanes || !problem.post_ops.empty();
  schedule.cost = saturating_multiply(images.count * (images.source_size + images.destination_size),
                                      traits(source.type).bytes);
  // On Zen 4, prefetching gains up to half beyond the last-level cache, and costs a fifth within
  // it.
  images.outgrows_cache = schedule.cost > int64_t{8} << 20;
  return true;
}

void stack_images(Images& images) {
  auto& [z, y, x] = images.axes;
  if (images.needs_finishing || z.input > 1 || z.output > 1 || y.pad_before > 0 ||
      y.span() > y.stride || y.input != y.output * y.stride) {
    return;
  }
  y.input *= images.count;
  y.output *= images.count;
  images.interior[1] = {0, y.output};
  images.source_size *= images.count;
  images.destination_size *= images.count;
  images.count = 1;
}

bool split_into_windows(Images& images) {
  int64_t pixels = 1;
  int64_t windows = 1;
  for (int number = 2; number >= 0; --number) {
    const Axis& axis = images.axes[number];
    const bool is_whole = axis.output == 1 && axis.kernel - axis.pad_before >= axis.input;
    const bool tiles = axis.kernel == axis.stride && axis.pad_before == 0 &&
                       axis.input == axis.output * axis.kernel;
    const int64_t length = axis.input / axis.output;
    if (axis.dilation != 1 || !(is_whole || tiles) || (windows > 1 && length > 1)) return false;
    pixels *= length;
    windows *= axis.output;
  }
  if (windows > 1 && (images.needs_finishing || pixels < (images.lanes == 1 ? 8 : 16)))
    return false;
  images.count *= windows;
  images.source_size = pixels * images.lanes;
  images.destination_size = images.lanes;
  return true;
}

Bands cut_into_bands(const Images& images, int64_t slices, int64_t rows, int64_t steps,
                     int64_t step_elements, bool groups_images) {
  constexpr int64_t enough_items = 32;
  constexpr int64_t fewest_elements = 8192;
  constexpr int64_t fewest_steps = 32;
  const int64_t row_elements = steps * step_elements;
  const int64_t all_rows = images.count * slices * rows;
  const int64_t most_elements = images.needs_finishing ? 16384 : 65536;
  const int64_t elements = std::clamp(saturating_multiply(all_rows, row_elements) / enough_items,
                                      fewest_elements, most_elements);
  Bands bands = {
      1, images.count, divide_up(rows, divide_up(rows, divide_up(elements, row_elements))),
      0, steps,        1};
  bands.count = divide_up(rows, bands.rows);
  if (all_rows < enough_items && row_elements > 2 * elements) {
    bands.segment_length = std::max(divide_up(steps, row_elements / elements), fewest_steps);
    bands.segments = divide_up(steps, bands.segment_length);
  }
  if (groups_images && slices == 1) {
    bands.images = std::max<int64_t>(elements / rows / row_elements / 4 * 4, 1);
    bands.image_groups = divide_up(images.count, bands.images);
  }
  return bands;
}

int64_t first_divisor(const Problem& problem) {
  int64_t divisor = 1;
  for (int axis = 0; axis < 3; ++axis)
    divisor *= problem.divisor_factor(axis, problem.axes[axis].window(0));
  return divisor;
}

void finish_output(const Problem& problem, const Images& images, const Buffers& buffers,
                   int64_t image, int64_t first, int64_t count) {
  const int64_t lanes = images.lanes;
  const int64_t kept = images.last_group_lanes;
  if (kept != lanes && (image + 1) % images.groups == 0) {
    const int64_t bytes = traits(problem.source.type).bytes;
    const int64_t at =
        image * (problem.is_forward() ? images.destination_size : images.source_size) + first;
    auto* output = static_cast<uint8_t*>(buffers.output) + problem.output().layout.offset * bytes;
    zero_pixel_tails(output + at * bytes, count / lanes, lanes * bytes, kept * bytes);
    if (problem.is_forward() && problem.has_indices()) {
      zero_pixel_tails(taps_of(problem, buffers) + at, count / lanes, lanes, kept);
    }
  }
  if (!problem.post_ops.empty()) {
    apply_post_ops(problem, images.post_ops, buffers.operands, image, first, count,
                   output_of<float>(problem, buffers) + image * images.destination_size + first);
  }
}

POOL_END_VECTOR_CODE
