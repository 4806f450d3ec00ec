#include "cpu/kernels/tuned/row_runs.hpp"

#include "common/arithmetic.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

void run(const Problem& problem, const Schedule& schedule, const Buffers& buffers, int64_t begin,
         int64_t end) {
  const auto& settings = schedule.settings<RowRunSettings>();
  const Images& images = settings.images;
  const auto& [z, y, x] = problem.axes;
  const int64_t row_size = x.output * images.lanes;
  const bool is_segmented = settings.segments > 1;
  Odometer<4> position(begin, {images.count, z.output, y.output, settings.segments});
  const auto& [image, slice, row, segment] = position.digits;
  RowRun rows;
  int64_t found_slice = -1;
  int64_t found_row = -1;
  for (int64_t item = begin; item < end; item += rows.rows) {
    if (slice != found_slice || row != found_row) {
      rows.window.find(problem, images.lanes, window_of(z, slice), window_of(y, row));
      found_slice = slice;
      found_row = row;
    }
    const int64_t first = (slice * y.output + row) * row_size;
    rows.source = image * images.source_size + rows.window.first;
    rows.destination = image * images.destination_size + first;
    rows.rows = contains(images.interior[1], row)
                    ? std::min({images.interior[1].end - row, end - item, settings.most_rows})
                    : 1;
    const int64_t column = segment * settings.segment_width;
    rows.columns = {column, std::min(column + settings.segment_width, x.output)};
    rows.limit = is_segmented ? rows.destination + rows.columns.end * images.lanes : end * row_size;
    settings.pool_rows(problem, settings, buffers, rows);
    if (images.needs_finishing) {
      finish_output(problem, images, buffers, image, first + column * images.lanes,
                    rows.rows * (rows.columns.end - column) * images.lanes);
    }
    is_segmented ? position.advance() : position.advance(2, rows.rows);
  }
}

}  // namespace

RowRunSettings* schedule_row_runs(const Problem& problem, Schedule& schedule) {
  auto& settings = schedule.make_settings<RowRunSettings>();
  Images& images = settings.images;
  if (!describe(problem, images, schedule) || !WindowRows::can_hold(problem)) return nullptr;
  const auto& [z, y, x] = problem.axes;
  settings.reduction = reduction_settings(problem);
  settings.segment_width =
      segment_length(images.count * z.output * y.output, x.output, images.lanes);
  settings.segments = divide_up(x.output, settings.segment_width);
  settings.most_rows =
      settings.segments > 1 ? 1 : rows_at_once(images, y.stride * x.input * images.lanes);
  schedule.items = images.count * z.output * y.output * settings.segments;
  schedule.run = run;
  return &settings;
}

POOL_END_VECTOR_CODE
