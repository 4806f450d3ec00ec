// The general forward pass. An item is a tile of outputs, which passes through the stages of
// arithmetic.hpp in a buffer of 32-bit lanes. It has the source's order until it is stored.
#include "cpu/kernels/general/arithmetic.hpp"
#include "cpu/kernels/general/general.hpp"
#include "cpu/kernels/general/post_ops.hpp"
#include "cpu/kernels/general/walk.hpp"

POOL_BEGIN_GENERAL_CODE
namespace {

struct Settings {
  Arithmetic arithmetic;
  PostOpPlan post_ops;
  Order order;
  // Images, rows, columns and lanes. A tile's part of an image is contiguous in the order.
  std::array<Cut, 4> cuts;
  bool destination_is_in_order;
  bool indices_are_in_order;
  bool works_in_destination;  // the last stage gives its very bits, so no buffer is needed
};

// Stores a run of `tensor` with convert(to), which may rewrite `scratch` in place.
template <class Convert>
POOL_INLINE void store_run(const Tensor& tensor, void* data, bool is_in_order, const Order& order,
                           Run run, void* scratch, const Convert& convert) {
  if (is_in_order) return convert(element_at(data, tensor.type, tensor.layout.offset + run.first));
  convert(scratch);
  write_run(view_of(tensor.layout, tensor.type), data, order, run, scratch);
}

void finish_values(const Problem& problem, const Settings& settings, const Buffers& buffers,
                   Run run, Word* values) {
  const Arithmetic& arithmetic = settings.arithmetic;
  if (!problem.post_ops.empty()) {
    apply_post_ops(problem, settings.post_ops, buffers.operands, 0, run.first, run.count,
                   as_floats(values));
  }
  if (arithmetic.requantizes) rescale_run(arithmetic.requantization, false, values, run.count);
  if (problem.post_ops.empty() || arithmetic.requantizes) {
    clear_padded_lanes(settings.order, run, values);
  }
  if (settings.works_in_destination) return;
  const DataType type = problem.destination.type;
  store_run(problem.destination, buffers.output, settings.destination_is_in_order, settings.order,
            run, values, [&](void* to) {
              if (arithmetic.stores_integers) return store_integers(type, values, to, run.count);
              narrow_floats(type, as_floats(values), to, run.count);
            });
}

// Turns indices within a plane into indices within the tensor.
void add_channel_offsets(const Order& order, int64_t per_channel, Run run, const Word* indices,
                         void* to) {
  for_each_image(order, run, [&](const ImageRun& part) {
    const int64_t first_channel = part.batch * order.channels + part.channel;
    int64_t lane = part.first % order.lanes;
    for (int64_t at = part.position; at < part.position + part.count; ++at) {
      const bool is_named = indices[at] >= 0 && part.channel + lane < order.channels;
      const int64_t index = indices[at] + (is_named ? (first_channel + lane) * per_channel : 0);
      std::memcpy(element_at(to, DataType::s64, at), &index, sizeof(index));
      lane = lane + 1 == order.lanes ? 0 : lane + 1;
    }
  });
}

[[gnu::noinline]] void finish_indices(const Problem& problem, const Settings& settings,
                                      const Buffers& buffers, Run run, Word* indices) {
  alignas(vector_bytes) int64_t scratch[max_tile_size];
  clear_padded_lanes(settings.order, run, indices);
  const int64_t per_channel = index_per_channel(problem);
  store_run(problem.indices, buffers.indices, settings.indices_are_in_order, settings.order, run,
            scratch, [&](void* to) {
              if (per_channel == 0) {
                return store_integers(problem.indices.type, indices, to, run.count);
              }
              add_channel_offsets(settings.order, per_channel, run, indices, to);
            });
}

struct Scratch {
  alignas(vector_bytes) Word results[max_tile_size];
  alignas(vector_bytes) Word indices[max_tile_size];
};

void run_tile(const Problem& problem, const Settings& settings, const Buffers& buffers,
              const Tile& tile, Walk& walk, Scratch& scratch) {
  const Arithmetic& arithmetic = settings.arithmetic;
  const Order& order = settings.order;
  const int64_t per_image = length(tile.rows) * length(tile.columns) * length(tile.lanes);
  const int64_t size = length(tile.images) * per_image;
  const int64_t first_pixel = tile.rows.begin * order.width + tile.columns.begin;
  Run run{(tile.images.begin * order.pixels + first_pixel) * order.lanes + tile.lanes.begin,
          per_image == order.image_size() ? size : per_image};
  Word* const results =
      settings.works_in_destination
          ? static_cast<Word*>(buffers.output) + problem.destination.layout.offset + run.first
          : scratch.results;

  walk.reduce(tile, results, scratch.indices);
  if (arithmetic.rescales) {
    rescale_run(arithmetic.reducing.rescale, arithmetic.reduces_to_integers, results, size);
  }
  tile.fill_empty_windows(results, arithmetic.empty_result);
  if (problem.has_indices()) {
    tile.fill_empty_windows(scratch.indices, problem.index_kind == IndexKind::tap ? 0 : -1);
  }
  for (int64_t done = 0; done < size; done += run.count, run.first += order.image_size()) {
    finish_values(problem, settings, buffers, run, results + done);
    if (problem.has_indices())
      finish_indices(problem, settings, buffers, run, scratch.indices + done);
  }
}

void run(const Problem& problem, const Schedule& schedule, const Buffers& buffers, int64_t begin,
         int64_t end) {
  const auto& settings = schedule.settings<Settings>();
  const Reducing& reducing = settings.arithmetic.reducing;
  Scratch scratch;
  Tile tile;
  Walk walk(*settings.arithmetic.loops, reducing,
            element_at(buffers.input, problem.source.type, problem.source.layout.offset),
            settings.cuts[0].total * reducing.traversal.image_bytes);
  for_each_tile(settings.cuts, begin, end, [&](const std::array<Range, 4>& ranges) {
    tile.images = ranges[0];
    tile.set_rows(problem, reducing.traversal, ranges[1]);
    tile.set_columns(problem, reducing.traversal, ranges[2], ranges[3]);
    run_tile(problem, settings, buffers, tile, walk, scratch);
  });
}

std::array<Cut, 4> cut_into_tiles(const Problem& problem, const Traversal& traversal,
                                  const Order& order, bool is_rearranged) {
  // Large windows get small tiles, so that threads have enough items to share.
  constexpr int64_t taps_per_tile = int64_t{1} << 17;
  constexpr int64_t batch_of_vectors = batch_size * vector_lanes;
  const int64_t images = problem.source.layout.sizes[0] * order.groups;
  const int64_t size = std::min(taps_per_tile / max_real_taps(problem), max_tile_size);
  // Rearranging is done 16 channels at a time, to fill the cache lines that it touches.
  const int64_t min_images =
      is_rearranged ? std::clamp<int64_t>(16 / order.lanes, 1, order.groups) : 1;
  const int64_t share = size / min_images;

  const Cut lanes =
      cut(order.lanes, std::clamp(share, batch_of_vectors, max_row_vectors * vector_lanes),
          batch_of_vectors);
  int64_t column_limit = lanes.count > 1 ? 1 : std::max(share, batch_of_vectors) / order.lanes;
  column_limit = std::min(column_limit, max_row_vectors / divide_up(lanes.size, vector_lanes) *
                                            traversal.outputs_per_vector);
  if (order.width - length(shared_windows(problem.axes[2])) >= max_column_groups) {
    column_limit = std::min(column_limit, max_column_groups);
  }
  const Cut columns = cut(order.width, column_limit);
  const int64_t row_size = columns.size * lanes.size;
  const bool has_whole_rows = lanes.count == 1 && columns.count == 1;
  const Cut rows = cut(order.pixels / order.width,
                       has_whole_rows ? std::min(share / row_size, max_tile_rows) : 1);
  const bool has_whole_images = has_whole_rows && rows.count == 1;
  return {
      cut(images, has_whole_images ? std::max(size / order.image_size(), min_images) : min_images,
          min_images),
      rows, columns, lanes};
}

}  // namespace
POOL_END_GENERAL_CODE

