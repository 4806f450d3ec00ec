#include "cpu/plan/cost.hpp"

namespace pool {
namespace price {

const Price tile{500, 129};
const Price packed_index{0.125, 0.0833};
// Of a flat index that a stage needs as a window index, and of a row or a pixel of them.
const Price index_conversion{1.2, 0.533};
const Price index_row{20, 13.3};
const Price index_pixel{12, 3.56};
// Of one vector, and of one matrix.
const Price copying{3.3, 4.95};
const Price transposing{3};
const Price transposing_bytes{5.6, 3.73};
const Price widest_transposing_factor{1.5};  // for 64 bytes, measured on Zen 4
const Price transposed_matrix{82, 54.7};

}  // namespace price

namespace {

using namespace dimension;

// Into or out of scratch.
double packing_cycles(const Lowered& lowered, const Access& access, const Sizes& sizes,
                      DataType type) {
  const RealSizes amounts = real_sizes(sizes);
  const double vectors = elements_of(amounts) * traits(type).bytes / lowered.vector_bytes();
  if (access.is_direct || access.is_copied) return vectors * price::copying + price::call;
  // Squares that hang over the edge cost as much as whole ones.
  const Sizes& whole =
      &access == &lowered.input ? lowered.geometry.read() : lowered.geometry.outputs;
  const double plane = amounts[depth] * amounts[height] * amounts[width];
  const bool has_short_rows = lowered.geometry.is_forward && sizes[width] < whole[width];
  const double pixels = has_short_rows ? amounts[width] : plane;
  const double each =
      (traits(type).bytes == 1 ? price::transposing_bytes : price::transposing) * (1 + 4 / pixels);
  const double factor = lowered.vector_bytes() == 64 ? price::widest_transposing_factor : 1.0;
  const double matrices = amounts[batch] * amounts[image] * plane / pixels;
  return vectors * each * factor + matrices * price::transposed_matrix + price::call;
}

}  // namespace

double estimate_cycles(const Lowered& lowered, const Pipeline& pipeline, const Sizes& tile) {
  const Geometry& geometry = lowered.geometry;
  const Sizes sizes = read_sizes(geometry, tile);
  double cycles = price::tile;
  if (packs_input(lowered, pipeline))
    cycles +=
        packing_cycles(lowered, lowered.input, packed_sizes(geometry, sizes), lowered.input_type);
  if (packs_output(lowered))
    cycles += packing_cycles(lowered, lowered.output, tile, lowered.output_type);
  if (lowered.has_indices() && packs_indices(lowered)) {
    cycles += packing_cycles(lowered, lowered.indices, geometry.is_forward ? tile : sizes,
                             lowered.index_type) +
              elements_of(real_sizes(geometry.is_forward ? tile : sizes)) * price::packed_index;
  }
  if (!geometry.is_forward && lowered.has_indices() && lowered.index_type == DataType::s64 &&
      !pipeline.stages()[0].algorithm->reads_stored_indices()) {
    const RealSizes read = real_sizes(sizes);
    cycles += elements_of(read) * price::index_conversion + rows_of(read) * price::index_row;
    if (read[channel] > 1) cycles += rows_of(read) * read[width] * price::index_pixel;
  }
  for_each_estimate(lowered, pipeline, tile, [&](const Estimate& estimate) {
    cycles += estimate.stage.algorithm->cycles(estimate);
  });
  // Rounded, so that equal pipelines tie however a compiler orders the arithmetic.
  return static_cast<float>(cycles * elements_of(real_sizes(geometry.written())) /
                            elements_of(real_sizes(tile)));
}

double estimate_cycles(const Lowered& lowered, const Pipeline& pipeline, const Tiling& tiling) {
  const double factor = tiling.scratch.bytes > scratch_bytes ? price::large_scratch_factor : 1.0;
  return factor * estimate_cycles(lowered, pipeline, tiling.tile) * (tiling.has_pieces ? 2 : 1);
}

}  // namespace pool
