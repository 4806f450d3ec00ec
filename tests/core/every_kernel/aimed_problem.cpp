#include "core/every_kernel/aimed_problem.hpp"

#include <stdexcept>
#include <string_view>
#include <utility>

#include "core/random_problem.hpp"
#include "cpu/exec/tiles.hpp"
#include "cpu/plan/select.hpp"
#include "cpu/stages/direct.hpp"
#include "cpu/stages/subsample.hpp"

namespace pool::test {
namespace {

// Of a channels-last problem, and the strategy that is to take it.
struct Aim {
  const char* strategy = "direct";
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

// All of a problem but its shape. Every reducer must be chosen for some of these. No result
// saturates, which would hide a wrong one.
Problem random_arithmetic(Random& random) {
  using enum DataType;
  Problem problem;
  const DataType type = random.pick({f64, f32, f32, bf16, f16, s64, u32, s32, s16, u16, s8, u8});
  problem.source.type = problem.destination.type = type;
  problem.reduction = random.pick({Reduction::max, Reduction::min, Reduction::mean, Reduction::mean,
                                   Reduction::sum, Reduction::lp});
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
  } else if (problem.reduction == Reduction::sum && !traits(type).is_float) {
    problem.destination.type = random.pick({s32, s64});
  } else if (problem.is_forward() && random.one_in(2)) {
    problem.destination.type = random.pick({f32, f64});
  } else if (!traits(type).is_float && traits(type).bytes <= 2) {
    // With a distant zero point, even short sums need 32 bits.
    problem.source.zero_point = problem.destination.zero_point =
        random.pick({0, 0, 3, 128, 33'000});
  }
  problem.sum_skips_nan = traits(type).is_float && problem.is_forward() &&
                          problem.reduction == Reduction::mean && random.one_in(3);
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

Aim random_aim(Family family, bool is_forward, int64_t length, int64_t lanes, Random& random) {
  const auto axis = [&](int64_t written, int64_t kernel, int64_t stride) {
    return axis_writing(random, is_forward, written, kernel, stride, kernel - 1);
  };
  const auto some = [&](int64_t least, int64_t most) { return random.between(least, most); };
  // Each draw is a statement of its own, since compilers evaluate arguments in different orders.
  const int64_t rows = some(1, 2);
  const int64_t columns = some(1, 6);
  const int64_t stride = some(1, 3);
  const int64_t extra = some(0, 7);
  // For kernels whose lanes may lie along a row.
  int64_t pixel = random.pick({1, 1, 2, 3, 4});
  if (length % pixel != 0) pixel = 1;
  Aim aim{.channels = length, .height = axis(rows, 1, 1), .width = {}};
  switch (family) {
    case Family::dear_elements:
      aim.strategy = "separable", aim.channels = 1, aim.height = {};
      aim.width = axis_of(length, 2, 1, 1);
      break;
    case Family::small_windows:
      aim.width = axis(columns, random.pick({1, 2, 3, 4, 5, 7, 8, 9, 11}), stride);
      break;
    case Family::large_windows:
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
    case Family::long_rows:
      aim.strategy = "separable", aim.channels = 1;
      aim.height = axis(columns, rows, 1);
      aim.width =
          axis(extra + 1, std::max<int64_t>(length, 4), std::max<int64_t>(length / stride, 2));
      // Shorter rows are only what padding leaves of longer ones.
      if (length < 4 && random.one_in(2)) aim.width = {4, 1, 4, 4, 1, 4 - length, 0};
      break;
    case Family::short_sliding:
      aim.strategy = "separable";
      aim.width = axis(3 + columns, 4 + extra, 1);
      break;
    case Family::long_sliding:
      aim.strategy = "separable";
      aim.width = axis(4 * columns, 14 * std::max<int64_t>(lanes / length, 1) + extra, 1);
      break;
    case Family::sliding_along_row:
      aim.strategy = "separable", aim.channels = 1;
      aim.width = axis(length, random.pick({2, 5, 5}) * lanes + 1 + extra, 1);  // f64 needs 5
      break;
    case Family::uneven_divisors:
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.height = axis(rows + 1, 2, 1);
      if (length >= 4 * lanes && random.one_in(3)) {
        aim.strategy = "separable", aim.channels += 32;
        aim.width = axis(columns, 3, stride);
      } else {
        aim.strategy = "doubling", aim.channels = pixel, aim.has_gaps = random.one_in(3);
        aim.width = axis(length / pixel, 3, stride);
      }
      break;
    case Family::strided_planes:
    case Family::phased_planes:
      aim.strategy = "polyphase", aim.channels = 1;
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.height = axis(rows + 1, some(1, 3), rows);
      if (family == Family::strided_planes) {
        aim.width = axis_writing(random, is_forward, length, some(2, 3), 2, 1);
      } else {
        const int64_t step = some(1, 4);
        aim.width = axis(length, step + some(0, 4), step);
      }
      break;
    case Family::squares: {
      const int64_t side = random.pick({3, 5});
      const bool is_wide = length > lanes && random.one_in(3);
      aim.strategy = "stencil", aim.channels = is_wide ? length : pixel;
      aim.divisor = random.pick({Divisor::whole_kernel, Divisor::real_elements});
      // Fewer rows would leave the middle of a long row to the code for its ends.
      aim.height = axis_writing(random, is_forward, 3 + rows, side, 1, side / 2);
      aim.width =
          axis_writing(random, is_forward, is_wide ? columns : length / pixel, side, 1, side / 2);
      break;
    }
    case Family::walks:
    case Family::fixed_walks: {
      const bool is_fixed = family == Family::fixed_walks;
      const int64_t step = is_fixed ? rows : stride;
      const int64_t kernel = is_fixed ? some(step + 1, 5) : some(step + 1, 5 * step);
      aim.strategy = "walk";
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.width = axis(4 + columns, kernel, step);
      if (!random.one_in(4))
        aim.height = axis(
            4 + extra, is_fixed ? random.pick<int64_t>({kernel, kernel, 4, 8}) : some(1, 7), step);
      break;
    }
    case Family::adaptive_rows:
      aim.strategy = "separable";
      aim.width = {.input = some(5, 40), .output = some(2, 12), .adaptive = true};
      break;
    case Family::walked_gradients:
      aim.strategy = "gather";
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.height = axis(columns, some(1, 3), rows);
      aim.width = axis(12 + 2 * extra, some(2, random.pick<int64_t>({7, 7 * stride})), stride);
      break;
    case Family::phased_gradients: {
      const int64_t step = some(1, 4);
      aim.strategy = "gather", aim.channels = 1;
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.height = axis(columns, some(1, 3), rows);
      aim.width = axis(length, some(2, 5), step);
      break;
    }
    case Family::disjoint_gradients: {
      const int64_t repeats = random.pick<int64_t>({2, 3, 4, 5 + extra, lanes});
      aim.height = axis_of(2 * rows, rows, rows);
      aim.width = axis_of(columns * repeats, repeats, repeats);
      break;
    }
    case Family::gradients:
    case Family::short_gradients: {
      const bool is_short = family == Family::short_gradients;
      const int64_t step = is_short ? some(1, 2) : stride;
      const int64_t kernel = is_short ? some(2, 3) : some(1, random.pick({step, 5 * step}));
      const bool is_narrow = random.one_in(2);
      aim.strategy = "gather", aim.channels = is_narrow ? pixel : length;
      aim.has_gaps = !is_narrow && random.one_in(3);
      aim.divisor = random.up_to(Divisor::real_elements);
      aim.height = axis(columns, some(1, 3), rows);
      aim.width = axis(is_narrow ? length / pixel : 4 + 2 * extra, kernel, step);
      break;
    }
  }
  aim.batch = aim.channels * aim.width.kernel < 64 ? some(1, 2) : 1;
  return aim;
}

bool can_number_taps(const Problem& problem) {
  if (problem.index_kind != IndexKind::tap) return true;
  const auto& [depth, height, width] = problem.axes;
  return !width.adaptive &&
         (problem.indices.type != DataType::u8 || height.kernel * width.kernel <= 256);
}

const Implementation& implementation_named(Isa isa, std::string_view strategy) {
  for (const Implementation& implementation : vector_implementations(isa)) {
    if (strategy == implementation.strategy->name) return implementation;
  }
  throw std::invalid_argument("no strategy has that name");
}

bool is_copy(const Stage& stage) {
  return stage.axes == 0 && !stage.pads && stage.algorithm != &subsample;
}

// Strategies give a kernel some of its roles only in large problems. Copies before and after it
// give it any of them in a small one.
Pipeline pipeline_in_role(const Schedule& schedule, Role role) {
  const Pipeline& usual = schedule.pipeline;
  Pipeline pipeline;
  if (role == Role::middle || role == Role::last) pipeline.add({&direct});
  for (const Stage& stage : usual.stages()) {
    if (!is_copy(stage) || usual.count == 1) pipeline.add(stage);
  }
  if (writes_states(role) || !pipeline.back().algorithm->can_write_results(schedule.lowered))
    pipeline.add({&direct});
  return pipeline;
}

// Returns false if the schedule is then of no use.
bool put_in_role(const Slot& slot, Family family, Schedule& schedule) {
  const Lowered& lowered = schedule.lowered;
  // A copy cannot divide unevenly, nor find the indices of a gradient.
  if (family == Family::uneven_divisors || family == Family::dear_elements ||
      !lowered.geometry.is_forward || uneven_axes(lowered.geometry) != 0)
    return schedule.tiling.scratch.bytes <= scratch_bytes;
  schedule.pipeline = pipeline_in_role(schedule, slot.role);
  const bool lacks_first_attempt =
      slot.kernel->find(lowered.isa, lowered.numerics.reducer, slot.role) == nullptr;
  if (lacks_first_attempt ||
      !cut_into_tiles(lowered, schedule.pipeline, 0, scratch_bytes, schedule.tiling))
    return false;
  schedule.items = volume_of(schedule.tiling.counts);
  return true;
}

// What the problem would take if its input were not packed.
Numerics unpacked_numerics(const Problem& problem, Isa isa) {
  Geometry geometry = geometry_of(problem, 1);
  Numerics numerics;
  return choose_numerics(problem, isa, geometry, numerics) == nullptr ? numerics : Numerics{};
}

// Halves would reach this one, but not every instruction set has their first attempt in every
// kernel. It reads f32 as well.
int general_nan_reducer(const Numerics& numerics) {
  using namespace catalogue;
  const bool is_f32 = numerics.nan_reducer == number_of(flipping(f32, flipped, f32, argmax_or_nan));
  return is_f32 ? number_of(flipping(f32, any, f32, argmax_or_nan)) : -1;
}

// The reducer whose results are kept, if the input holds a NaN.
int final_reducer(const Numerics& numerics) {
  return numerics.nan_reducer >= 0 ? numerics.nan_reducer : numerics.reducer;
}

}  // namespace

Aimer::Aimer(Isa isa, Random& random) : isa_(isa) {
  constexpr int draws = 6000;

  for (int draw = 0; draw < draws; ++draw) {
    // The stride decides whether a gradient is a forward sum.
    const Axis width = axis_of(4, 2, random.between(1, 2));
    const Problem problem = shaped(random_arithmetic(random), {.height = {}, .width = width});
    const Numerics numerics = unpacked_numerics(problem, isa);
    for (const int reducer :
         {final_reducer(numerics), numerics.scaled_reducer, general_nan_reducer(numerics)}) {
      if (reducer >= 0) examples_[reducer].push_back(problem);
    }
    // On Arm, a quiet NaN that is to be skipped needs no second attempt.
    if (numerics.nan_reducer >= 0 && problem.nan_rule == NanRule::skip)
      examples_[numerics.reducer].push_back(problem);
  }
}

std::optional<AimedProblem> Aimer::draw(const Slot& slot, const Cell& cell, Random& random) const {
  const std::vector<Problem>& examples = examples_[slot.reducer];
  if (examples.empty()) return std::nullopt;
  const Problem& example = examples[random.between(0, std::ssize(examples) - 1)];
  const Reducer& reducer = reducer_at(slot.reducer);
  const Family family = cell.variant->family;
  const int64_t lanes = vector_bytes_of(isa_) / traits(reducer.work).bytes;
  const int64_t elements = random_length_in(cell.length, lanes, random);
  const Aim aim = random_aim(family, example.is_forward(), elements, lanes, random);
  AimedProblem aimed = {shaped(example, aim), {}};
  if (!can_number_taps(aimed.problem)) return std::nullopt;
  validate(aimed.problem);
  Schedule& schedule = aimed.schedule;
  schedule.run = run_tiles;
  if (select_implementation(aimed.problem, {&implementation_named(isa_, aim.strategy), 1}, false,
                            schedule) == nullptr)
    return std::nullopt;
  // Only huge windows keep the argmax of short types from being packed as floats. Their own reducer
  // reads any type, and so those too.
  Numerics& numerics = schedule.lowered.numerics;
  const bool is_packed = schedule.lowered.input_type != example.input().type;
  if (is_packed && reducer.reading == Reading::any) numerics.reducer = slot.reducer;
  if (slot.reducer == general_nan_reducer(numerics)) numerics.nan_reducer = slot.reducer;
  // Only data that fades would reach this one, which is right for a scale of 1 too.
  if (reducer.reading == Reading::scaled_squares) numerics.reducer = slot.reducer;
  aimed.needs_second_attempt = numerics.nan_reducer == slot.reducer;
  if ((numerics.reducer != slot.reducer && !aimed.needs_second_attempt) ||
      !put_in_role(slot, family, schedule))
    return std::nullopt;
  return aimed;
}

}  // namespace pool::test
