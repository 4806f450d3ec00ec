// Gradients where windows do not overlap: each pixel that is read makes several in a row. It is
// added to zero first, so that -0 comes out as it does from the kernels beside these.
#include "cpu/kernels/interface/broadcast.hpp"
#include "cpu/kernels/backward/shares.hpp"
#include "cpu/kernels/loops/compile.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class T>
void broadcast_narrow(const BroadcastArguments& arguments) {
  const FullTag<T> d;
  constexpr int lanes = lanes_of<FullTag<T>>;
  const void* const from_values = arguments.from_values;
  void* const to_values = arguments.to_values;
  const auto divisor = hn::Set(d, static_cast<T>(arguments.divisor));
  const int64_t length = arguments.channels;
  const int64_t readable = arguments.readable.end;
  const int64_t last = arguments.repeats * length - lanes;
  const int64_t step = lanes / length * length;
  hwy::MakeSigned<T> channels[2 * lanes];
  for (int lane = 0, channel = 0; lane < 2 * lanes; ++lane) {
    channels[lane] = channel;
    if (++channel == length) channel = 0;
  }
  const auto body_channels = hn::SetTableIndices(d, channels);
  const auto end_channels = hn::SetTableIndices(d, channels + last % length);
  const Loop pixels = arguments.loops[0];
  for_each_row<1>(arguments, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t left = pixels.count; left > 0; --left, from += pixels.from, to += pixels.to) {
      const auto pixel =
          hn::Add(load(d, from_values, from, up_to(readable, from, length)), hn::Zero(d));
      const auto body = hn::Div(hn::TableLookupLanes(pixel, body_channels), divisor);
      const auto end = hn::TableLookupLanes(body, end_channels);
      for (int64_t done = 0; done < last; done += step) store(body, to_values, to + done, Whole());
      store(end, to_values, to + last, Whole());
    }
  });
}

// A pixel has `Count` vectors, which stay in registers. Either number may be 0, for any.
template <class Shares, int Count, int Repeats>
[[gnu::noinline]] void broadcast_wide(const BroadcastArguments& arguments) {
  using Folds = typename Shares::Folds;
  constexpr int lanes = Shares::lanes;
  const Shares shares(arguments);
  const auto weight = Shares::splat(1 / arguments.divisor);
  const int64_t length = Count == 1 ? lanes : arguments.channels;
  const int64_t repeats = arguments.repeats;
  const int64_t to_step = arguments.pixel_step;
  const Loop pixels = arguments.loops[0];
  const Loop rows = arguments.loops[1];

  struct Source {
    typename Shares::Vector gradients;
    typename Shares::Indices indices;
  };
  const auto read = [&](int64_t at) POOL_INLINE_LAMBDA -> Source {
    const auto gradients = hn::Add(shares.gradients(at, Whole()), Shares::splat(0));
    if constexpr (Shares::is_maximum) return {gradients, shares.indices(at, Whole())};
    return {hn::Mul(gradients, weight), Folds::indices_of(0)};
  };
  const auto broadcast_pixel = [&](int64_t from, int64_t to, auto index) POOL_INLINE_LAMBDA {
    const auto write = [&](const Source& source, int64_t at) POOL_INLINE_LAMBDA {
      store(Shares::is_maximum ? Shares::matching(source.gradients, source.indices, index)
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
      to += to_step, index = hn::Add(index, Folds::indices_of(1));
    };
    unrolled<Repeats>(write_pixel);
#pragma GCC unroll 2
    for (int64_t left = Repeats == 0 ? repeats : 0; left > 0; --left) write_pixel(0);
  };

  const auto index_step = Folds::indices_of(pixels.index);
  for_each_row<2>(arguments, [&](int64_t from, int64_t to, int64_t first_index) POOL_INLINE_LAMBDA {
    for (int64_t row = 0; row < rows.count; ++row, from += rows.from, to += rows.to) {
      auto index = Folds::indices_of(first_index + row * rows.index);
      for (int64_t pixel = 0; pixel < pixels.count; ++pixel, index = hn::Add(index, index_step))
        broadcast_pixel(from + pixel * pixels.from, to + pixel * pixels.to, index);
    }
  });
}

template <class Shares, int Count>
void broadcast_held(const BroadcastArguments& arguments) {
  switch (arguments.repeats) {
    case 2: return broadcast_wide<Shares, Count, 2>(arguments);
    case 3: return broadcast_wide<Shares, Count, 3>(arguments);
    case 4: return broadcast_wide<Shares, Count, 4>(arguments);
    default: return broadcast_wide<Shares, Count, 0>(arguments);
  }
}

template <Reducer R>
void broadcast(const BroadcastArguments& arguments) {
  if constexpr (has_half_blocks<R>) {
    if (arguments.channels < Shares<R>::lanes) return broadcast_held<Shares<R, 32>, 1>(arguments);
  }
  broadcast_wide<Shares<R>, 0, 0>(arguments);
}

template <Reducer R>
void held_broadcast(const BroadcastArguments& arguments) {
  if (arguments.channels == Shares<R>::lanes) return broadcast_held<Shares<R>, 1>(arguments);
  broadcast_held<Shares<R>, 2>(arguments);
}

}  // namespace

constinit const KernelTable<BroadcastArguments> broadcast_table =
    compile_kernel<BroadcastArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::whole && is_for_gradients(R)) return broadcast<R>;
    });

constinit const KernelTable<BroadcastArguments> held_broadcast_table =
    compile_kernel<BroadcastArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::whole && is_for_gradients(R) && is_fast<R> &&
                    R.work == DataType::f32)
        return held_broadcast<R>;
    });

constinit const KernelTable<BroadcastArguments> row_broadcast_table =
    compile_kernel<BroadcastArguments>([]<Reducer R, Role Which> {
      if constexpr (Which == Role::whole && is_for_gradients(R) && !matches_indices(R.reading))
        return broadcast_narrow<TypeOf<R.work>>;
    });

POOL_END_VECTOR_CODE
