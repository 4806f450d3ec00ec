// 3.x: asking whether verbose lines are printed.
#include "api/onednn/exports/boundary.hpp"

extern "C" c::Status dnnl_verbose_profiling_enabled(int* enabled) {
  return call([&] {
    NEED(enabled) =
        is_logged(generation, Event::execution) || is_logged(generation, Event::creation) ? 1 : 0;
  });
}
