#include "cpu/stages/terms.hpp"

#include "cpu/kernels/interface/terms.hpp"
#include "cpu/stages/context.hpp"
#include "cpu/stages/direct.hpp"
#include "cpu/stages/estimate.hpp"

namespace pool {
namespace price {

const Price term_factor{0.4};  // of a tap that is a call

}  // namespace price

namespace {

using namespace dimension;

class Terms final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& /*estimate*/) const override { return &terms_kernel; }

  double cycles(const Estimate& estimate) const override {
    return estimate.vectors(elements_of(estimate.after)) * estimate.tap * price::term_factor +
           price::call;
  }

  void hint_tiles(const Lowered& lowered, const Pipeline& /*pipeline*/, const Stage& /*stage*/,
                  TileHints& hints) const override {
    // A part of a short pixel would be a run of its own.
    hints.keeps_pixels_whole |= lowered.geometry.pixel_channels() <= 16;
  }

  bool can_write_results(const Lowered& /*lowered*/) const override { return false; }

  void run(const StageJob& job) const override {
    if (volume_of(sizes_of(job.from.box)) == 0) return;
    auto arguments = job.arguments<TermsArguments>();

    LoopNest nest;
    for (int number = channel; number >= 0; --number)
      nest.add({job.from.size(number), job.from.strides[number], job.to.strides[number], 0});
    arguments.length = nest.take_contiguous().count;
    job.context.run(job.context.find(terms_kernel, Role::first), arguments, nest);
  }
};

constexpr Terms terms;

// A few buffers of one vector's windows must fit in large scratch.
bool window_fits(const Lowered& lowered) {
  const Geometry& geometry = lowered.geometry;
  const int64_t channels = std::min<int64_t>(geometry.pixel_channels(), 16);
  return span_of(geometry) * static_cast<double>(channels * traits(lowered.reducer().work).bytes) <=
         512e3;
}

}  // namespace

bool is_terms(const Stage& stage) { return stage.algorithm == &terms; }

void copy_first_if_dear(const Lowered& lowered, Pipeline& pipeline, bool is_separable) {
  const Geometry& geometry = lowered.geometry;
  const bool has_gaps = lowered.is_narrow() && lowered.input.is_direct &&
                        !lowered.input.has_dense_pixels(geometry.pixel_channels());
  const bool reads_any = lowered.reducer().reading == Reading::any;
  if (pipeline.count > 0 || !(has_gaps || reads_any) || !window_fits(lowered)) return;
  const bool has_terms = !has_gaps && is_offered(lowered, terms_kernel, Role::first);
  const bool is_short = geometry.most_taps() <= 1024;
  if ((windows_overlap(geometry) && (is_short || is_separable)) || (has_terms && is_separable))
    pipeline.add({has_terms ? &terms : &direct});
}

}  // namespace pool
