// The width of narrow pixels, in padded rows, so that they fill vectors at any stride and at the
// borders. It reduces `radix` pixels, then `radix` of those results, and so on for a few rounds.
// Each window is then put together from these and from single pixels.

#include "cpu/stages/direct.hpp"
#include "cpu/stages/estimate.hpp"
#include "cpu/stages/region.hpp"
#include "cpu/stages/separable.hpp"
#include "cpu/stages/subsample.hpp"
#include "cpu/stages/tap_list.hpp"
#include "cpu/stages/terms.hpp"

namespace pool {
namespace price {

const Price padded_row{0.27};

}  // namespace price

namespace {

using namespace dimension;

struct Rounds {
  int count = 0;
  int64_t radix = 1;
};

// A round costs its radix and about three taps more, so a radix of 3 to 6 is the cheapest.
Rounds rounds_for(const Geometry& geometry) {
  const int64_t kernel = geometry.axis(width).kernel;
  if (kernel <= 9) return {};
  const int rounds = kernel <= 36 ? 1 : kernel <= 180 ? 2 : 3;
  return {rounds, std::lround(std::pow(static_cast<double>(kernel), 1.0 / (rounds + 1)))};
}

// Writes the reducer's start around the real columns.
void pad_rows(const StageJob& job) {
  Context& context = job.context;
  const View& rows = job.from;
  const Sizes sizes = sizes_of(rows.box);
  const Range columns = {rows.real_columns.begin - rows.box[width].begin,
                         rows.real_columns.end - rows.box[width].begin};
  if (sizes == context.padded_sizes && columns == context.padded_columns) return;
  context.padded_sizes = sizes;
  context.padded_columns = columns;
  for (const Range pad : {Range{0, columns.begin}, Range{columns.end, sizes[width]}}) {
    if (size_of(pad) == 0) continue;
    auto arguments = StageJob{context, job.stage, Role::middle, rows, rows, job.tile}
                         .arguments<DirectArguments>();
    arguments.to = pad.begin * sizes[channel];
    LoopNest nest;
    nest.add({size_of(pad) * sizes[channel], 1, 1, 0});
    nest.add({volume_of(sizes) / rows.strides[height], 0, rows.strides[height], 0});
    run_tap_list(context, Role::middle, nest, arguments);
  }
}

// Some rows of a tile. Each round's results lie after all the padded rows.
class DoubledRows {
 public:
  DoubledRows(const StageJob& job, int64_t from, const Sizes& written)
      : job_(job),
        rounds_(rounds_for(job.context.geometry)),
        written_(written),
        from_(from),
        elements_(volume_of(written) / written[width] * job.from.size(width)),
        tap_step_(job.context.geometry.axis(width).dilation * written[channel]) {}

  void run(int64_t to) {
    int64_t size = 1;
    for (int round = 0; round < rounds_.count; ++round, size *= rounds_.radix) {
      for (int64_t part = 0; part < rounds_.radix; ++part) add_tap(round, part * size);
      const StageJob in_place = {job_.context, job_.stage, Role::middle,
                                 job_.from,    job_.from,  job_.tile};
      run_taps(in_place, start_of(round + 1), flat_loop(size * rounds_.radix));
    }
    const int64_t kernel = job_.context.geometry.axis(width).kernel;
    const bool may_overlap = job_.context.lowered.reducer().fold != Fold::add;
    for (int64_t round = rounds_.count, done = 0; done < kernel; --round, size /= rounds_.radix) {
      for (; done + size <= kernel; done += size) add_tap(round, done);
      if (may_overlap && done > 0 && done < kernel) add_tap(round, kernel - size), done = kernel;
    }
    run_taps(job_, to, job_.stage.pads ? flat_loop(kernel) : written_loops());
  }

 private:
  int64_t start_of(int64_t round) const {
    return round == 0 ? from_ : volume_of(sizes_of(job_.from.box)) + (round - 1) * elements_;
  }

  void add_tap(int64_t round, int64_t first) {
    taps_[tap_count_++] = {start_of(round) + first * tap_step_,
                           static_cast<int32_t>(first * job_.context.geometry.index_step(width))};
  }

  // All the rows as one, for windows of that many taps.
  LoopNest flat_loop(int64_t taps) const {
    LoopNest nest;
    nest.add({elements_ - (taps - 1) * tap_step_, 1, 1, 0});
    return nest;
  }

  LoopNest written_loops() const {
    LoopNest nest;
    for (int number = channel; number >= 0; --number)
      nest.add({written_[number], job_.from.strides[number], job_.to.strides[number], 0});
    return nest;
  }

  void run_taps(const StageJob& job, int64_t to, LoopNest nest) {
    auto arguments = job.arguments<DirectArguments>();
    arguments.from = 0, arguments.to = to;
    arguments.readable.end = start_of(rounds_.count + 1) + scratch_margin / 8;
    arguments.taps = taps_;
    arguments.tap_count = std::exchange(tap_count_, 0);
    arguments.divisor = job.divisor_without(0);
    run_tap_list(job.context, job.role, nest, arguments);
  }

