// The driver of the forward kernels that read the source directly. An item is one of the Bands of
// the output; its rows whose windows are clipped alike go to the kernel at once.
#pragma once

#include "cpu/kernels/tuned/choose.hpp"

POOL_BEGIN_VECTOR_CODE

// Positions count elements from the start of their tensor.
struct RowRun {
  int64_t source;       // of the first of `window`'s rows, for the first output row
  int64_t destination;  // of the first output row
  int64_t images;       // that have these rows pooled, from this one on
  int64_t rows;
  Range columns;
  int64_t limit;  // unless images are grouped, junk stored up to here will be overwritten
  WindowRows window;
};

struct RowRunSettings {
  Images images;
  ReductionSettings reduction;
  void (*pool_rows)(const Problem&, const RowRunSettings&, const Buffers&, const RowRun&);
  Bands bands;
};

// Fills all of the schedule and its settings but `pool_rows`; null if the problem does not suit.
RowRunSettings* schedule_row_runs(const Problem& problem, Schedule& schedule, bool groups_images);

POOL_END_VECTOR_CODE
