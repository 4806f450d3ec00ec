#include "cpu/stages/context.hpp"

#include "cpu/exec/replay.hpp"

namespace pool {

void Context::run(AreaFunction pass, Area& area, const Loop& innermost, const LoopNest& nest) const {
  constexpr int inner_loops = 3;
  area.loops[0] = innermost;
  for (int number = 0; number < inner_loops; ++number) area.loops[number + 1] = nest[number];
  const auto run_once = [&] { replay == nullptr ? pass(area) : replay->add(pass, area); };
  if (nest.size() <= inner_loops) return run_once();
  const Loop first = {1, area.from, area.to, area.index};
  nest.for_each(
      [&](int64_t from, int64_t to, int64_t index) {
        area.from = first.from + from, area.to = first.to + to, area.index = first.index + index;
        run_once();
      },
      inner_loops);
}

Area StageJob::blank_area() const {
  Area area;
  area.from_values = from.values;
  area.from_indices = from.indices;
  area.to_values = to.values;
  area.to_indices = to.indices;
  area.from = from.first;
  area.to = to.first;
  area.readable_from = from.readable_from;
  area.readable = from.readable;
  area.ahead = role <= Role::first && from.values == context.buffers.input ? context.lowered.ahead : 0;
  area.is_last = is_last();
  area.has_byte_indices = is_last() && context.lowered.index_type == DataType::u8;
  area.constants = context.constants;
  return area;
}

}  // namespace pool
