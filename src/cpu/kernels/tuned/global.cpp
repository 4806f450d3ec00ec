// Forward pooling of whole images, and of windows that can be seen as such, without indices.
#include "common/arithmetic.hpp"
#include "cpu/kernels/tuned/choose.hpp"
#include "cpu/kernels/tuned/kernels.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

constexpr int64_t widest_chunk = 2048;
constexpr int chains = 4;

struct GlobalSettings {
  Images images;
  ReductionSettings reduction;
  int64_t divisor;
  int64_t chunk;  // channels in one item
  int64_t chunks;
  int64_t chunk_run;  // the most that are reduced together
};

GlobalSettings* describe_global(const Problem& problem, Schedule& schedule) {
  if (!problem.is_forward() || problem.has_indices()) return nullptr;
  auto& settings = schedule.make_settings<GlobalSettings>();
  if (!describe(problem, settings.images, schedule) || !split_into_windows(settings.images))
    return nullptr;
  settings.reduction = reduction_settings(problem);
  settings.divisor = first_divisor(problem);
  return sums_bytes(problem) && settings.divisor > largest_exact_divisor ? nullptr : &settings;
}

// Reduces `count` vectors that lie `step` apart.
template <class Reduction>
POOL_INLINE auto reduce_vectors(const Reduction& reduction, const typename Reduction::Element* from,
                                int64_t count, int64_t step) {
  typename Reduction::State states[chains];
  unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA { states[chain] = reduction.start; });
  int64_t done = 0;
  for (; done + chains <= count; done += chains) {
    unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA {
      states[chain] =
          Reduction::merge(states[chain], load(reduction, from + (done + chain) * step));
    });
  }
  unrolled<chains - 1>([&](int chain) POOL_INLINE_LAMBDA {
    if (done + chain < count) {
      states[chain] =
          Reduction::merge(states[chain], load(reduction, from + (done + chain) * step));
    }
  });
  return Reduction::merge(Reduction::merge(states[0], states[1]),
                          Reduction::merge(states[2], states[3]));
}

// Bytes are summed in 16 bits, and carried on in f32 before that overflows.
template <class Reduction>
struct Carry {
  using Total = Reduction;
  static constexpr int64_t most_vectors = INT64_MAX;
  static constexpr int parts = 1;
  POOL_INLINE static auto part(typename Reduction::State state, int /*number*/) { return state; }
};

template <class T, int Bytes>
struct Carry<ByteMean<T, Bytes>> {
  using Total = Mean<T, Bytes>;
  static constexpr int64_t most_vectors = largest_byte_window;
  static constexpr int parts = 2;
  POOL_INLINE static auto part(typename ByteMean<T, Bytes>::State sums, int number) {
    const hn::Half<typename ByteMean<T, Bytes>::Tag> half;
    return widen<int16_t>(typename Total::Tag(),
                          number == 0 ? hn::LowerHalf(half, sums) : hn::UpperHalf(half, sums));
  }
};

// Lanes are channels. A few pixels at a time are added to a line of totals, so that the source is
// read as a few forward streams however wide its pixels are.
template <class Reduction>
void run_channels(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                  int64_t begin, int64_t end) {
  using T = typename Reduction::Element;
  using Total = typename Carry<Reduction>::Total;
  constexpr int lanes = Reduction::lanes;
  constexpr int parts = Carry<Reduction>::parts;
  const auto& settings = schedule.settings<GlobalSettings>();
  const Images& images = settings.images;
  const Reduction reduction(settings.reduction);
  const auto results = results_of<Total>(problem, buffers, settings.reduction);
  const auto divisor = Total::divisor(settings.divisor);
  const int64_t width = images.lanes;
  const int64_t pixels = images.source_size / width;
  const int64_t block =
      std::min(std::max<int64_t>(16, 8192 / (width * sizeof(T))), Carry<Reduction>::most_vectors);
  typename Total::State totals[2 * widest_chunk / Total::lanes + chains * parts];
  Odometer<2> position(begin, {images.count, settings.chunks});
  const int64_t& image = position.digits[0];
  const int64_t& chunk = position.digits[1];
  for (int64_t item = begin, count = 0; item < end; item += count, position.advance(1, count)) {
    count = std::min({end - item, settings.chunks - chunk, settings.chunk_run});
    // The last chunk takes the remainder too.
    const Range range = {chunk * settings.chunk, chunk + count == settings.chunks
                                                     ? width
                                                     : (chunk + count) * settings.chunk};
    const T* source = input_of<T>(problem, buffers) + image * images.source_size;
    for (int64_t pixel = 0; pixel < pixels; pixel += block) {
      const int64_t length = std::min(block, pixels - pixel);
      auto* total = totals;
      const auto add_to_total = [&](const auto& state, int64_t lane) POOL_INLINE_LAMBDA {
        unrolled<parts>([&](int part) POOL_INLINE_LAMBDA {
          auto value = Carry<Reduction>::part(state, part);
          if (pixel > 0) value = Total::merge(*total, value);
          *total++ = value;
          if (pixel + length == pixels)
            results.store(value, divisor, image * width + lane + part * Total::lanes);
        });
      };
      const T* from = source + pixel * width;
      if (settings.chunk < chains * lanes) {
        cover(range.begin, range.end, lanes, [&](int64_t lane) POOL_INLINE_LAMBDA {
          add_to_total(reduce_vectors(reduction, from + lane, length, width), lane);
        });
        continue;
      }
      cover(range.begin, range.end, chains * lanes, [&](int64_t lane) POOL_INLINE_LAMBDA {
        typename Reduction::State states[chains];
        unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA { states[chain] = reduction.start; });
        for (int64_t step = 0; step < length; ++step) {
          unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA {
            states[chain] = Reduction::merge(
                states[chain], load(reduction, from + step * width + lane + chain * lanes));
          });
        }
        unrolled<chains>([&](int chain) POOL_INLINE_LAMBDA {
          add_to_total(states[chain], lane + chain * lanes);
        });
      });
    }
    if (images.needs_finishing) finish_output(problem, images, buffers, image, 0, width);
  }
}

