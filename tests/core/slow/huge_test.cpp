// Tensors of more than 2^32 elements, run whole. Their pages repeat, but for those that are
// checked.
#include <gtest/gtest.h>

#include <string_view>

#include "core/bounds.hpp"
#include "core/describe.hpp"
#include "core/random_problem.hpp"
#include "core/rounds.hpp"
#include "core/slow/repeating_memory.hpp"
#include "cpu/ops/reorder/reorder.hpp"

namespace pool::test {
namespace {

constexpr int64_t huge = (int64_t{1} << 32) + (1 << 22);

// Holds one period of a tensor.
TensorData pattern_of(DataType type, const Layout& layout,
                      const std::function<double(int64_t)>& value) {
  TensorData data;
  data.type = type;
  data.layout = layout;
  data.bytes.resize(RepeatingMemory::period_bytes());
  for (int64_t index = 0; index < std::ssize(data.bytes) / traits(type).bytes; ++index) {
    store_element(type, data.bytes.data(), index, value(index));
  }
  return data;
}

TensorData random_pattern(DataType type, const Layout& layout, int64_t highest) {
  Random random(first_seed() + highest);
  return pattern_of(type, layout, [&](int64_t) { return random.between(0, highest); });
}

// Short runs of a dense tensor's elements: at its ends, around 2^31 and 2^32, and anywhere.
std::vector<Dims> probes_of(const Layout& layout) {
  constexpr int64_t run = 64;
  const int64_t count = layout.extent();
  std::vector<int64_t> starts = {0, count - run, (int64_t{1} << 31) - run / 2,
                                 (int64_t{1} << 32) - run / 2};
  Random random(first_seed());
  while (starts.size() < 40) starts.push_back(random.between(0, count - run));
  const int64_t lanes = dense_lanes(layout);
  Layout groups = layout;
  groups.padded_sizes[1] /= lanes;
  std::vector<Dims> probes;
  for (const int64_t start : starts) {
    for (int64_t offset = start; offset < std::min(start + run, count); ++offset) {
      Dims position = groups.padded_position(offset / lanes);
      position[1] = position[1] * lanes + offset % lanes;
      if (position[1] < layout.sizes[1]) probes.push_back(position);
    }
  }
  return probes;
}

// Keeps what is written to the probes.
struct Written : RepeatingMemory {
  Written(DataType type, const Layout& layout, const std::vector<Dims>& probes)
      : RepeatingMemory(layout.extent() * traits(type).bytes, Bytes(period_bytes())),
        type(type),
        layout(layout) {
    for (const Dims& probe : probes) set_apart(layout.offset_of(probe) * traits(type).bytes);
  }
  double at(const Dims& position) const {
    return load_element(type, data(), layout.offset_of(position));
  }

