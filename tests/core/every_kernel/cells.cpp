#include "core/every_kernel/cells.hpp"

#include <map>

namespace pool::test {
namespace {

using enum Length;

// What a pass lays its lanes along.
int64_t contiguous(const Area& area) { return area.length; }
int64_t span(const Area& area) { return area.line.kernel; }
int64_t row(const Area& area) { return area.line.outputs * area.length; }

// Which lengths a variant can be given.
struct Given {
  Reducer reducer;
  int lanes;
  Length length;
};

bool any(const Given& /*given*/) { return true; }
bool full(const Given& given) { return given.length >= one; }
bool of_sums(const Given& given) { return given.reducer.fold == Fold::add; }
bool of_means(const Given& given) { return !matches_codes(given.reducer.reading); }
bool of_wide_sums(const Given& given) { return of_sums(given) && given.length == several; }
bool in_pairs(const Given& given) {
  return given.length >= two && !keeps_codes(given.reducer.fold);
}
// A mean of bytes has so few taps that only lone results and very wide pixels are streamed.
bool streamed(const Given& given) {
  const Reducer& reducer = given.reducer;
  const bool is_byte_mean = of_sums(given) && reducer.work == DataType::s16 &&
                            reducer.reading == Reading::plain &&
                            reducer.writing != Writing::requantized;
  return given.length != two || !is_byte_mean;
}
// A lone pixel has no gaps, and its window no stride. Narrow pixels of one lane lie along the row.
bool over_one_element(const Given& given) { return full(given) || given.lanes > 2; }
bool of_several_sums(const Given& given) { return of_sums(given) && over_one_element(given); }
bool full_or_half_block(const Given& given) {
  return full(given) || (given.length == half && given.lanes == 16);
}
bool narrow_means(const Given& given) { return of_means(given) && !full_or_half_block(given); }

// Which areas a variant takes.
bool always(const Area& /*area*/) { return true; }
template <int Count>
bool has_taps(const Area& area) {
  return area.tap_count == Count;
}
// An area without taps only writes the reducer's start.
bool has_any_taps(const Area& area) { return area.tap_count > 0; }
bool has_plain_spans(const Area& area) {
  return area.tap_count == 1 && area.loops[0].count >= 4 && area.loops[0].to == 1;
}
bool is_packed(const Area& area) { return area.line.packing > 1; }
bool is_gathered(const Area& area) { return is_packed(area) && area.line.stride > 1; }
bool is_unpacked(const Area& area) { return !is_packed(area); }
bool is_packed_in_order(const Area& area) { return is_packed(area) && area.line.stride == 1; }
template <int Kernel, int Stride, int Rows = 0>
bool has_window(const Area& area) {
  return area.line.kernel == Kernel && area.line.stride == Stride &&
         (Rows == 0 || area.tap_count == Rows);
}
bool has_wide_stencil(const Area& area) {
  const auto loses_little = [](const Line& line) {
    return line.outputs >= 2 && line.start >= -1 && line.start + line.outputs < line.inputs;
  };
  return is_unpacked(area) && loses_little(area.line) && loses_little(area.rows);
}
template <int Count>
bool repeats(const Area& area) {
  return area.line.outputs == Count;
}
bool overlaps_much(const Area& area) {
  return is_unpacked(area) && area.line.kernel > 3 * area.line.stride;
}
template <int Kernel, int Stride, int Phase, bool IsPacked>
bool has_period(const Area& area) {
  return has_window<Kernel, Stride>(area) && (area.line.start - Phase) % Stride == 0 &&
         is_packed(area) == IsPacked;
}

struct Variant {
  Pass pass;
  const char* name;
  bool (*takes)(const Area&);
  int64_t (*length_of)(const Area&);
  bool (*can_be)(const Given&);
};

// These follow the dispatch at the end of each pass's file. An area belongs to the first that fits.
constexpr Variant variants[] = {
    {Pass::windows, "windows of 1 tap", has_taps<1>, contiguous, full},
    {Pass::windows, "windows of 2 taps", has_taps<2>, contiguous, full},
    {Pass::windows, "windows of 3 taps", has_taps<3>, contiguous, full},
    {Pass::windows, "windows of 4 taps", has_taps<4>, contiguous, full},
    {Pass::windows, "windows of 5 taps", has_taps<5>, contiguous, full},
    {Pass::windows, "windows of 8 taps", has_taps<8>, contiguous, full},
    {Pass::windows, "windows of 9 taps", has_taps<9>, contiguous, full},
    {Pass::windows, "windows", has_any_taps, contiguous, any},
    {Pass::stream, "stream", always, contiguous, streamed},
    {Pass::spans, "spans of one row", has_plain_spans, span, any},
    {Pass::spans, "spans", has_any_taps, span, any},
    {Pass::roll, "roll", always, contiguous, full},
    {Pass::slide, "slide", always, contiguous, any},
    {Pass::scan, "scan", always, row, over_one_element},
    {Pass::pick, "pick at a stride", is_gathered, row, any},
    {Pass::pick, "pick at stride 1", is_packed_in_order, row, of_several_sums},
    {Pass::pick, "pick of wide pixels", is_unpacked, contiguous, of_wide_sums},
    {Pass::pick, "pick of pixels", is_unpacked, row, over_one_element},
    {Pass::halving, "halving of 2x2", has_window<2, 2, 2>, row, any},
    {Pass::halving, "halving of 3x3", has_window<3, 2, 3>, row, over_one_element},
    {Pass::halving, "halving of 2", has_window<2, 2>, row, any},
    {Pass::halving, "halving of 3", has_window<3, 2>, row, over_one_element},
    {Pass::halving, "halving of 3 at stride 3", has_window<3, 3>, row, any},
    {Pass::halving, "halving of 4", has_window<4, 4>, row, any},
    {Pass::stencil, "stencil of wide pixels", has_wide_stencil, contiguous, in_pairs},
    {Pass::stencil, "stencil of 3x3", has_window<3, 1>, row, over_one_element},
    {Pass::stencil, "stencil of 5x5", has_window<5, 1>, row, over_one_element},
    {Pass::fill, "fill of 2", repeats<2>, contiguous, full_or_half_block},
    {Pass::fill, "fill of 3", repeats<3>, contiguous, full_or_half_block},
    {Pass::fill, "fill of 4", repeats<4>, contiguous, full_or_half_block},
    {Pass::fill, "fill", always, contiguous, full_or_half_block},
    {Pass::fill, "fill of narrow pixels", always, contiguous, narrow_means},
    {Pass::spread, "spread along rows", is_packed, row, any},
    {Pass::spread, "spread of long windows", overlaps_much, contiguous, of_means},
    {Pass::spread, "spread", is_unpacked, contiguous, any},
    {Pass::spread_short, "spread_short of 3 at 1 along rows", has_period<3, 1, 0, true>, row, any},
    {Pass::spread_short, "spread_short of 2 along rows", has_period<2, 2, 0, true>, row, any},
    {Pass::spread_short, "spread_short of 3 along rows", has_period<3, 2, 0, true>, row, any},
    {Pass::spread_short, "spread_short of 3 along odd rows", has_period<3, 2, 1, true>, row,
     over_one_element},
    {Pass::spread_short, "spread_short of 3 at 1", has_period<3, 1, 0, false>, contiguous, full},
    {Pass::spread_short, "spread_short of 2", has_period<2, 2, 0, false>, contiguous,
     over_one_element},
    {Pass::spread_short, "spread_short of 3", has_period<3, 2, 0, false>, contiguous,
     over_one_element},
    {Pass::spread_short, "spread_short of 3 in odd rows", has_period<3, 2, 1, false>, contiguous,
     over_one_element},
};

std::optional<Length> class_of(int64_t length, int64_t lanes) {
  if (length < 1 || (length > 2 * lanes && length < 4 * lanes)) return std::nullopt;
  if (length < lanes) return 2 * length == lanes ? half : part;
  return length == lanes ? one : length <= 2 * lanes ? two : several;
}

template <class Enum>
std::string name_of(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<int>(value)];
}

}  // namespace

