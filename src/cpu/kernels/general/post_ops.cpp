#include "cpu/kernels/general/post_ops.hpp"

#include "cpu/kernels/general/convert.hpp"
#include "cpu/kernels/general/operations.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

// Operands that must be converted or rearranged are staged this many elements at a time.
constexpr int64_t stage_size = 512;

struct Source {
  const Operand& operand;
  const void* data;
  bool is_in_order;
};

// The operand's values for a run, in `stage` unless they can be used where they lie.
const float* fetch(const Source& source, const Order& order, Run run, float* stage) {
  const Operand& operand = source.operand;
  alignas(vector_bytes) Word rearranged[stage_size];
  const void* stored = rearranged;
  if (source.is_in_order) {
    stored = element_at(source.data, operand.type, operand.layout.offset + run.first);
    if (operand.type == DataType::f32) return static_cast<const float*>(stored);
  } else {
    const View view = view_of(operand.layout, operand.type);
    if (operand.type == DataType::f32) {
      read_run(view, source.data, order, run, stage);
      return stage;
    }
    read_run(view, source.data, order, run, rearranged);
  }
  widen_to_floats(operand.type, stored, stage, run.count);
  return stage;
}

// Calls visit(part of the run, its position in the run).
template <class Visit>
POOL_INLINE void for_each_stage(Run run, int64_t size, const Visit& visit) {
  for (int64_t done = 0; done < run.count; done += size) {
    visit(Run{run.first + done, std::min(size, run.count - done)}, done);
  }
}

// Repeats the first `length` values until they suit a RepeatingOperand, and returns its period.
int64_t repeat(float* pattern, int64_t length) {
  if (length == 1) {
    const Floats value = splat(pattern[0]);
    hn::StoreU(value, floats, pattern);
    hn::StoreU(value, floats, pattern + vector_lanes);
    return vector_lanes;
  }
  int64_t period = length;
  for (; period < vector_lanes; period += length) {
    hn::StoreU(hn::LoadU(floats, pattern), floats, pattern + period);
  }
  hn::StoreU(hn::LoadU(floats, pattern), floats, pattern + period);
  return period;
}

bool is_per_channel(const View& view) {
  const bool channels_follow =
      view.channel_stride == 1 && (view.block >= view.channels || view.block_stride == view.block);
  return channels_follow && view.depth_stride == 0 && view.height_stride == 0 &&
         view.width_stride == 0;
}

// For pixels too long to stage: each meets the operand where it lies.
void apply_to_long_pixels(const PostOp& post_op, const std::byte* channels, const Order& order,
                          const ImageRun& part, float* values) {
  alignas(vector_bytes) float stage[stage_size];
  const DataType type = post_op.operand.type;
  int64_t lane = part.first % order.lanes;
  for (int64_t done = 0; done < part.count;) {
    int64_t count = std::min(order.lanes - lane, part.count - done);
    const auto* operand = reinterpret_cast<const float*>(element_at(channels, type, lane));
    if (type != DataType::f32) {
      count = std::min(count, stage_size);
      widen_to_floats(type, operand, stage, count);
      operand = stage;
    }
    apply_binary(post_op.operation, values + done, {operand}, count);
    done += count;
    lane = lane + count == order.lanes ? 0 : lane + count;
  }
}

void apply_per_channel(const PostOp& post_op, const View& view, const void* data,
                       const Order& order, Run run, float* values) {
  alignas(vector_bytes) float pattern[stage_size + vector_lanes];
  const DataType type = post_op.operand.type;
  const bool is_long = order.lanes > (type == DataType::f32 ? 8 * vector_lanes : stage_size);
  for_each_image(order, run, [&](const ImageRun& part) {
    const std::byte* channels =
        element_at(data, type, view.offset + part.batch * view.batch_stride + part.channel);
    const int64_t real_lanes = std::min(order.lanes, order.channels - part.channel);
    if (is_long && real_lanes == order.lanes) {
      return apply_to_long_pixels(post_op, channels, order, part, values + part.position);
    }
    widen_to_floats(type, channels, pattern, real_lanes);
    const RepeatingOperand operand{pattern, repeat(pattern, order.lanes), part.first % order.lanes};
    apply_binary(post_op.operation, values + part.position, operand, part.count);
  });
}

