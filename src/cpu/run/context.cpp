#include "cpu/run/context.hpp"

#include "cpu/run/recording.hpp"

namespace pool {

void Context::run(AreaFunction pass, Area& area, const Extent& innermost, const Nest& nest) const {
  constexpr int inner_loops = 3;
  area.loops[0] = innermost;
  for (int number = 0; number < inner_loops; ++number) area.loops[number + 1] = nest[number];
  const auto run_once = [&] { recording == nullptr ? pass(area) : recording->add(pass, area); };
  if (nest.size() <= inner_loops) return run_once();
  const Extent first = {1, area.from, area.to, area.code};
  nest.for_each(
      [&](int64_t from, int64_t to, int64_t code) {
        area.from = first.from + from, area.to = first.to + to, area.code = first.code + code;
        run_once();
      },
      inner_loops);
}

Area Job::blank_area() const {
  Area area;
  area.from_values = from.values;
  area.from_codes = from.codes;
  area.to_values = to.values;
  area.to_codes = to.codes;
  area.from = from.first;
  area.to = to.first;
  area.readable_from = from.readable_from;
  area.readable = from.readable;
  area.ahead = role <= Role::first && from.values == context.buffers.input ? context.task.ahead : 0;
  area.is_last = is_last();
  area.has_byte_codes = is_last() && context.task.index_type == DataType::u8;
  area.constants = context.constants;
  return area;
}

}  // namespace pool
