// A root is doubtful if it is so small that its powers may have vanished, or if it is infinite. The
// tile then runs again on scaled elements. Junk in unused lanes can raise the range flags too, so
// they only spare zeros and infinities that second look, which would give them the same bits.
#include "cpu/exec/roots.hpp"

#include <cmath>

#include "common/norm.hpp"
#include "cpu/base/float_environment.hpp"

namespace pool {
namespace {

using namespace dimension;

constexpr Interval infinite = {HUGE_VAL, HUGE_VAL};

double least_above_zero(DataType type) {
  return type == DataType::f64 ? std::numeric_limits<double>::denorm_min()
                               : std::numeric_limits<float>::denorm_min();
}

class Roots {
 public:
  Roots(TileContext& context, const Box& tile, void* sums, Rerun& rerun)
      : context_(context),
        numerics_(context.lowered.numerics),
        kernels_(context.epilogue_kernels),
        tile_(tile),
        rerun_(rerun),
        type_(context.lowered.reducer().work),
        roots_(sums),
        count_(volume_of(sizes_of(tile))) {}

  void take() {
    const Norm& norm = numerics_.norm;
    const bool overflowed = norm.least_sure_root > 0 && may_have_raised(overflow_flag);
    const bool underflowed = norm.least_sure_root > 0 && may_have_raised(underflow_flag);
    const bool has_tiny =
        kernels_.take_root(type_, norm.root, norm.least_sure_root, roots_, count_);
    if (has_tiny || underflowed) mend_tiny(underflowed);
    if (overflowed && holds_any(infinite) && rerun_scaled(1 / norm.scale, infinite, overflow_flag))
      take_from_definition(infinite);
  }

 private:
  bool holds_any(Interval interval) const {
    return kernels_.holds_any(type_, interval, roots_, count_);
  }

  // Squares need one run. High powers span a greater range, and need more.
  void mend_tiny(bool underflowed) {
    constexpr int most_runs = 6;
    const Norm& norm = numerics_.norm;
    const double most_scale = type_ == DataType::f64 ? 0x1p1000 : 0x1p120;
    double scale = 1;
    for (int runs = 0;; ++runs) {
      const Interval tiny = {underflowed ? 0 : least_above_zero(type_),
                             norm.least_sure_root / scale};
      if (!holds_any(tiny)) return;
      if (runs == most_runs || scale == most_scale) return take_from_definition(tiny);
      scale = std::min(scale * norm.scale, most_scale);
      underflowed = rerun_scaled(scale, tiny, underflow_flag);
      if (scale >= norm.safe_scale) return;
    }
  }

  // Replaces the roots in an interval. Returns whether the flag may have been raised again.
  bool rerun_scaled(double scale, Interval doubtful, uint32_t flag) {
    Constants scaled = numerics_.constants;
    scaled.weight = scale;
    context_.constants = &scaled, context_.reducer = numerics_.scaled_reducer;
    take_flags(range_flags);
    void* const others = rerun_.sum_powers();
    const bool is_raised = may_have_raised(flag);
    context_.constants = &numerics_.constants, context_.reducer = numerics_.reducer;
    kernels_.take_root(type_, numerics_.norm.root, 0, others, count_);
    kernels_.replace(type_, doubtful, others, 1 / scale, roots_, count_);
    return is_raised;
  }

  // Slow, and only for the far ends of high powers.
  void take_from_definition(Interval doubtful) const {
    const Geometry& geometry = context_.geometry;
    for (int64_t at = 0; at < count_; ++at) {
      const double root = load_element(type_, roots_, at);
      const bool is_doubtful = root >= doubtful.least && root <= doubtful.most;
      if (!is_doubtful) continue;
      Sizes position;
      for (int64_t number = channel, rest = at; number >= 0; rest /= size_of(tile_[number--]))
        position[number] = tile_[number].begin + rest % size_of(tile_[number]);
      Dims output = {position[batch],
                     position[image] * geometry.pixel_channels() + position[channel]};
      for (const int number : spatial) {
        const int axis = geometry.destination_axes[number - depth];
        if (axis >= 0) output[2 + axis] = position[number];
      }
      if (output[1] >= geometry.channels) continue;
      const double norm = norm_by_definition(context_.problem, context_.buffers.input, output);
      if (!std::isnan(norm)) store_element(type_, roots_, at, norm);
    }
  }

  TileContext& context_;
  const Numerics& numerics_;
  const EpilogueKernels& kernels_;
  const Box& tile_;
  Rerun& rerun_;
  const DataType type_;
  void* const roots_;
  const int64_t count_;
};

}  // namespace

void take_roots(TileContext& context, const Box& tile, void* sums, Rerun& rerun) {
  Roots(context, tile, sums, rerun).take();
}

}  // namespace pool
