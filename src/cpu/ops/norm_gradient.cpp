// An element's share of a window's gradient is sign(x) (|x| / norm)^(p - 1) / divisor. That ratio
// is taken within each window, so that no power overflows, and so the axes cannot be separated.
// An item is a box of a few channels, whose shares are added up in f64 and rounded once.
#include "cpu/ops/norm_gradient.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "common/arithmetic.hpp"
#include "common/error.hpp"
#include "cpu/base/large_scratch.hpp"
#include "cpu/base/tensor_view.hpp"

namespace pool {
namespace {

constexpr int64_t most_lanes = 16;
// The sums, then the values.
constexpr int64_t most_elements = large_scratch_bytes / (2 * sizeof(double));

using Position = std::array<int64_t, 3>;
using Region = std::array<Range, 3>;

// A tensor with a view, from some channel of some entry of the batch.
class Channels {
 public:
  Channels(const Tensor& tensor, const void* data, int64_t entry, Range channels)
      : view_(view_of(tensor.layout, tensor.type)), data_(const_cast<void*>(data)) {
    for (int64_t channel = channels.begin; channel < channels.end; ++channel)
      starts_[channel - channels.begin] = view_.offset_of(entry, channel);
  }

  double load(const Position& at, int64_t lane) const {
    if (view_.type != DataType::f32) return load_element(view_.type, data_, offset(at, lane));
    float value = 0;
    std::memcpy(&value, static_cast<const char*>(data_) + offset(at, lane) * 4, sizeof value);
    return value;
  }

  void store(const Position& at, int64_t lane, double value) const {
    if (view_.type != DataType::f32)
      return store_element(view_.type, data_, offset(at, lane), value);
    const auto narrow = static_cast<float>(value);
    std::memcpy(static_cast<char*>(data_) + offset(at, lane) * 4, &narrow, sizeof narrow);
  }

 private:
  int64_t offset(const Position& at, int64_t lane) const {
    const auto& strides = view_.axis_strides;
    return starts_[lane] + at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2];
  }

  TensorView view_;
  void* data_;
  int64_t starts_[most_lanes] = {};
};

template <class Visit>
void for_each_position(const Region& region, const Position& steps, const Visit& visit) {
  for (int64_t z = region[0].begin; z < region[0].end; z += steps[0]) {
    for (int64_t y = region[1].begin; y < region[1].end; y += steps[1]) {
      for (int64_t x = region[2].begin; x < region[2].end; x += steps[2]) visit(Position{z, y, x});
    }
  }
}
constexpr Position dense = {1, 1, 1};

// What one window's elements have in common.
struct Norm {
  double extreme = 0;  // of the magnitudes
  double factor = 0;   // of sign(x) (|x| / extreme)^(p - 1)
  Position argmax = {};
};

class Tile {
 public:
  Tile(const Problem& problem, const Buffers& buffers, int64_t entry, Range channels,
       double* scratch)
      : problem_(problem),
        power_(problem.reduction == Reduction::lp ? problem.power : 2),
        lanes_(size_of(channels)),
        steps_{problem.axes[0].dilation, problem.axes[1].dilation, problem.axes[2].dilation},
        inputs_(problem.source, buffers.forward_input, entry, channels),
        gradients_(problem.destination, buffers.input, entry, channels),
        results_(problem.source, buffers.output, entry, channels),
        sums_(scratch),
        values_(scratch + most_elements) {}

  void run(const Region& region) {
    region_ = region;
    for_each_element([&](const Position& at, int64_t lane, int64_t number) {
      sums_[number] = 0, values_[number] = inputs_.load(at, lane);
    });
    Region outputs;
    for (int axis = 0; axis < 3; ++axis) {
      const Axis& along = problem_.axes[axis];
      outputs[axis] = {along.outputs_covering(region[axis].begin).begin,
                       along.outputs_covering(region[axis].end - 1).end};
    }
    for_each_position(outputs, dense, [&](const Position& output) { add_shares(output); });
    for_each_element([&](const Position& at, int64_t lane, int64_t number) {
      results_.store(at, lane, sums_[number]);
    });
  }

 private:
  template <class Visit>
  void for_each_element(const Visit& visit) const {
    int64_t number = 0;
    for_each_position(region_, dense, [&](const Position& at) {
      for (int64_t lane = 0; lane < lanes_; ++lane) visit(at, lane, number++);
    });
  }

  int64_t number_of(const Position& at) const {
    int64_t number = 0;
    for (int axis = 0; axis < 3; ++axis)
      number = number * size_of(region_[axis]) + at[axis] - region_[axis].begin;
    return number * lanes_;
  }

  template <class Load>
  Norm find_norm(const Region& window, double divisor, const Load& load) const {
    Norm norm = {.extreme = NAN, .argmax = {-1, -1, -1}};
    for_each_position(window, steps_, [&](const Position& at) {
      const double size = std::abs(load(at));
      if (norm.argmax[0] < 0 || std::isnan(size) ||
          (power_ > 0 ? size > norm.extreme : size < norm.extreme))
        norm.extreme = size, norm.argmax = at;
    });
    if (std::isinf(power_) || norm.extreme == 0) return norm;
    double sum = 0;
    for_each_position(window, steps_, [&](const Position& at) {
      const double ratio = std::abs(load(at)) / norm.extreme;
      sum += power_ == 2 ? ratio * ratio : std::pow(ratio, power_);
    });
    sum /= divisor;
    norm.factor = (power_ == 2 ? 1 / std::sqrt(sum) : std::pow(sum, 1 / power_ - 1)) / divisor;
    return norm;
  }

