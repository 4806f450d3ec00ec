#include "cpu/exec/epilogue.hpp"

#include "common/arithmetic.hpp"
#include "cpu/exec/pack.hpp"

namespace pool {
namespace {

using enum DataType;
using namespace dimension;

// A tile's results, in whichever type the latest operation wanted them.
class Results {
 public:
  Results(const TileContext& context, DataType type, void* data, int64_t count)
      : type(type), data(data), count(count), context_(context) {}

  // Or as what rounds to `final_type` as the doubles would.
  float* as_floats(DataType final_type = f32) {
    if (type == f32) return static_cast<float*>(data);
    void* const floats = context_.at(context_.scratch.floats);
    if (type == f64) {
      context_.epilogue_kernels.from_doubles(final_type, static_cast<const double*>(data), floats,
                                             count);
    } else {
      convert(context_, type, data, f32, floats, count);
    }
    type = final_type == s32 && type == f64 ? s32 : f32;
    return static_cast<float*>(data = floats);
  }

  double* as_doubles() {
    if (type == f64) return static_cast<double*>(data);
    if (type != s32 && !is_wide(type)) as_floats();
    auto* const doubles = static_cast<double*>(context_.at(context_.scratch.doubles));
    context_.epilogue_kernels.to_doubles(type, data, doubles, count);
    type = f64;
    data = doubles;
    return doubles;
  }

  void as_wide_integers(DataType wide) {
    const double* const doubles = as_doubles();
    context_.epilogue_kernels.from_doubles(wide, doubles, data, count);
    type = wide;
  }

  DataType type;
  void* data;
  const int64_t count;

