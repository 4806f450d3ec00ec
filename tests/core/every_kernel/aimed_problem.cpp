#include "core/every_kernel/aimed_problem.hpp"

#include <stdexcept>
#include <string_view>
#include <utility>

#include "core/random_problem.hpp"
#include "cpu/plan/select.hpp"
#include "cpu/exec/tiles.hpp"

namespace pool::test {
namespace {

// Of a channels-last problem, and the loop that is to take it.
struct Aim {
  const char* loop = "direct";
  int64_t batch = 1;
  int64_t channels = 1;
  Axis height;
  Axis width;
  bool has_gaps = false;  // between pixels
  Divisor divisor = Divisor::whole_kernel;
};

Problem shaped(Problem problem, const Aim& aim) {
  const auto layout = [&](int64_t height, int64_t width) {
    const int64_t room = aim.channels + (aim.has_gaps ? 1 : 0);
    Layout pixels =
        layout_of(Format::channels_last, std::array<int64_t, 5>{aim.batch, room, 1, height, width});
    pixels.sizes[1] = pixels.padded_sizes[1] = aim.channels;
    return pixels;
  };
  problem.axes = {Axis{}, aim.height, aim.width};
  problem.source.layout = layout(aim.height.input, aim.width.input);
  problem.destination.layout = layout(aim.height.output, aim.width.output);
  if (problem.has_indices()) problem.indices.layout = problem.destination.layout;
  problem.divisor = aim.divisor;
  return problem;
}

// All of a problem but its shape. Every reducer must be the recipe for some of these. No result
// saturates, which would hide a wrong one.
Problem random_arithmetic(Random& random) {
  using enum DataType;
  Problem problem;
  const DataType type = random.pick({f64, f32, f32, bf16, f16, s64, u32, s32, s16, u16, s8, u8});
  problem.source.type = problem.destination.type = type;
  problem.reduction = random.pick(
      {Reduction::max, Reduction::min, Reduction::mean, Reduction::mean, Reduction::lp});
  if (traits(type).is_float && !problem.is_norm() && random.one_in(3))
    problem.direction = Direction::backward;
  if (problem.is_extremum()) {
    problem.extremum_start = problem.reduction == Reduction::max ? -HUGE_VAL : HUGE_VAL;
    problem.empty_value = problem.extremum_start;
    problem.nan_rule = random.up_to(NanRule::propagate);
    if (!problem.is_forward() || random.one_in(2)) {
      problem.indices.type = random.pick({u8, u8, s32, s64});
      problem.index_kind = problem.indices.type == s64 ? IndexKind::plane : IndexKind::tap;
    }
  } else if (problem.is_norm()) {
    problem.power = random.pick({2.0, 2.0, 3.0, HUGE_VAL, -HUGE_VAL});
    problem.destination.type = random.pick({f32, f64});
  } else if (problem.is_forward() && random.one_in(2)) {
    problem.destination.type = random.pick({f32, f64});
  } else if (!traits(type).is_float && traits(type).bytes <= 2) {
    // With a distant zero point, even short sums need 32 bits.
    problem.source.zero_point = problem.destination.zero_point =
        random.pick({0, 0, 3, 128, 33'000});
  }
  problem.source.is_boolean = type == u8 && !problem.is_quantized() && random.one_in(2);
  return problem;
}

// Of that many positions in the tensor that is written. Either end may have up to `most_padding`.
Axis axis_writing(Random& random, bool is_forward, int64_t written, int64_t kernel, int64_t stride,
                  int64_t most_padding) {
  Axis axis{.input = written, .output = written, .kernel = kernel, .stride = stride};
  axis.pad_before = random.pick<int64_t>({0, most_padding, random.between(0, most_padding)});
  axis.pad_after = random.pick<int64_t>({0, most_padding, random.between(0, most_padding)});
  const int64_t padding = axis.pad_before + axis.pad_after;
  if (is_forward) {
    axis.input = std::max<int64_t>((written - 1) * stride + kernel - padding, 1);
  } else {
    axis.output = (std::max<int64_t>(written + padding - kernel, 0) + stride - 1) / stride + 1;
  }
  axis.pad_after = (axis.output - 1) * stride + kernel - axis.input - axis.pad_before;
  return axis;
}

int64_t random_length_in(Length length, int64_t lanes, Random& random) {
  switch (length) {
    case Length::part: return random.pick<int64_t>({lanes - 1, random.between(1, lanes - 1)});
    case Length::half: return lanes / 2;
    case Length::one: return lanes;
    case Length::two: return random.pick({lanes + 1, 2 * lanes, random.between(lanes, 2 * lanes)});
    case Length::several: break;
  }
  return random.pick({4 * lanes, 5 * lanes, random.between(4 * lanes, 7 * lanes)});
}

Aim random_aim(Pass pass, bool is_forward, int64_t length, int64_t lanes, Random& random) {
  const auto axis = [&](int64_t written, int64_t kernel, int64_t stride) {
    return axis_writing(random, is_forward, written, kernel, stride, kernel - 1);
  };
  const auto some = [&](int64_t least, int64_t most) { return random.between(least, most); };
  // Each draw is a statement of its own, since compilers evaluate arguments in different orders.
  const int64_t rows = some(1, 2);
  const int64_t columns = some(1, 6);
  const int64_t stride = some(1, 3);
  const int64_t extra = some(0, 7);
  // For passes whose lanes may lie along a row.
  int64_t pixel = random.pick({1, 1, 2, 3, 4});
  if (length % pixel != 0) pixel = 1;
  Aim aim{.channels = length, .height = axis(rows, 1, 1), .width = {}};
  switch (pass) {
    case Pass::windows:
      aim.width = axis(columns, random.pick({1, 2, 3, 4, 5, 7, 8, 9, 11}), stride);
      break;
    case Pass::stream:
      if (is_forward && random.one_in(2)) {
        if (length > lanes) aim.channels += 1024;
        aim.height = {};
        aim.width = axis_writing(random, true, 1, 17 + extra, 17 + extra, 0);
      } else {
        // Going backward, a position lies in all the windows only if they are mostly padding.
        aim.height = is_forward ? axis_of(4, 4, 1) : axis_of(1, 4, 1, 3);
        aim.width = is_forward ? axis_of(34 + extra, 33 + extra, 1)
                               : axis_of(rows, 33 + extra, 1, 32 + extra);
      }
      break;
    case Pass::spans:
      aim.loop = "spans", aim.channels = 1;
      aim.height = axis(columns, rows, 1);
      aim.width = axis(extra + 1, std::max<int64_t>(length, 4), is_forward ? stride : 1);
      // Shorter spans are only what padding leaves of longer ones.
      if (length < 4 && random.one_in(2)) {
        aim.width = is_forward ? Axis{4, 1, 4, 4, 1, 4 - length, 0}
                               : Axis{1, 4, 4, 1, 1, length - 1, 7 - length};
      }
      break;
    case Pass::roll:
      aim.loop = "separable";
      aim.width = axis(3 + columns, 4 + extra, 1);
      break;
    case Pass::slide:
      aim.loop = "separable";
      aim.width = axis(4 * columns, 14 * std::max<int64_t>(lanes / length, 1) + extra, 1);
      break;
    case Pass::scan:
      aim.loop = "separable", aim.channels = 1;
      aim.width = axis(length, 2 * lanes + 1 + extra, 1);
      break;
    case Pass::pick:
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.height = axis(rows + 1, 2, 1);
      if (length >= 4 * lanes && random.one_in(3)) {
        aim.loop = "separable", aim.channels += most_packed_lanes;
        aim.width = axis(columns, 3, stride);
      } else {
        aim.loop = "lines", aim.channels = pixel, aim.has_gaps = random.one_in(3);
        aim.width = axis(length / pixel, 3, stride);
      }
      break;
    case Pass::halving: {
      const auto [kernel, step] =
          random.pick<std::pair<int, int>>({{2, 2}, {3, 2}, {3, 3}, {4, 4}});
      aim.loop = "halving", aim.channels = 1;
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.height = axis(rows + 1, some(1, 3), 2);
      aim.width = axis_writing(random, is_forward, length, kernel, step, 1);
      break;
    }
    case Pass::stencil: {
      const int64_t side = random.pick({3, 5});
      const bool is_wide = length > lanes && random.one_in(3);
      aim.loop = "stencil", aim.channels = is_wide ? length : pixel;
      aim.divisor = random.pick({Divisor::whole_kernel, Divisor::real_elements});
      // Fewer rows would leave the middle of a long row to the code for its ends.
      aim.height = axis_writing(random, is_forward, 3 + rows, side, 1, side / 2);
      aim.width =
          axis_writing(random, is_forward, is_wide ? columns : length / pixel, side, 1, side / 2);
      break;
    }
    case Pass::fill: {
      const int64_t repeats = random.pick<int64_t>({2, 3, 4, 5 + extra, lanes});
      aim.height = axis_of(2 * rows, rows, rows);
      aim.width = axis_of(columns * repeats, repeats, repeats);
      break;
    }
    case Pass::spread:
    case Pass::spread_short: {
      const bool is_short = pass == Pass::spread_short;
      const int64_t step = is_short ? some(1, 2) : stride;
      const int64_t kernel = is_short ? some(2, 3) : some(1, random.pick({step, 5 * step}));
      const bool is_packed = random.one_in(2);
      aim.loop = "spread", aim.channels = is_packed ? pixel : length;
      aim.has_gaps = !is_packed && random.one_in(3);
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.height = axis(columns, some(1, 3), rows);
      aim.width = axis(is_packed ? length / pixel : 4 + 2 * extra, kernel, step);
      break;
    }
  }
  aim.batch = aim.channels * aim.width.kernel < 64 ? some(1, 2) : 1;
  return aim;
}

bool can_number_taps(const Problem& problem) {
  if (problem.index_kind != IndexKind::tap) return true;
  const auto& [depth, height, width] = problem.axes;

  return problem.indices.type != DataType::u8 || height.kernel * width.kernel <= 256;
}

const Loop& loop_named(std::string_view name) {
  for (const Loop& loop : loops) {
    if (name == loop.name) return loop;
  }
  throw std::invalid_argument("no loop has that name");
}

bool is_copy(const Step& step) {
  return step.method == Method::windows && step.axes == 0 && !step.pads;
}

// Loops give a pass some of its roles only in large problems. Copies before and after it give it
// any of them in a small one.
Route route_in_role(const Route& usual, const Slot& slot) {
  Route route;
  if (slot.role == Role::middle || slot.role == Role::last) route.add({Method::windows});
  for (Step step : usual.steps()) {
    // Sliding can stand in for scanning, which a loop prefers for pixels of one lane.
    if (slot.pass == Pass::slide && step.method == Method::scan) step.method = Method::slide;
    if (!is_copy(step) || usual.count == 1) route.add(step);
  }
  if (slot.role == Role::first || slot.role == Role::middle || route.back().method == Method::spans)
    route.add({Method::windows});
  return route;
}

// Returns false if the schedule is then of no use.
bool put_in_role(const Slot& slot, Schedule& schedule) {
  const Task& task = schedule.task;
  // A copy cannot divide unevenly, nor find the codes of a gradient.
  const bool is_uneven = std::ranges::any_of(
      dimension::spatial, [&](int number) { return task.geometry.divisor_varies(number); });
  if (slot.pass == Pass::pick || !task.geometry.is_forward || is_uneven)
    return schedule.tiling.scratch.bytes <= scratch_bytes;
  schedule.route = route_in_role(schedule.route, slot);
  const bool lacks_first_attempt =
      task.routines->find(slot.pass, task.recipe.reducer, slot.role) == nullptr;
  if (lacks_first_attempt ||
      !cut_into_tiles(task, schedule.route, 0, scratch_bytes, schedule.tiling))
    return false;
  schedule.items = volume_of(schedule.tiling.counts);
  return true;
}

// What the problem would take if its input were not staged.
int unstaged_reducer(const Problem& problem, Isa isa) {
  Geometry geometry = geometry_of(problem, 1);
  Recipe recipe;
  return make_recipe(problem, isa, geometry, recipe) == nullptr ? final_reducer(recipe) : -1;
}

}  // namespace

int final_reducer(const Recipe& recipe) {
  return recipe.nan_reducer >= 0 ? recipe.nan_reducer : recipe.reducer;
}

Aimer::Aimer(const Routines& routines, Random& random) : routines_(routines) {
  constexpr int draws = 6000;

  for (int draw = 0; draw < draws; ++draw) {
    // The stride decides whether a gradient is a forward sum.
    const Axis width = axis_of(4, 2, random.between(1, 2));
    const Problem problem = shaped(random_arithmetic(random), {.height = {}, .width = width});
    const int reducer = unstaged_reducer(problem, routines.isa);
    if (reducer >= 0) examples_[reducer].push_back(problem);
  }
}

std::optional<AimedProblem> Aimer::draw(const Slot& slot, Length length, Random& random) const {
  const std::vector<Problem>& examples = examples_[slot.reducer];
  if (examples.empty()) return std::nullopt;
  const Problem& example = examples[random.between(0, std::ssize(examples) - 1)];
  const int64_t lanes = routines_.vector_bytes / traits(reducers[slot.reducer].work).bytes;
  const int64_t elements = random_length_in(length, lanes, random);
  const Aim aim = random_aim(slot.pass, example.is_forward(), elements, lanes, random);
  AimedProblem aimed = {shaped(example, aim), {}};
  if (!can_number_taps(aimed.problem)) return std::nullopt;
  validate(aimed.problem);
  const Kernel kernel = {"", routines_.isa, &loop_named(aim.loop)};
  Schedule& schedule = aimed.schedule;
  schedule.run = run_tiles;
  if (select_implementation(aimed.problem, routines_, {&kernel, 1}, false, schedule) == nullptr)
    return std::nullopt;
  // Only huge windows keep short winners from being staged as floats. Their own reducer reads any
  // type, and so those too.
  Recipe& recipe = schedule.task.recipe;
  const bool is_staged = schedule.task.input_type != example.input().type;
  if (is_staged && reducers[slot.reducer].reading == Reading::any) recipe.reducer = slot.reducer;
  if (final_reducer(recipe) != slot.reducer || !put_in_role(slot, schedule)) return std::nullopt;
  return aimed;
}

}  // namespace pool::test