  const StageJob& job_;
  const Rounds rounds_;
  const Sizes& written_;
  const int64_t from_;
  const int64_t elements_;
  const int64_t tap_step_;
  Tap taps_[most_listed_taps];
  int64_t tap_count_ = 0;
};

class Doubling final : public Algorithm {
 public:
  const AnyKernel* kernel_for(const Estimate& estimate) const override {
    const Lowered& lowered = estimate.lowered;
    const Rounds rounds = rounds_for(estimate.geometry);
    const int64_t taps = rounds.count == 0 ? estimate.geometry.axis(width).kernel : rounds.radix;
    return &kernel_for_taps(lowered, lowered.numerics.reducer, Role::middle, taps,
                            lowered.vector_lanes(), false);
  }

  double cycles(const Estimate& estimate) const override {
    const RealSizes& after = estimate.after;
    const Rounds rounds = rounds_for(estimate.geometry);
    const auto radix = static_cast<double>(rounds.radix);
    const double taps = rounds.count == 0
                            ? static_cast<double>(estimate.geometry.axis(width).kernel)
                            : radix + rounds.count;
    const double all = elements_of(estimate.before) + 0.5;  // never whole vectors
    const double last =
        estimate.stage.pads
            ? estimate.run_cycles(all, taps)
            : rows_of(after) * estimate.run_cycles(after[width] * after[channel] + 0.5, taps);
    return rounds.count * (estimate.run_cycles(all, radix) + price::call) + last + price::call +
           rows_of(after) * price::padded_row;
  }

  // A few rows go through all the rounds together, so as to stay in the first-level cache.
  ScratchWish wish_for_scratch(const Lowered& lowered, const Stage& /*stage*/, const Sizes& before,
                               const Sizes& /*after*/) const override {
    constexpr int64_t near_elements = 2048;
    const int rounds = rounds_for(lowered.geometry).count;
    const int64_t row = saturating_multiply(before[width], before[channel]);
    const int64_t rows = std::max<int64_t>(near_elements / std::max<int64_t>(row, 1), 1);
    if (rounds > 0 && before[height] > 8 * rows)
      return {.spare_elements = saturating_multiply(rounds * rows, row), .rows_at_once = rows};
    return {.spare_elements = saturating_multiply(rounds, saturating_volume_of(before))};
  }

  // Tiles are better off sharing the padding of their rows.
  bool can_replay(const Lowered& /*lowered*/, int64_t tiles) const override { return tiles == 1; }

  void run(const StageJob& job) const override {
    if (volume_of(sizes_of(job.from.box)) == 0) return;
    pad_rows(job);
    const int64_t at_once = job.scratch.rows_at_once;
    Sizes sizes = sizes_of(job.to.box);
    if (at_once == 0) return DoubledRows(job, job.from.first, sizes).run(job.to.first);
    LoopNest planes;
    for (const int number : {depth, image, batch})
      planes.add(job.loop_over(number)), sizes[number] = 1;
    planes.for_each([&](int64_t from, int64_t to, int64_t) {
      for (int64_t row = 0; row < job.to.size(height); row += at_once) {
        sizes[height] = std::min(at_once, job.to.size(height) - row);
        DoubledRows(job, job.from.first + from + row * job.from.strides[height], sizes)
            .run(job.to.first + to + row * job.to.strides[height]);
      }
    });
  }
};

constexpr Doubling doubling;

// Rows that go straight to their place must be long enough to fill vectors there.
void add_width(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  if (pipeline.count == 0 || is_terms(pipeline.back())) pipeline.add({&direct});
  pipeline.back().pads = true;
  const bool is_long =
      geometry.written()[width] * geometry.pixel_channels() >= lowered.vector_lanes();
  const bool stays_padded = geometry.axis(width).stride > 1 || !is_long ||
                            (geometry.is_forward && uneven_axes(geometry) != 0);
  pipeline.add({&doubling, stays_padded ? AxisSet{0} : only(width), stays_padded});
  if (stays_padded) pipeline.add({&subsample, only(width)});
}

}  // namespace

const char* doubling_pipeline(const Lowered& lowered, Pipeline& pipeline) {
  const Geometry& geometry = lowered.geometry;
  const Axis& axis = geometry.axis(width);
  if (!lowered.is_narrow()) return "pixels are wide";
  if (const char* const reason = check_separable(lowered)) return reason;
  if (axis.adaptive || is_identity(axis)) return "the width has no fixed window";
  if (!geometry.is_forward && axis.stride > 1) return "going backward, it needs a stride of 1";
  if (axis.span() > 4096) return "a padded row would not fit in scratch";
  if (axis.stride > 32) return "most of the results at stride 1 would be dropped";
  divide_gradients_first(lowered, pipeline);
  if (lowered.reducer().reading == Reading::any) copy_first_if_dear(lowered, pipeline);
  add_each_axis(lowered, pipeline, add_width);
  return nullptr;
}

}  // namespace pool
