#include "cpu/stages/row_reduce.hpp"

#include "cpu/kernels/interface/row_reduce.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/region.hpp"
#include "cpu/stages/separable.hpp"

namespace pool {
namespace price {

const Price reduced_row{3.9};
const Price reduced_vector{0.018};
const Price reduced_result{1.1};
const Price reduced_argmax{4.3};

}  // namespace price

namespace {

using namespace dimension;

const Kernel<RowReduceArguments>& select(const Lowered& lowered, int reducer, Role role,
                                         int64_t rows, int64_t row_length, const Loop& results) {
  const bool is_single = rows == 1 && row_length <= longest_single_row * lowered.vector_lanes() &&
                         results.count >= 4 && results.to == 1 &&
                         single_row_reduce_kernel.is_offered(lowered.isa, reducer, role);
  return is_single ? single_row_reduce_kernel : row_reduce_kernel;
}

class RowReduce final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    const int64_t rows = std::llround(estimate.taps_along(depth) * estimate.taps_along(height));
    return &select(estimate.lowered, estimate.lowered.numerics.reducer, estimate.role, rows,
                   estimate.geometry.most_taps(width),
                   {static_cast<int64_t>(elements_of(estimate.after)), 0, 1});
  }

  double cycles(const Estimate& estimate) const override {
    const double rows = estimate.taps_along(depth) * estimate.taps_along(height);
    const double row = price::reduced_row + estimate.vectors(estimate.taps_along(width)) *
                                                (estimate.tap + price::reduced_vector);
    const double merging =
        estimate.lowered.has_indices() ? price::reduced_argmax : price::reduced_result;
    return elements_of(estimate.after) * (rows * row + merging) + estimate.regions() * price::call;
  }

  bool can_write_results(const Lowered& /*lowered*/) const override { return false; }
  bool can_split_windows() const override { return true; }

  void run(const StageJob& job) const override {
    Context& context = job.context;
    Tap rows[most_listed_taps];
    auto arguments = job.arguments<RowReduceArguments>();
    arguments.rows = rows;
    const auto run_region = [&](const Segment& z, const Segment& y, const Segment& x) {
      Region region(job);
      region.add_axis(width, x);
      region.add_outer_dimensions(z, y);
      region.window[0].count = std::min<int64_t>(x.taps, 1);
      arguments.row_count = region.list_taps(rows);
      arguments.row_length = x.taps;
      region.place(arguments);
      Loop results = region.nest.take([](const Loop& loop) { return loop.count >= 4; });
      if (results.count == 1) results = region.nest.take_innermost();
      const auto& kernel =
          select(context.lowered, context.reducer, job.role, arguments.row_count, x.taps, results);
      context.run(context.find(kernel, job.role), arguments, results, region.nest);
    };
    context.for_each_region(job.stage.axes, true, job.tile, job.from.box, run_region);
  }
};

constexpr RowReduce row_reduce_algorithm;

}  // namespace

constinit const Algorithm& row_reduce = row_reduce_algorithm;

const char* row_reduce_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (!geometry.is_forward) return refusal::only_forward;
  if (!lowered.has_plain_rows() || geometry.axis(width).dilation > 1) return refusal::not_planar;
  if (geometry.most_taps(width) < shortest_reduced_row) return "the windows' rows are short";
  // Each row is a term of one chain of sums, which must stay short enough not to drift.
  if (geometry.most_taps() > 64.0 * static_cast<double>(geometry.most_taps(width)))
    return "windows have over 64 rows";
  pipeline.add({&row_reduce, all_axes});
  end_with_results(lowered, pipeline);
  return nullptr;
}

}  // namespace pool