  double share_of(const Norm& norm, const Position& at, double value) const {
    if (value == 0 || (std::isinf(power_) && at != norm.argmax)) return 0;
    if (std::isnan(value)) return value;
    if (std::isinf(power_)) return std::copysign(1.0, value);
    const double ratio = value / norm.extreme;
    return norm.factor *
           (power_ == 2 ? ratio : std::copysign(std::pow(std::abs(ratio), power_ - 1), value));
  }

  void add_shares(const Position& output) {
    Region window;
    Region inside;
    double divisor = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const Window taps = problem_.axes[axis].window(output[axis]);
      if (taps.count == 0) return;
      const int64_t step = steps_[axis];
      window[axis] = {taps.first, taps.first + (taps.count - 1) * step + 1};
      inside[axis] = {
          taps.first + round_up(std::max<int64_t>(region_[axis].begin - taps.first, 0), step),
          std::min(window[axis].end, region_[axis].end)};
      divisor *= static_cast<double>(problem_.divisor_factor(axis, taps)) /
                 problem_.shortfall_factor(axis, taps);
    }
    const bool is_packed = std::ranges::equal(
        window, inside, [](Range all, Range part) { return size_of(all) == size_of(part); });
    // A window that spans many tiles is read once.
    const bool is_known = std::exchange(latest_, output) == output;
    for (int64_t lane = 0; lane < lanes_; ++lane) {
      const auto packed = [&](const Position& at) { return values_[number_of(at) + lane]; };
      const auto stored = [&](const Position& at) { return inputs_.load(at, lane); };
      Norm& norm = norms_[lane];
      if (!is_known)
        norm = is_packed ? find_norm(window, divisor, packed) : find_norm(window, divisor, stored);
      const double gradient = gradients_.load(output, lane);
      for_each_position(inside, steps_, [&](const Position& at) {
        const double share = share_of(norm, at, packed(at));
        if (share != 0) sums_[number_of(at) + lane] += gradient * share;
      });
    }
  }

  const Problem& problem_;
  const double power_;
  const int64_t lanes_;
  const Position steps_;
  const Channels inputs_, gradients_, results_;
  double* const sums_;
  double* const values_;
  Region region_;
  Position latest_ = {-1, -1, -1};
  Norm norms_[most_lanes];
};

int64_t lanes_of(const Problem& problem) {
  return std::min(natural_channels(problem.source.layout), most_lanes);
}

// The longest side is halved until a tile fits.
Position tile_of(const Problem& problem) {
  Position tile = {problem.axes[0].input, problem.axes[1].input, problem.axes[2].input};
  while (tile[0] * tile[1] * tile[2] * lanes_of(problem) > most_elements) {
    int64_t& longest = *std::ranges::max_element(tile);
    longest = divide_up(longest, 2);
  }
  return tile;
}

void run(const Problem& problem, const Schedule& /*schedule*/, const Buffers& buffers,
         int64_t begin, int64_t end) {
  const Layout& layout = problem.source.layout;
  const int64_t lanes = lanes_of(problem);
  const int64_t groups = divide_up(layout.padded_sizes[1], lanes);
  const Region whole = {Range{0, layout.sizes[2]}, {0, layout.sizes[3]}, {0, layout.sizes[4]}};
  const Position sides = tile_of(problem);
  const LargeScratch scratch;
  for (int64_t item = begin; item < end; ++item) {
    const Range group = {item % groups * lanes, (item % groups + 1) * lanes};
    Tile tile(problem, buffers, item / groups, intersection(group, {0, layout.sizes[1]}),
              reinterpret_cast<double*>(scratch.data()));
    for_each_position(whole, sides, [&](const Position& corner) {
      Region region;
      for (int axis = 0; axis < 3; ++axis)
        region[axis] = intersection({corner[axis], corner[axis] + sides[axis]}, whole[axis]);
      tile.run(region);
    });
    const Range padding = intersection(group, {layout.sizes[1], layout.padded_sizes[1]});
    for (int64_t channel = padding.begin; channel < padding.end; ++channel) {
      for_each_position(whole, dense, [&](const Position& at) {
        store_element(problem.source.type, buffers.output,
                      layout.offset_of_padded({item / groups, channel, at[0], at[1], at[2]}), 0);
      });
    }
  }
}

}  // namespace

void schedule_norm_gradient(const Problem& problem, Schedule& schedule) {
  constexpr int64_t cost_per_element = 256;
  POOL_SUPPORT(has_view(problem.source.layout) && has_view(problem.destination.layout),
               "the gradient of a norm takes no blocks but one on the channels");
  const Layout& layout = problem.source.layout;
  LargeScratch::reserve();
  schedule.run = run;
  schedule.items = layout.sizes[0] * divide_up(layout.padded_sizes[1], lanes_of(problem));
  schedule.cost = saturating_multiply(layout.element_count(), cost_per_element);
}

constinit const Implementation norm_gradient_implementation = {"libpool:scalar:norm_gradient",
                                                               Isa::scalar, nullptr};

}  // namespace pool
