#include "cpu/kernels/tuned/row_runs.hpp"

POOL_BEGIN_VECTOR_CODE
namespace {

void run(const Problem& problem, const Schedule& schedule, const Buffers& buffers, int64_t begin,
         int64_t end) {
  const auto& settings = schedule.settings<RowRunSettings>();
  const Images& images = settings.images;
  const Bands& bands = settings.bands;
  const auto& [z, y, x] = images.axes;
  const int64_t row_size = x.output * images.lanes;
  const Range interior = images.interior[1];
  const Odometer<3> stop(end, {images.count * z.output, bands.count, bands.segments});
  const int64_t range_end = (stop.digits[0] * y.output + stop.digits[1] * bands.rows) * row_size;
  Odometer<4> position(begin, {bands.image_groups, z.output, bands.count, bands.segments});
  const auto& [group, slice, band, segment] = position.digits;
  RowRun rows;
  int64_t found = -1;  // the row whose window is at hand
  for (int64_t item = begin; item < end; ++item, position.advance()) {
    const int64_t image = group * bands.images;
    rows.images = std::min(bands.images, images.count - image);
    const int64_t band_end = std::min((band + 1) * bands.rows, y.output);
    const int64_t column = segment * bands.segment_length;
    rows.columns = {column, std::min(column + bands.segment_length, x.output)};
    for (int64_t row = band * bands.rows; row < band_end; row += rows.rows) {
      if (found != slice * y.output + row) {
        found = slice * y.output + row;
        rows.window.find(problem, images.lanes, window_of(z, slice), window_of(y, row));
      }
      rows.source = image * images.source_size + rows.window.first;
      rows.destination = image * images.destination_size + found * row_size;
      rows.rows = contains(interior, row) ? std::min(interior.end, band_end) - row : 1;
      rows.limit =
          bands.segments > 1 ? rows.destination + rows.columns.end * images.lanes : range_end;
      settings.pool_rows(problem, settings, buffers, rows);
    }
    for (int64_t done = 0; images.needs_finishing && done < rows.images; ++done) {
      finish_output(problem, images, buffers, image + done,
                    (slice * y.output + band * bands.rows) * row_size + column * images.lanes,
                    (band_end - band * bands.rows) * (rows.columns.end - column) * images.lanes);
    }
  }
}

}  // namespace

RowRunSettings* schedule_row_runs(const Problem& problem, Schedule& schedule, bool groups_images) {
  auto& settings = schedule.make_settings<RowRunSettings>();
  Images& images = settings.images;
  if (!describe(problem, images, schedule) || !WindowRows::can_hold(problem)) return nullptr;
  stack_images(images);
  const auto& [z, y, x] = images.axes;
  settings.reduction = reduction_settings(problem);
  settings.bands = cut_into_bands(images, z.output, y.output, x.output,
                                  images.source_size / z.input / y.output / x.output + images.lanes,
                                  groups_images);
  schedule.items =
      settings.bands.image_groups * z.output * settings.bands.count * settings.bands.segments;
  schedule.run = run;
  return &settings;
}

POOL_END_VECTOR_CODE