POOL_BEGIN_VECTOR_CODE

bool prepare_general_forward(const Problem& problem, Schedule& schedule) {
  using namespace general;
  if (problem.scales_to_whole_kernel) return false;
  if (!problem.is_forward() || !suits_pipeline(problem) || !can_apply_post_ops(problem))
    return false;
  auto& settings = schedule.make_settings<Settings>();
  if (!plan_arithmetic(problem, settings.arithmetic)) return false;
  const int64_t lanes = dense_lanes(problem.source.layout);
  settings.arithmetic.reducing.traversal = plan_traversal(problem, lanes);
  settings.post_ops = plan_post_ops(problem, lanes);
  settings.order = order_of(problem.destination.layout, lanes);
  settings.destination_is_in_order = has_dense_lanes(problem.destination.layout, lanes);
  settings.indices_are_in_order =
      !problem.has_indices() || has_dense_lanes(problem.indices.layout, lanes);
  const bool is_rearranged = !settings.destination_is_in_order || !settings.indices_are_in_order;
  const DataType final_type = settings.arithmetic.stores_integers ? DataType::s32 : DataType::f32;
  settings.works_in_destination = !is_rearranged && problem.destination.type == final_type;
  settings.cuts = cut_into_tiles(problem, settings.arithmetic.reducing.traversal, settings.order,
                                 is_rearranged);
  schedule.run = run;
  schedule.items = tile_count(settings.cuts);
  schedule.cost = estimate_cost(problem);
  return true;
}

POOL_END_VECTOR_CODE
