#include "core/edge_shape.hpp"

#include <algorithm>

namespace pool::test {
namespace {

// Limits are mostly powers of two, less a vector or two.
int64_t near(Random& random, std::initializer_list<int64_t> limits) {
  const int64_t limit = limits.begin()[random.between(0, std::ssize(limits) - 1)];
  const int64_t shortfall = random.pick<int64_t>({0, 0, 1, -1, random.between(0, limit / 8)});
  return std::max<int64_t>(limit - shortfall, 1);
}

int64_t few_channels(Random& random) { return random.pick({1, 1, 2, 3, 3, 4, 5, 8, 16, 17}); }

Axis tiled_axis(int64_t outputs, int64_t kernel, int64_t stride) {
  return {outputs * stride, outputs, kernel, stride};
}

// With no padding, half a window of it, or any amount that leaves no window empty.
Axis padded_axis(Random& random, int64_t input, int64_t kernel, int64_t stride,
                 int64_t dilation = 1) {
  Axis axis{input, 1, kernel, stride, dilation};
  const int64_t most = axis.span() - 1;
  axis.pad_before = random.pick<int64_t>({0, 0, most / 2, most / 2, most, random.between(0, most)});
  axis.pad_after = random.one_in(3) ? random.between(0, most) : axis.pad_before;
  const int64_t room = input + axis.pad_before + axis.pad_after - axis.span();
  axis.output = std::max<int64_t>(room, 0) / stride + 1;
  return axis;
}

Axis usual_axis(Random& random, int64_t input) {
  return padded_axis(random, input, random.pick({1, 2, 3, 3, 4, 5}), random.between(1, 2));
}

Axis short_axis(Random& random) { return usual_axis(random, random.between(1, 6)); }

// Up to a whole line of scratch, by taps or by dilation.
Shape long_window(Random& random) {
  Shape shape{1, few_channels(random), {Axis{}, Axis{}, Axis{}}};
  const int number = random.pick({0, 1, 1, 2, 2, 2});
  const int64_t span = number == 2 ? near(random, {64, 128, 256, 512, 1024, 2048, 4096, 8192})
                                   : near(random, {16, 32, 64, 128, 256});
  const int64_t dilation = random.one_in(3) ? span / random.between(1, 4) : 1;
  const int64_t input = random.pick<int64_t>({random.between(1, 9), span, 2 * span}) +
                        random.between(0, random.pick({2, 40}));
  if (random.one_in(2)) shape.axes[number == 2 ? 1 : 2] = short_axis(random);
  shape.axes[number] = padded_axis(random, input, (span - 1) / dilation + 1,
                                   random.pick<int64_t>({1, 1, 1, 2, span / 4, span}), dilation);
  return shape;
}

// As many taps as a byte can number, or as 16 bits can sum.
Shape many_taps(Random& random) {
  const int64_t taps = random.pick({128, 129, 255, 256, 256});
  const int64_t height = random.pick({1, 2, 3, 4, 16, 64, 128});
  const auto axis = [&](int64_t kernel) {
    return padded_axis(random, random.between(1, kernel + 9), kernel, random.pick({1, 1, 2, 5}));
  };
  return {1, few_channels(random), {Axis{}, axis(height), axis(taps / height)}};
}

Shape contiguous_windows(Random& random) {
  const int64_t length = near(random, {8, 16, 64, 128, 512, 2048, 8192, 65536});
  Shape shape{random.between(1, 3), few_channels(random), {}};
  if (random.one_in(2)) {
    shape.axes[1] = tiled_axis(random.between(1, 3), 1, 1);
    shape.axes[2] = tiled_axis(random.pick({1, 1, 2, 7, 70}), length, length);
  } else {
    const int64_t height = random.between(1, 4);
    shape.axes[1] = tiled_axis(random.between(1, 5), height, height);
    shape.axes[2] = axis_of(length / height, length / height, 1);
  }
  return shape;
}

Shape many_small_images(Random& random) {
  return {random.between(4, random.pick({9, 70, 600})),
          random.pick<int64_t>({few_channels(random), 32, 64}),
          {Axis{}, short_axis(random), short_axis(random)}};
}

// Images are stacked where the windows tile the height.
Shape exact_tiling(Random& random) {
  const int64_t stride = random.pick({1, 2, 2, 3, 4, 12, 13});
  const int64_t kernel = random.one_in(3) ? random.between(1, stride) : stride;
  return {random.between(2, random.pick({5, 60})),
          few_channels(random),
          {padded_axis(random, 1, random.pick({1, 1, 1, 3}), 3),
           tiled_axis(random.between(1, 5), kernel, stride),
           random.one_in(2) ? tiled_axis(random.between(1, 20), kernel, stride)
                            : usual_axis(random, random.between(1, 40))}};
}

Shape long_strides(Random& random) {
  const auto axis = [&](int64_t most_outputs) {
    const int64_t stride = random.pick<int64_t>({4, 4, random.between(3, 16), near(random, {32})});
    const int64_t kernel = random.one_in(2) ? stride : random.between(1, 2 * stride);
    return padded_axis(random, random.between(1, most_outputs * stride), kernel, stride);
  };
  return {random.between(1, 2),
          few_channels(random),
          {Axis{}, random.one_in(3) ? short_axis(random) : axis(4), axis(random.pick({6, 150}))}};
}

Shape wide_pixels(Random& random) {
  const auto axis = [&](int64_t input) {
    return random.one_in(2) ? axis_of(input, input, 1) : usual_axis(random, input);
  };
  return {1,
          near(random, {256, 512, 2048, 2304, 4096, 8192}),
          {Axis{}, axis(random.between(1, 4)), axis(random.between(1, 18))}};
}

// Rows that are cut into tiles or segments.
Shape long_rows(Random& random) {
  const int64_t channels = few_channels(random);
  const int64_t elements = near(random, {512, 1024, 2048, 4096, 8192, 16384, 40000});
  const int64_t width = random.one_in(2) ? elements : elements / channels;
  return {1,
          channels,
          {Axis{}, random.one_in(2) ? Axis{} : short_axis(random),
           random.one_in(6) ? padded_axis(random, width, 4, 4) : usual_axis(random, width)}};
}

// Windows whose rows fill the lists of rows, or the scratch.
Shape deep_windows(Random& random) {
  const auto axis = [&](int64_t most_input) {
    const int64_t stride = random.between(1, 2);
    return padded_axis(random, random.between(1, most_input), random.pick({2, 3, 4, 8, 11, 16}),
                       stride, stride == 1 ? random.pick({1, 1, 2, 3}) : 1);
  };
  return {1, few_channels(random), {axis(17), axis(17), usual_axis(random, random.between(1, 40))}};
}

}  // namespace

Shape edge_shape(Random& random) {
  const auto kind =
      random.pick({long_window, long_window, many_taps, contiguous_windows, many_small_images,
                   exact_tiling, long_strides, wide_pixels, long_rows, deep_windows});
  const int64_t budget = random.one_in(8) ? 1'500'000 : 200'000;
  for (;;) {
    if (const Shape shape = kind(random); shape.work() <= budget) return shape;
  }
}

}  // namespace pool::test
