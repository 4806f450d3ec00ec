// The gradient of a mean over long rows of narrow pixels: each pixel that is read is divided, and
// written Line::outputs times in a row, which is at least a vector.
#include "cpu/kernels/passes/sweep.hpp"
#include "cpu/kernels/passes/table.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

template <class T>
void fill(const Area& area) {
  const FullTag<T> d;
  constexpr int lanes = lanes_of<FullTag<T>>;
  const auto* const from_values = static_cast<const T*>(area.from_values);
  void* const to_values = area.to_values;
  const auto divisor = static_cast<T>(area.divisor);
  const int64_t length = area.length;
  const int64_t last = area.line.outputs * length - lanes;
  const int64_t step = lanes / length * length;
  const int64_t last_lane = last % length;
  const Extent pixels = area.loops[0];
  for_each_row<1>(area, [&](int64_t from, int64_t to, int64_t) POOL_INLINE_LAMBDA {
    for (int64_t left = pixels.count; left > 0; --left, from += pixels.from, to += pixels.to) {
      T pattern[2 * lanes];
      std::memcpy(pattern, from_values + from, sizeof(T));
      auto body = hn::Set(d, pattern[0] / divisor);
      auto end = body;
      if (length > 1) {
        copy_short<vector_bytes / 2>(pattern, from_values + from, length * sizeof(T));
        for (int64_t lane = length; lane < lanes + length; ++lane)
          pattern[lane] = pattern[lane - length];
        body = hn::Div(hn::LoadU(d, pattern), hn::Set(d, divisor));
        end = hn::Div(hn::LoadU(d, pattern + last_lane), hn::Set(d, divisor));
      }
      for (int64_t done = 0; done < last; done += step) store(body, to_values, to + done, Whole());
      store(end, to_values, to + last, Whole());
    }
  });
}

template <Reducer R, Role>
struct Entry {
  static constexpr AreaFunction function() {
    if constexpr (R == catalogue::sum(R.work, Reading::plain, R.work, R.work))
      return fill<TypeOf<R.work>>;
    else
      return nullptr;
  }
};

}  // namespace

constinit const CompiledPass fill_pass = compile_pass<Entry>();

POOL_END_VECTOR_CODE