// Returns false, having done nothing, unless the operand is a scalar or has a value per channel.
bool apply_if_repeating(const PostOp& post_op, const void* data, const Order& order, Run run,
                        float* values) {
  const Operand& operand = post_op.operand;
  const View view = view_of(operand.layout, operand.type);
  if ((view.batch_stride | view.channel_stride | view.depth_stride | view.height_stride |
       view.width_stride) == 0) {
    alignas(vector_bytes) float pattern[2 * vector_lanes];
    widen_to_floats(operand.type, element_at(data, operand.type, view.offset), pattern, 1);
    apply_binary(post_op.operation, values, {pattern, repeat(pattern, 1)}, run.count);
    return true;
  }
  const bool fits = order.lanes <= stage_size || order.groups * order.lanes == order.channels;
  if (!fits || !is_per_channel(view)) return false;
  apply_per_channel(post_op, view, data, order, run, values);
  return true;
}

void apply_with_operand(const PostOp& post_op, const Source& operand, const Order& order, Run run,
                        float* values) {
  if (!operand.is_in_order && apply_if_repeating(post_op, operand.data, order, run, values)) return;
  alignas(vector_bytes) float stage[stage_size];
  const bool is_staged = !operand.is_in_order || operand.operand.type != DataType::f32;
  for_each_stage(run, is_staged ? stage_size : run.count, [&](Run part, int64_t position) {
    apply_binary(post_op.operation, values + position, {fetch(operand, order, part, stage)},
                 part.count);
  });
}

void apply_with_condition(const Source& operand, const Source& condition, const Order& order,
                          Run run, float* values) {
  alignas(vector_bytes) float operand_stage[stage_size];
  alignas(vector_bytes) float condition_stage[stage_size];
  for_each_stage(run, stage_size, [&](Run part, int64_t position) {
    apply_select(values + position, fetch(operand, order, part, operand_stage),
                 fetch(condition, order, part, condition_stage), part.count);
  });
}

bool can_fetch(const Operand& operand) {
  return operand.type != DataType::f64 && has_view(operand.layout);
}

uint32_t is_in_order(const Operand& operand, const Layout& destination, int64_t lanes) {
  for (int axis = 0; axis < 5; ++axis) {
    if (operand.layout.sizes[axis] != destination.sizes[axis]) return 0;
  }
  return has_dense_lanes(operand.layout, lanes) ? 1 : 0;
}

}  // namespace
POOL_END_GENERAL_CODE

POOL_BEGIN_VECTOR_CODE

bool can_apply_post_ops(const Problem& problem) {
  for (const PostOp& post_op : problem.post_ops) {
    if (takes_operand(post_op.operation) && !general::can_fetch(post_op.operand)) return false;
    if (post_op.operation == Operation::select && !general::can_fetch(post_op.condition)) {
      return false;
    }
  }
  return true;
}

PostOpPlan plan_post_ops(const Problem& problem, int64_t lanes) {
  const Layout& destination = problem.destination.layout;
  PostOpPlan plan{general::order_of(destination, lanes), 0, 0, 0};
  plan.image_size = plan.order.image_size();
  // Images of one pixel are in the same order however they are grouped, and long ones are faster.
  if (plan.order.pixels == 1 && plan.order.channels % lanes == 0) {
    plan.order = general::order_of(destination, plan.order.channels);
  }
  const auto is_in_order = [&](const Operand& operand) {
    return general::is_in_order(operand, destination, lanes) |
           general::is_in_order(operand, destination, plan.order.lanes);
  };
  for (size_t step = 0; step < problem.post_ops.size(); ++step) {
    plan.operands_in_order |= is_in_order(problem.post_ops[step].operand) << step;
    plan.conditions_in_order |= is_in_order(problem.post_ops[step].condition) << step;
  }
  return plan;
}

void apply_post_ops(const Problem& problem, const PostOpPlan& plan, const OperandBuffers* operands,
                    int64_t image, int64_t first, int64_t count, float* values) {
  const general::Run run{image * plan.image_size + first, count};
  for (size_t step = 0; step < problem.post_ops.size(); ++step) {
    const PostOp& post_op = problem.post_ops[step];
    if (!takes_operand(post_op.operation)) {
      general::apply_unary(post_op, values, count);
      continue;
    }
    const general::Source operand{post_op.operand, operands[step].operand,
                                  (plan.operands_in_order >> step & 1) != 0};
    if (post_op.operation == Operation::select) {
      const general::Source condition{post_op.condition, operands[step].condition,
                                      (plan.conditions_in_order >> step & 1) != 0};
      general::apply_with_condition(operand, condition, plan.order, run, values);
    } else {
      general::apply_with_operand(post_op, operand, plan.order, run, values);
    }
  }
  general::clear_padded_lanes(plan.order, run, reinterpret_cast<general::Word*>(values));
}

POOL_END_VECTOR_CODE