 private:
  const TileContext& context_;
};

void fill_empty_windows(TileContext& context, const Box& tile, const Results& results) {
  const View view = context.dense_view({}, tile);
  const Box inputs = box_of(context.geometry.inputs);
  const double value = context.lowered.numerics.epilogue.empty_value;
  for (const int axis : spatial) {
    Segments segments(context.geometry.axis(axis), true, tile[axis], inputs[axis]);
    for (Segment segment; segments.next(segment);) {
      if (segment.taps > 0) continue;
      LoopNest nest;
      for (int number = channel; number >= 0; --number) {
        nest.add(
            {number == axis ? segment.periods : view.size(number), 0, view.strides[number], 0});
      }
      nest.for_each([&](int64_t, int64_t to, int64_t) {
        store_element(results.type, results.data, view.distance(axis, segment.written) + to, value);
      });
    }
  }
}

// The operand's values for a tile, in place if they lie there as the results do.
const float* fetch(const TileContext& context, const Operand& operand, const void* data,
                   const Box& tile, int buffer) {
  const Dims& sizes = context.problem.destination.layout.sizes;
  if (operand.type == f32 && std::equal(&sizes[0], &sizes[5], operand.layout.sizes.begin())) {
    const std::optional<Strides> strides = strides_of(context.geometry, operand.layout, false);
    if (strides && is_contiguous(sizes_of(tile), *strides)) {
      return static_cast<const float*>(data) + operand.layout.offset + offset_of(tile, *strides);
    }
  }
  void* const packed = context.at(context.scratch.operands[buffer]);
  load_box(context, {operand.layout, operand.type, const_cast<void*>(data), false}, tile, f32,
           packed);
  return static_cast<const float*>(packed);
}

// An operand that is the same for all pixels is fetched for one, and repeated.
bool apply_per_channel(const TileContext& context, const PostOp& post_op, const void* data,
                       const Box& tile, float* values) {
  constexpr int64_t shortest_period = 16;  // the longest vector
  const Dims& sizes = post_op.operand.layout.sizes;
  const View view = context.dense_view({}, tile);
  const int64_t channels = view.size(channel);
  const int64_t image_size = view.strides[image];
  // The pattern is on the stack, and an image must be long enough to repay making it.
  if (sizes[2] * sizes[3] * sizes[4] != 1 || channels > 1024 ||
      image_size < 4 * std::max(channels, shortest_period))
    return false;
  Box pixel = tile;
  for (const int number : spatial) pixel[number] = {0, 1};
  const float* operand = fetch(context, post_op.operand, data, pixel, 0);
  float pattern[1024 + 2 * shortest_period];
  const int64_t period = round_up(shortest_period, channels);
  for (int64_t done = 0; done < view.readable.end; done += image_size, operand += channels) {
    for (int64_t next = 0; next < period + shortest_period; next += channels) {
      std::copy_n(operand, std::min(channels, period + shortest_period - next), pattern + next);
    }
    context.epilogue_kernels.apply_binary(post_op.operation, values + done, {pattern, period},
                                          image_size);
  }
  return true;
}

void apply_post_ops(const TileContext& context, const Box& tile, float* values, int64_t count) {
  const EpilogueKernels& epilogue_kernels = context.epilogue_kernels;
  for (size_t step = 0; step < context.problem.post_ops.size(); ++step) {
    const PostOp& post_op = context.problem.post_ops[step];
    if (!takes_operand(post_op.operation)) {
      epilogue_kernels.apply_unary(post_op, values, count);
      continue;
    }
    const OperandBuffers& data = context.buffers.operands[step];
    if (post_op.operation == Operation::select) {
      epilogue_kernels.apply_select(values, fetch(context, post_op.operand, data.operand, tile, 0),
                                    fetch(context, post_op.condition, data.condition, tile, 1),
                                    count);
    } else if (!apply_per_channel(context, post_op, data.operand, tile, values)) {
      epilogue_kernels.apply_binary(post_op.operation, values,
                                    {fetch(context, post_op.operand, data.operand, tile, 0)},
                                    count);
    }
  }
}

void transform(TileContext& context, const Box& tile, Results& results) {
  const Problem& problem = context.problem;
  const Epilogue& epilogue = context.lowered.numerics.epilogue;
  const EpilogueKernels& epilogue_kernels = context.epilogue_kernels;

  if (epilogue.works_in_f64) {
    results.as_doubles();
  } else if (epilogue.fills_empty_windows) {
    results.as_floats();
  }

  if (epilogue.rescales)
    epilogue_kernels.rescale(epilogue.rescale, results.as_doubles(), results.count);
  if (epilogue.fills_empty_windows) fill_empty_windows(context, tile, results);
  if (!problem.post_ops.empty()) apply_post_ops(context, tile, results.as_floats(), results.count);
  const Tensor& output = problem.output();
  if (epilogue.quantizes) {
    epilogue_kernels.quantize(epilogue.output_factor, problem.ties, output.zero_point,
                              results.as_doubles(), results.count);
  }
  // Storing converts to and from f32.
  if (output.type == f64) {
    results.as_doubles();
  } else if (is_wide(output.type)) {
    results.as_wide_integers(output.type);
  } else if (results.type != output.type && (results.type == f64 || output.type != f32)) {
    results.as_floats(output.type);
  }
}

}  // namespace

void run_epilogue(TileContext& context, const Box& tile, void* data, bool is_in_output) {
  const Epilogue& epilogue = context.lowered.numerics.epilogue;
  const Tensor& output = context.problem.output();
  Results results(context, epilogue.type, data, volume_of(sizes_of(tile)));
  if (epilogue.only_widens) {
    const Access& access = context.lowered.output;
    is_in_output = access.is_direct && is_contiguous(sizes_of(tile), access.strides);
    const int64_t first = output.layout.offset + offset_of(tile, access.strides);
    results.type = output.type;
    results.data = is_in_output
                       ? static_cast<std::byte*>(context.buffers.output) + first * sizeof(int64_t)
                       : context.at(context.scratch.doubles);
    context.epilogue_kernels.widen_words(data, results.data, results.count);
  } else if (epilogue.is_needed) {
    transform(context, tile, results);
  }
  if (is_in_output) return;
  store_box(context,
            {output.layout, output.type, context.buffers.output, !context.problem.is_forward()},
            tile, results.type, results.data);
}

}  // namespace pool
