// The gradient of a mean over whole images, or windows that can be seen as such: every pixel of one
// gets the same values.
#include "cpu/kernels/tuned/gradients.hpp"
#include "cpu/kernels/tuned/kernels.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

constexpr int64_t widest_pixel = 4096;

// An item is `part` pixels of an image.
struct GlobalBackwardSettings {
  Images images;
  float weight;
  int64_t part;
  int64_t parts;
};

// Fills `bytes` bytes with a pattern of at least a vector, of which they hold a whole number.
POOL_INLINE void repeat_pattern(const uint8_t* pattern, int64_t period, uint8_t* to,
                                int64_t bytes) {
  const FullTag<uint8_t> d;
  for (const uint8_t* end = to + bytes; to != end; to += period) {
    cover(0, period, vector_bytes, [&](int64_t at) POOL_INLINE_LAMBDA {
      hn::StoreU(hn::LoadU(d, pattern + at), d, to + at);
    });
  }
}

// Fills `bytes` bytes with a vector that repeats a pixel.
POOL_INLINE void repeat_vector(hn::Vec<FullTag<uint8_t>> vector, uint8_t* to, int64_t bytes) {
  const FullTag<uint8_t> d;
  if (bytes < vector_bytes) return store_first_rarely(vector, d, to, bytes);
  for (int64_t at = 0; at < bytes - vector_bytes; at += vector_bytes)
    hn::StoreU(vector, d, to + at);
  hn::StoreU(vector, d, to + bytes - vector_bytes);
}

template <class T>
void run(const Problem& problem, const Schedule& schedule, const Buffers& buffers, int64_t begin,
         int64_t end) {
  const auto& settings = schedule.settings<GlobalBackwardSettings>();
  const Images& images = settings.images;
  const FullTag<float> d;
  const FullTag<uint8_t> bytes;
  constexpr int lanes = lanes_of<FullTag<float>>;
  const auto weight = hn::Set(d, settings.weight);
  const int64_t width = images.lanes;
  const int64_t period = width * sizeof(T);
  const int64_t part = settings.part * width;
  alignas(64) T pixel[widest_pixel + lanes];
  auto* const pattern = reinterpret_cast<uint8_t*>(pixel);
  Odometer<2> position(begin, {images.count, settings.parts});
  const auto& [image, number] = position.digits;
  for (int64_t item = begin; item < end; ++item, position.advance()) {
    const T* from = input_of<T>(problem, buffers) + image * width;
    const int64_t first = number * part;
    const int64_t count = std::min(part, images.source_size - first);
    auto* to = reinterpret_cast<uint8_t*>(output_of<T>(problem, buffers) +
                                          image * images.source_size + first);
    if (width == 1) {
      Lane<T> element;
      std::memcpy(&element, from, sizeof(element));
      const auto share = narrow<T>(
          d, hn::Mul(widen<T>(d, hn::Set(StoredTag<T, FullTag<float>>(), element)), weight));
      repeat_vector(hn::BitCast(bytes, hn::Set(FullTag<Lane<T>>(), hn::GetLane(share))), to,
                    count * sizeof(T));
      continue;
    }
    for (int64_t lane = 0; lane < width && (item == begin || number == 0); lane += lanes) {
      const auto gradient = lane + lanes <= width ? load_widened(d, from + lane)
                                                  : load_widened(d, from + lane, width - lane);
      store_narrowed(hn::Mul(gradient, weight), d, pixel + lane);
    }
    if (period > vector_bytes) {
      repeat_pattern(pattern, period, to, count * sizeof(T));
    } else {
      repeat_vector(load_repeated(bytes, pattern, period), to, count * sizeof(T));
    }
    if (images.needs_finishing) finish_output(problem, images, buffers, image, first, count);
  }
}

}  // namespace

bool prepare_global_backward(const Problem& problem, Schedule& schedule) {
  if (problem.is_forward() || problem.is_extremum()) return false;
  auto& settings = schedule.make_settings<GlobalBackwardSettings>();
  const Images& images = settings.images;
  if (!describe(problem, settings.images, schedule) || !split_into_windows(settings.images) ||
      images.lanes > widest_pixel)
    return false;
  const int64_t period = images.lanes * traits(problem.source.type).bytes;
  if (images.lanes > 1 && period < vector_bytes && period % 16 + vector_bytes % period != 0)
    return false;
  settings.weight = 1 / static_cast<float>(first_divisor(problem));
  settings.part = divide_up(8192, images.lanes);
  settings.parts = divide_up(images.source_size / images.lanes, settings.part);
  schedule.items = images.count * settings.parts;
  return with_gradient(problem, [&]<class Gradient>(Type<Gradient>) {
    schedule.run = run<typename Gradient::Element>;
    return true;
  });
}

POOL_END_VECTOR_CODE
