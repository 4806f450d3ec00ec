// Gradients where windows do not overlap: each pixel that is read makes Line::outputs in a row.
#include "cpu/kernels/passes/shares.hpp"
#include "cpu/kernels/passes/table.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

// For a mean, where those pixels together fill a vector and one is half of it at most.
template <class T>
void fill_narrow(const Area& area) {
  const FullTag<T> d;
  constexpr int lanes = lanes_of<FullTag<T>>;
  const void* const from_values = area.from_values;
  void* const to_values = area.to_values;
  const auto divisor = hn::Set(d, static_cast<T>(area.divisor));
  const int64_t length = area.length;
  const int64_t readable = area.readable;
  const int64_t last = area.line.outputs * length - lanes;
  const int64_t step = lanes / length * length;
  hwy::MakeSigned<T> channels[2 * lanes];
  for (int lane = 0, channel = 0; lane < 2 * lanes; ++lane) {
    channels[lane] = channel;
    if (++channel == length) channel = 0;
  }
  const auto body_channels = hn::SetTableIndices(d, channels);
  const auto end_channels = hn::SetTableIndices(d, channels + last % length);
  const Extent pixels = area.loops[0];
  for_each_row<1>(area, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t left = pixels.count; left > 0; --left, from += pixels.from, to += pixels.to) {
      const auto pixel = load(d, from_values, from, up_to(readable, from, length));
      const auto body = hn::Div(hn::TableLookupLanes(pixel, body_channels), divisor);
      const auto end = hn::TableLookupLanes(body, end_channels);
      for (int64_t done = 0; done < last; done += step) store(body, to_values, to + done, Whole());
      store(end, to_values, to + last, Whole());
    }
  });
}

// A pixel has `Count` vectors, which stay in registers. Either number may be 0, for any.
template <class Shares, int Count, int Repeats>
[[gnu::noinline]] void fill_wide(const Area& area) {
  using Folds = typename Shares::Folds;
  constexpr int lanes = Shares::lanes;
  const Shares shares(area);
  const auto weight = Shares::splat(1 / area.divisor);
  const int64_t length = Count == 1 ? lanes : area.length;
  const int64_t repeats = area.line.outputs;
  const int64_t to_step = area.line.step.to;
  const Extent pixels = area.loops[0];
  const Extent rows = area.loops[1];

  struct Source {
    typename Shares::Vector gradients;
    typename Shares::Codes codes;
  };
  const auto read = [&](int64_t at) POOL_INLINE_LAMBDA -> Source {
    const auto gradients = shares.gradients(at, Whole());
    if constexpr (Shares::is_maximum) return {gradients, shares.codes(at, Whole())};
    return {hn::Mul(gradients, weight), Folds::codes_of(0)};
  };
  const auto fill_pixel = [&](int64_t from, int64_t to, auto code) POOL_INLINE_LAMBDA {
    const auto write = [&](const Source& source, int64_t at) POOL_INLINE_LAMBDA {
      store(Shares::is_maximum ? Shares::matching(source.gradients, source.codes, code)
                               : source.gradients,
            shares.results, to + at, Whole());
    };
    const Source first = read(from);
    const Source last = read(from + length - lanes);
    const auto write_pixel = [&](int) POOL_INLINE_LAMBDA {
      write(first, 0);
#pragma GCC unroll 2
      for (int64_t lane = lanes; Count == 0 && lane < length - lanes; lane += lanes)
        write(read(from + lane), lane);
      if constexpr (Count != 1) write(last, length - lanes);
      to += to_step, code = hn::Add(code, Folds::codes_of(1));
    };
    unrolled<Repeats>(write_pixel);
#pragma GCC unroll 2
    for (int64_t left = Repeats == 0 ? repeats : 0; left > 0; --left) write_pixel(0);
  };

  const auto code_step = Folds::codes_of(pixels.code);
  for_each_row<2>(area, [&](int64_t from, int64_t to, int64_t first_code) POOL_INLINE_LAMBDA {
    for (int64_t row = 0; row < rows.count; ++row, from += rows.from, to += rows.to) {
      auto code = Folds::codes_of(first_code + row * rows.code);
      for (int64_t pixel = 0; pixel < pixels.count; ++pixel, code = hn::Add(code, code_step))
        fill_pixel(from + pixel * pixels.from, to + pixel * pixels.to, code);
    }
  });
}

template <class Shares, int Count>
void fill_held(const Area& area) {
  switch (area.line.outputs) {
    case 2: return fill_wide<Shares, Count, 2>(area);
    case 3: return fill_wide<Shares, Count, 3>(area);
    case 4: return fill_wide<Shares, Count, 4>(area);
    default: return fill_wide<Shares, Count, 0>(area);
  }
}

template <Reducer R>
void fill(const Area& area) {
  using Full = Shares<R>;
  if constexpr (vector_bytes == 64 && R.work == DataType::f32) {
    if (area.length == Full::lanes / 2) return fill_held<Shares<R, 32>, 1>(area);
  }
  if constexpr (!Full::is_maximum) {
    if (area.length < Full::lanes) return fill_narrow<typename Full::T>(area);
  }
  if constexpr (is_main(R)) {
    if (area.length == Full::lanes) return fill_held<Full, 1>(area);
    if (area.length <= 2 * Full::lanes) return fill_held<Full, 2>(area);
  }
  fill_wide<Full, 0, 0>(area);
}

template <Reducer R, Role>
struct Entry {
  static constexpr AreaFunction function() {
    if constexpr (spreads(R))
      return fill<R>;
    else
      return nullptr;
  }
};

}  // namespace

constinit const CompiledPass fill_pass = compile_pass<Entry>();

POOL_END_VECTOR_CODE
