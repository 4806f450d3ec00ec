#include "cpu/stages/row_reduce.hpp"

#include "cpu/kernels/interface/row_reduce.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/region.hpp"

namespace pool {
namespace price {

const Price reduced_row{3.9, 1.6};

const Price reduced_result{1.1};
const Price reduced_argmax{4.3, 2.87};

}  // namespace price

namespace {

using namespace dimension;

const Kernel<RowReduceArguments>& select(const Lowered& lowered, int reducer, Role role,
                                         int64_t row_length, const Loop& results) {
  const bool is_single = row_length > 0 &&
                         row_length <= longest_single_row * lowered.vector_lanes() &&
                         results.count >= 4 && results.to == 1 &&
                         single_row_reduce_kernel.is_offered(lowered.isa, reducer, role);
  return is_single ? single_row_reduce_kernel : row_reduce_kernel;
}

class RowReduce final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    return &select(estimate.lowered, estimate.lowered.numerics.reducer, estimate.role,
                   estimate.geometry.most_taps(width),
                   {static_cast<int64_t>(elements_of(estimate.after)), 0, 1});
  }

  double cycles(const Estimate& estimate) const override {
    const double row =
        price::reduced_row + estimate.vectors(estimate.taps_along(width)) * estimate.tap;
    const double merging =
        estimate.lowered.has_indices() ? price::reduced_argmax : price::reduced_result;
    return elements_of(estimate.after) * (row + merging) + estimate.regions() * price::call;
  }

  bool can_write_results(const Lowered& /*lowered*/) const override { return false; }
  bool can_split_windows() const override { return true; }

  void run(const StageJob& job) const override {
    Context& context = job.context;

    auto arguments = job.arguments<RowReduceArguments>();

    const auto run_region = [&](const Segment& z, const Segment& y, const Segment& x) {
      Region region(job);
      region.add_axis(width, x);
      region.add_outer_dimensions(z, y);

      arguments.row_length = x.taps;
      region.place(arguments);
      Loop results = region.nest.take([](const Loop& loop) { return loop.count >= 4; });
      if (results.count == 1) results = region.nest.take_innermost();
      const auto& kernel = select(context.lowered, context.reducer, job.role, x.taps, results);
      context.run(context.find(kernel, job.role), arguments, results, region.nest);
    };
    context.for_each_region(job.stage.axes, true, job.tile, job.from.box, run_region);
  }
};

constexpr RowReduce row_reduce_algorithm;

}  // namespace

constinit const Algorithm& row_reduce = row_reduce_algorithm;

}  // namespace pool