  DataType type;
  Layout layout;
};

RepeatingMemory repeated(const TensorData& pattern) {
  return {pattern.layout.extent() * traits(pattern.type).bytes, pattern.bytes};
}

// The reference would take many minutes over the whole, so it does the probes' items alone.
void execute(const Plan& plan, const Buffers& buffers, const std::vector<Dims>& probes) {
  if (&plan.implementation() != &reference_implementation) return plan.execute(buffers);
  const Layout items =
      row_major_layout(std::span(plan.problem().output().layout.padded_sizes).first(5));
  for (const Dims& probe : probes) {
    const int64_t item = items.offset_of(probe);
    plan.schedule().run(plan.problem(), plan.schedule(), buffers, item, item + 1);
  }
}

// Returns the last result.
double check_pooling(const Plan& plan, const TensorData& input) {
  const Problem& problem = plan.problem();
  const CrashNote note(plan.implementation().name + (" " + describe(problem)));
  Trial trial;
  trial.problem = problem;
  trial.input = input;
  const std::vector<Dims> probes = probes_of(problem.output().layout);
  const bool writes_indices = problem.has_indices() && problem.is_forward();
  trial.indices = random_pattern(problem.indices.type,
                                 problem.is_forward() ? Layout{} : problem.indices.layout, 3);
  const RepeatingMemory source = repeated(input);
  const RepeatingMemory indices_read = repeated(trial.indices);
  const Written output(problem.output().type, problem.output().layout, probes);
  const Written indices(problem.indices.type, writes_indices ? problem.indices.layout : Layout{},
                        writes_indices ? probes : std::vector<Dims>{});
  execute(plan,
          {source.data(), output.data(), writes_indices ? indices.data() : indices_read.data()},
          probes);
  const auto wrong = std::ranges::find_if(probes, [&](const Dims& probe) {
    const Expectation expected = expectation_at(trial, probe);
    return !expected.value.contains(output.at(probe)) ||
           (writes_indices && indices.at(probe) != static_cast<double>(expected.index));
  });
  EXPECT_TRUE(wrong == probes.end()) << note.text() << "wrong at " << describe(*wrong, 5);
  return output.at(output.layout.padded_position(output.layout.padded_element_count() - 1));
}

void check_pooling(const Plan& plan) {
  const Tensor& input = plan.problem().input();
  check_pooling(plan, random_pattern(input.type, input.layout, 255));
}

// Batch, channels, height and width, of which one takes what the others leave of `huge`.
using Sizes = std::array<int64_t, 4>;
constexpr int long_axes = 4;

Sizes sizes_with_long(int axis, Format format) {
  const int64_t channels = format == Format::plain ? 1 : 64;
  Sizes sizes = std::array<Sizes, long_axes>{
      {{1, channels, 32, 128}, {1, 1, 16, 64}, {1, channels, 1, 128}, {1, channels, 1, 1}}}[axis];
  sizes[axis] = huge / (sizes[0] * sizes[1] * sizes[2] * sizes[3]);
  return sizes;
}

// The cheapest come first: small types, and outputs smaller than the input.
std::vector<Problem> candidates(int long_axis) {
  constexpr std::array<std::array<int64_t, 3>, 5> windows = {
      {{2, 2, 0}, {3, 2, 1}, {3, 1, 1}, {7, 1, 3}, {0, 1, 0}}};
  constexpr std::array reductions = {Reduction::max, Reduction::mean, Reduction::sum};
  std::vector<Problem> problems;
  enum : int64_t { forward, backward, forward_on_volumes, kinds };
  for_each_position(4, {kinds, reductions.size(), windows.size(), 2}, [&](const Dims& choice) {
    const auto [kernel, stride, padding] = windows[choice[2]];
    if (kernel == 0 && long_axis >= 2) return;
    const auto format = static_cast<Format>(long_axis == 1 ? choice[3] : 1 - choice[3]);
    const int64_t depth = choice[0] == forward_on_volumes ? 4 : 1;
    Sizes sizes = sizes_with_long(long_axis, format);
    sizes[long_axis] /= depth;
    const auto axis = [&, kernel = kernel, stride = stride, padding = padding](int64_t input) {
      return input == 1 ? Axis{} : axis_of(input, kernel == 0 ? input : kernel, stride, padding);
    };
    const bool is_backward = choice[0] == backward;
    Problem problem =
        dense_problem(reductions[choice[1]], is_backward ? DataType::bf16 : DataType::u8, format,
                      sizes[0], sizes[1], {axis(depth), axis(sizes[2]), axis(sizes[3])});
    if (is_backward) problem.direction = Direction::backward;
    if (is_backward && problem.is_extremum()) add_indices(problem, IndexKind::tap);
    problems.push_back(problem);
  });
  return problems;
}

// Each kernel gets the first problem that it takes. For each other long axis it gets the first
// that a plan would give it, unless that goes backward, which is slower.
TEST(HugeTensors, PoolOnEveryKernel) {
  for (const Implementation& kernel : vector_implementations(effective_isa())) {
    if (!is_selected(kernel.name)) continue;
    int runs = 0;
    for (const int long_axis : {3, 0, 2, 1}) {
      for (const Problem& problem : candidates(long_axis)) {
        const Plan chosen(problem);
        const std::optional<Plan> plan = chosen.with_implementation(kernel);
        if (!plan || (runs > 0 && (&chosen.implementation() != &kernel || !problem.is_forward())))
          continue;
        std::cout << kernel.name << ", long axis " << long_axis << '\n' << std::flush;
        check_pooling(*plan);
        ++runs;
        break;
      }
    }
    // These do not prefetch, so they refuse an input that outgrows the caches.
    const std::string_view name = kernel.name;
    EXPECT_EQ(runs == 0, name.ends_with(":walk") || name.ends_with(":separable_walk")) << name;
  }
}

TEST(HugeTensors, PoolOnTheReference) {
  check_pooling(reference_plan(candidates(0).front()));
  check_pooling(reference_plan(candidates(3).back()));
}

TEST(HugeTensors, GiveAKnownMaximumAndItsIndex) {
  for (const IndexKind kind : {IndexKind::tap, IndexKind::plane}) {
    Problem problem = dense_problem(Reduction::max, DataType::u8, Format::plain, 1, 1,
                                    {Axis{}, Axis{}, axis_of(4294967311, 7, 5)});
    add_indices(problem, kind);
    const TensorData input =
        pattern_of(DataType::u8, problem.source.layout, [](int64_t index) { return index % 251; });
    EXPECT_EQ(check_pooling(Plan(problem), input), 133);
  }
}

void check_reorder(const Layout& from, const Layout& to, const std::vector<Dims>& probes) {
  const TensorData input = random_pattern(DataType::u8, from, 255);
  const RepeatingMemory source = repeated(input);
  const Written output(DataType::u8, to, probes);
  ReorderPlan({DataType::u8, DataType::u8, from, to}).execute({source.data(), output.data()});
  for (const Dims& probe : probes) {
    ASSERT_EQ(output.at(probe), input.at(probe))
        << describe(probe, 5) << " of " << describe(DataType::u8, to);
  }
}

TEST(HugeTensors, AreReordered) {
  using enum Format;
  const std::array<int64_t, 5> sizes = {1, 32, 1, 1, huge / 32};
  for (const auto& [from, to] :
       {std::pair{plain, plain}, {plain, channels_last}, {channels_last, blocked_16}}) {
    check_reorder(layout_of(from, sizes), layout_of(to, sizes), probes_of(layout_of(to, sizes)));
  }
  // The scalar code, on a few elements that lie far apart.
  const Layout sparse = strided_layout(std::array<int64_t, 1>{3}, std::array{huge / 2});
  check_reorder(sparse, sparse, {{0}, {1}, {2}});
}

}  // namespace
}  // namespace pool::test