Functions::Functions(const Routines& routines) : routines_(routines) {
  for (int pass = 0; pass < pass_count; ++pass) {
    std::map<AreaFunction, int> known;
    for (int entry = 0; entry < reducer_count * role_count; ++entry) {
      const Slot slot = {static_cast<Pass>(pass), entry / role_count,
                         static_cast<Role>(entry % role_count)};
      const AreaFunction function = routines.find(slot.pass, slot.reducer, slot.role);
      if (function == nullptr) continue;
      const auto [place, is_new] = known.emplace(function, count());
      if (is_new) slots_.emplace_back();
      slots_[place->second].push_back(slot);
      numbers_[pass][slot.reducer][entry % role_count] = place->second;
    }
  }
}

Reducer Functions::reducer_of(int function) const {
  const Slot& slot = slots_[function].front();
  return in_role(reducers[slot.reducer], slot.role);
}

int Functions::lanes_of(int function) const {
  return routines_.vector_bytes / traits(reducer_of(function).work).bytes;
}

std::vector<Cell> Functions::cells_of(int function) const {
  const int lanes = lanes_of(function);
  std::vector<Cell> cells;
  for (int variant = 0; variant < std::ssize(variants); ++variant) {
    if (variants[variant].pass != slots_[function].front().pass) continue;
    for (const Length length : {part, half, one, two, several}) {
      // All that is under two lanes is half of them.
      if ((length != part || lanes > 2) &&
          variants[variant].can_be({reducer_of(function), lanes, length}))
        cells.push_back({function, variant, length});
    }
  }
  return cells;
}

std::optional<Cell> Functions::cell_of(const Slot& slot, const Area& area) const {
  const int function =
      numbers_[static_cast<int>(slot.pass)][slot.reducer][static_cast<int>(slot.role)];
  const int lanes = lanes_of(function);
  for (int number = 0; number < std::ssize(variants); ++number) {
    const Variant& variant = variants[number];
    if (variant.pass != slot.pass || !variant.takes(area)) continue;
    const std::optional<Length> length = class_of(variant.length_of(area), lanes);
    if (!length) break;
    if (variant.can_be({reducer_of(function), lanes, *length}))
      return Cell{function, number, *length};
  }
  return std::nullopt;
}

std::string Functions::describe(int function) const {
  const Slot& slot = slots_[function].front();
  const Reducer& reducer = reducers[slot.reducer];
  return std::string(isa_name(routines_.isa)) + ", pass " +
         std::to_string(static_cast<int>(slot.pass)) + ", reducer " + std::to_string(slot.reducer) +
         " (" + traits(reducer.element).name + " in " + traits(reducer.work).name + " to " +
         traits(reducer.result).name + "), role " +
         name_of(slot.role, {"whole", "first", "middle", "last"});
}

std::string Functions::describe(const Cell& cell) const {
  return describe(cell.function) + ": " + variants[cell.variant].name + ", on " +
         name_of(cell.length, {"part of a vector", "half a vector", "one vector",
                               "up to two vectors", "several vectors"});
}

}  // namespace pool::test
