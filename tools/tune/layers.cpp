#include "layers.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <memory>

#include "../arm/marks.hpp"
#include "core/random_problem.hpp"
#include "cpu/base/tensor_view.hpp"

namespace pool::tuning {
namespace {

using test::Random;

Problem random_layer(Random& random) {
  const int rank = random.pick({1, 2, 2, 2, 3});
  const int64_t side = random_size(random, 6, rank == 1 ? 4000 : rank == 2 ? 128 : 32);
  const bool is_global = random.one_in(8);
  const int64_t longest = random.one_in(10) ? 200 : 13;
  int64_t kernel = is_global ? side : std::min(side, random_size(random, 2, longest));
  int64_t stride = random_size(random, 1, std::min<int64_t>(kernel, 13));
  // Most of networks' layers are these.
  if (!is_global && random.one_in(3))
    std::tie(kernel, stride) = random.pick<std::pair<int, int>>({{2, 2}, {3, 2}, {3, 1}});
  const bool is_padded = !is_global && stride < kernel && !random.one_in(3);
  std::array<Axis, 3> axes;
  std::fill(axes.end() - rank, axes.end(),
            test::axis_of(side, kernel, stride, is_padded ? kernel / 2 : 0));
  const int64_t channels = random_size(random, 1, 100) * random.pick({1, 8});

  using enum DataType;
  using enum test::Format;
  const DataType type = random.pick({f32, f32, f32, f32, bf16, u8});
  const Reduction reduction = random.pick({Reduction::max, Reduction::mean});
  const test::Format format = random.pick({plain, plain, channels_last, blocked_8, blocked_16});
  Problem problem =
      test::dense_problem(reduction, type, format, random.one_in(5) ? 8 : 1, channels, axes);
  problem.divisor = random.pick({Divisor::whole_kernel, Divisor::real_elements});
  if (type != u8 && random.one_in(3)) problem.direction = Direction::backward;
  if (problem.is_extremum() && type != u8 && (!problem.is_forward() || random.one_in(2)))
    test::add_indices(problem, random.pick({IndexKind::tap, IndexKind::tap, IndexKind::plane}));
  return problem;
}

Problem small_layer(Random& random, int64_t most_elements) {
  Problem problem = random_layer(random);
  while (problem.source.layout.extent() > most_elements) problem = random_layer(random);
  return problem;
}

std::vector<std::byte> zeros_for(const Tensor& tensor) {
  return std::vector<std::byte>(tensor.layout.extent() * traits(tensor.type).bytes);
}

}  // namespace

int64_t random_size(Random& random, int64_t least, int64_t most) {
  const double share = static_cast<double>(random.between(0, 1000)) / 1000;
  return std::llround(static_cast<double>(least) *
                      std::pow(static_cast<double>(most) / static_cast<double>(least), share));
}

Layer::Layer(Random& random, int64_t most_elements)
    : Layer(small_layer(random, most_elements), nullptr) {}

Layer::Layer(const Problem& problem, const std::function<double(int64_t)>& value)
    : problem_(problem),
      source_(zeros_for(problem.source)),
      destination_(zeros_for(problem.destination)) {
  for (int64_t at = 0; value && at < problem.source.layout.extent(); ++at)
    store_element(problem.source.type, source_.data(), at, value(at));
  if (problem_.is_forward() && !problem_.has_indices()) return;
  // The results stand in for gradients, which need real indices.
  if (problem_.is_norm()) forward_input_ = source_;
  if (problem_.has_indices()) indices_ = zeros_for(problem_.indices);
  Problem forward = problem_;
  forward.direction = Direction::forward;
  Plan(forward).execute({source_.data(), destination_.data(), indices_.data()}, {1, nullptr});
}

Buffers Layer::buffers() {
  if (problem_.is_forward()) return {source_.data(), destination_.data(), indices_.data()};
  Buffers buffers = {destination_.data(), source_.data(), indices_.data()};
  buffers.forward_input = forward_input_.data();
  return buffers;
}

std::string Layer::describe() const {
  const Layout& layout = problem_.source.layout;
  const Axis& axis = problem_.axes[2];
  const auto is_pooled = [](const Axis& each) { return each.input > 1; };
  return fmt::format("{} {}{}{}, {} channels, {} to a pixel, {}D of {}, window {} stride {} pad {}",
                     traits(problem_.source.type).name, problem_.is_extremum() ? "max" : "mean",
                     problem_.is_forward() ? "" : " gradient",
                     problem_.has_indices() ? " with indices" : "", layout.sizes[1],
                     natural_channels(layout), std::ranges::count_if(problem_.axes, is_pooled),
                     axis.input, axis.kernel, axis.stride, axis.pad_before);
}

double Layer::seconds(Plan plan, int milliseconds) {
  using Clock = std::chrono::steady_clock;
  const auto replay = std::make_unique<Replay>();
  plan.record(*replay);
  std::chrono::duration<double> best = std::chrono::hours(1);
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(milliseconds);
  for (int round = 0; round < 2 || Clock::now() < end; ++round) {
    const Clock::time_point start = Clock::now();
    plan.execute(buffers(), {1, nullptr});
    best = std::min<std::chrono::duration<double>>(best, Clock::now() - start);
  }
  return best.count();
}

void Layer::trace(Plan plan) {
  const auto replay = std::make_unique<Replay>();
  plan.record(*replay);
  run_traced([&] { plan.execute(buffers(), {1, nullptr}); });
}

}  // namespace pool::tuning