// Merges the lanes in the first `Bytes` bytes of a vector.
template <class Reduction, int Bytes = Reduction::lanes * sizeof(typename Reduction::Work)>
POOL_INLINE auto fold(typename Reduction::State state) {
  using Tag = typename Reduction::Tag;
  if constexpr (Bytes == sizeof(typename Reduction::Work)) {
    return hn::GetLane(state);
  } else if constexpr (Bytes <= 16) {
    const hn::Repartition<uint8_t, Tag> bytes;
    const auto upper = hn::ShiftRightBytes<Bytes / 2>(bytes, hn::BitCast(bytes, state));
    return fold<Reduction, Bytes / 2>(Reduction::merge(state, hn::BitCast(Tag(), upper)));
  } else {
    using Half = typename Reduction::template Resized<Bytes / 2>;
    const hn::Half<Tag> half;
    return fold<Half>(Half::merge(hn::LowerHalf(half, state), hn::UpperHalf(half, state)));
  }
}

// Lanes are neighbouring pixels of one plane. An item is a plane.
template <class Reduction>
void run_planes(const Problem& problem, const Schedule& schedule, const Buffers& buffers,
                int64_t begin, int64_t end) {
  using T = typename Reduction::Element;
  using Total = typename Carry<Reduction>::Total;
  constexpr int lanes = Reduction::lanes;
  constexpr int batch = 64;
  const auto& settings = schedule.settings<GlobalSettings>();
  const Reduction reduction(settings.reduction);
  const auto results = results_of<Total>(problem, buffers, settings.reduction);
  const auto divisor = Total::divisor(settings.divisor);
  const int64_t size = settings.images.source_size;
  const int64_t vectors = (size - 1) / lanes;  // before the last, which overlaps them
  // A vector and not a mask: GCC 12 crashes on a masked widening load of 8 bytes.
  const typename Reduction::Tag d;
  const auto is_repeated = hn::VecFromMask(d, hn::FirstN(d, (vectors + 1) * lanes - size));
  const auto carried = [](auto state) POOL_INLINE_LAMBDA {
    auto total = Carry<Reduction>::part(state, 0);
    if constexpr (Carry<Reduction>::parts == 2) {
      total = Total::merge(total, Carry<Reduction>::part(state, 1));
    }
    return total;
  };
  constexpr int64_t block = Carry<Reduction>::most_vectors - 1;
  const T* source = input_of<T>(problem, buffers) + begin * size;
  typename Total::Work folded[batch] = {};
  for (int64_t first = begin; first < end; first += batch) {
    const int64_t count = std::min<int64_t>(batch, end - first);
    for (int64_t plane = 0; plane < count; ++plane, source += size) {
      auto state = Reduction::merge(reduction.start, load(reduction, source + size - lanes));
      state = hn::IfVecThenElse(is_repeated, reduction.start, state);
      int64_t done = std::min(block, vectors);
      auto total = carried(Reduction::merge(state, reduce_vectors(reduction, source, done, lanes)));
      for (; Carry<Reduction>::parts == 2 && done < vectors; done += block) {
        const int64_t length = std::min(block, vectors - done);
        total = Total::merge(
            total, carried(reduce_vectors(reduction, source + done * lanes, length, lanes)));
      }
      folded[plane] = fold<Total>(total);
    }
    for (int64_t plane = 0; plane < count; plane += Total::lanes) {
      results.store(hn::LoadU(typename Total::Tag(), folded + plane), divisor, first + plane,
                    first + count);
    }
    if (settings.images.needs_finishing)
      finish_output(problem, settings.images, buffers, first, 0, count);
  }
}

}  // namespace

bool prepare_global_planes(const Problem& problem, Schedule& schedule) {
  const GlobalSettings* settings = describe_global(problem, schedule);
  if (settings == nullptr || settings->images.lanes != 1) return false;
  schedule.items = settings->images.count;
  return with_reduction<FoldedMean>(problem, [&]<class Full>(Type<Full>) {
    if constexpr (Full::has_taps) {
      return false;
    } else {
      return with_width<Full>(settings->images.source_size, [&]<class Reduction>(Type<Reduction>) {
        schedule.run = run_planes<Reduction>;
        return true;
      });
    }
  });
}

bool prepare_global_channels(const Problem& problem, Schedule& schedule) {
  GlobalSettings* settings = describe_global(problem, schedule);
  if (settings == nullptr) return false;
  const Images& images = settings->images;
  // Pixels that are not wide are left whole: threads that shared them would fetch each other's
  // lines. Finishing needs whole pixels too.
  const int64_t narrowest =
      std::max<int64_t>(chains * vector_bytes, 128) / traits(problem.source.type).bytes;
  settings->chunk = images.needs_finishing ? images.lanes : std::min(images.lanes, narrowest);
  if (settings->chunk >= 2 * widest_chunk) return false;
  settings->chunks = images.lanes / settings->chunk;
  settings->chunk_run = std::max<int64_t>(widest_chunk / settings->chunk, 1);
  schedule.items = images.count * settings->chunks;
  return with_reduction<LaneMean>(problem, [&]<class Full>(Type<Full>) {
    if constexpr (Full::has_taps) {
      return false;
    } else {
      return with_width<Full>(images.lanes, [&]<class Reduction>(Type<Reduction>) {
        schedule.run = run_channels<Reduction>;
        return true;
      });
    }
  });
}

POOL_END_VECTOR_CODE
