#include "cpu/ops/arrays/selecting.hpp"

#include <algorithm>
#include <limits>

#include "common/arithmetic.hpp"
#include "cpu/ops/arrays/copies.hpp"
#include "cpu/ops/arrays/reading.hpp"

namespace pool::arrays {
namespace {

class Selection {
 public:
  explicit Selection(Workspace& workspace) : workspace_(workspace) {}

  void run() {
    const int64_t elements = taps_ * count_;
    read_elements(workspace_, workspace_.elements);
    passes_.to_keys(workspace_.elements, elements, workspace_.recipe.coding);
    if (taps_ <= most_selected_taps) {
      select_in_lanes();
    } else {
      visit_type(signed_type(), [&]<class Key>(Key) {
        if constexpr (std::is_integral_v<Key> && std::is_signed_v<Key>) select_one_by_one<Key>();
      });
    }
    if (!takes_modes_) sum_middles();
  }

 private:
  DataType signed_type() const {
    using enum DataType;
    return bytes_ == 1 ? s8 : bytes_ == 2 ? s16 : bytes_ == 4 ? s32 : s64;
  }
  std::byte* plane(int number) const { return workspace_.results.at(number, 0).first; }

  // The tile's dense input, as its blocks' first taps.
  Strided blocks_in(void* first, int64_t bytes) const {
    Strided view = dense_view(static_cast<std::byte*>(first), workspace_.inputs, grid_.rank, bytes);
    for (int axis = 0; axis < grid_.rank; ++axis) view.strides[axis] *= grid_.storage[axis].size;
    return view;
  }
  GridBox block() const {
    GridBox box;
    for (int axis = 0; axis < grid_.rank; ++axis) box[axis] = {0, grid_.storage[axis].size};
    return box;
  }

  States by_tap(std::byte* from, const Planes& room) const {
    const States planes = {room.start, round_up(count_ * bytes_, 64)};
    const Strided dense = dense_view(from, workspace_.inputs, grid_.rank, bytes_);
    Strided source = blocks_in(from, bytes_);
    Strided target = dense_view(nullptr, workspace_.outputs, grid_.rank, bytes_);
    const GridBox taps = block();
    for (int64_t tap = 0; tap < taps_; ++tap) {
      source.first = from + offset_of(tap, taps, grid_.rank, dense);
      target.first = planes.first + tap * planes.distance;
      copy_box(passes_, target, source, workspace_.outputs, grid_.rank);
    }
    return planes;
  }

  void select_in_lanes() const {
    Selecting blocks = {
        by_tap(workspace_.elements, workspace_.leaves[0]), {}, taps_, count_, has_nan_};
    if (workspace_.may_lack_elements) {
      const DataType flags = bytes_ == 1 ? DataType::u8 : signed_type();
      convert(workspace_.passes, DataType::u8, workspace_.present, flags, workspace_.elements,
              taps_ * count_);
      blocks.present = by_tap(workspace_.elements, workspace_.leaves[1]);
      count_present(blocks.present, flags);
    }
    takes_modes_ ? passes_.find_modes(blocks, plane(0))
                 : passes_.find_middles(blocks, plane(lower_middles), plane(upper_middles));
  }

  void count_present(States flags, DataType type) const {
    const FoldPasses& sum = workspace_.passes.of_width(std::max(bytes_, 2)).sum;
    // No count passes 255, so pairs of bytes add up as one number.
    sum.combine({plane(0), 0}, 1, divide_up(count_ * bytes_, sum.bytes),
                {flags, taps_, flags.distance / sum.bytes, 0}, {});
    if (bytes_ == 1)
      return convert(workspace_.passes, type, plane(0), DataType::s16, plane(selected_counts),
                     count_);
    workspace_.passes.of_width(2).copy(
        {plane(selected_counts), plane(0), 1, count_, 0, 0, 2, bytes_});
  }

  template <class Key>
  void select_one_by_one() const {
    auto* const keys = reinterpret_cast<Key*>(workspace_.leaves[0].start);
    auto* const flags = reinterpret_cast<uint8_t*>(workspace_.leaves[1].start);
    const GridBox taps = block();
    const auto copy_block = [&](int64_t number, void* from, int bytes, void* to) {
      Strided source =
          dense_view(static_cast<std::byte*>(from), workspace_.inputs, grid_.rank, bytes);
      source.first += offset_of(number, workspace_.outputs, grid_.rank, blocks_in(from, bytes));
      copy_box(workspace_.passes.of_width(bytes),
               dense_view(static_cast<std::byte*>(to), taps, grid_.rank, bytes), source, taps,
               grid_.rank);
    };
    for (int64_t number = 0; number < count_; ++number) {
      copy_block(number, workspace_.elements, bytes_, keys);
      auto present = static_cast<int32_t>(taps_);
      if (workspace_.may_lack_elements) {
        copy_block(number, workspace_.present, 1, flags);
        present = 0;
        for (int64_t tap = 0; tap < taps_; present += flags[tap++]) keys[present] = keys[tap];
        const DataType type = workspace_.recipe.count_type;
        convert(workspace_.passes, DataType::s32, &present, type,
                plane(selected_counts) + number * traits(type).bytes, 1);
      }
      select_among(std::span(keys, std::max(present, 1)), number);
    }
  }

  template <class Key>
  void select_among(std::span<Key> keys, int64_t number) const {
    const auto result = [&](int which) -> Key& {
      return reinterpret_cast<Key*>(plane(which))[number];
    };
    if (takes_modes_) {
      std::ranges::sort(keys);
      int64_t most = 0;
      for (auto run = keys.begin(), end = run; run != keys.end(); run = end) {
        end = std::find_if(run, keys.end(), [&](Key key) { return key != *run; });
        if (end - run > most) most = end - run, result(0) = *run;
      }
      return;
    }
    const auto upper = keys.begin() + keys.size() / 2;
    std::ranges::nth_element(keys, upper);
    constexpr Key nan = std::numeric_limits<Key>::max();
    result(lower_middles) = keys.size() % 2 != 0 ? *upper : *std::max_element(keys.begin(), upper);
    result(upper_middles) =
        has_nan_ && std::find(upper, keys.end(), nan) != keys.end() ? nan : *upper;
  }

  void sum_middles() const {
    const Summing& summing = workspace_.recipe.summing;
    const ArrayPasses& passes = workspace_.passes;
    const FoldPasses& sum = summing.work == DataType::f64
                                ? passes.real_sum
                                : passes.of_width(traits(summing.work).bytes).sum;
    const int64_t distance = workspace_.results.distance;
    for (const int middle : {lower_middles, upper_middles})
      passes_.from_keys(plane(middle), count_, workspace_.recipe.coding);
    start_sums(workspace_, plane(lower_middles), count_, {plane(0), distance});
    // The second's words take the place of both, from a copy.
    std::copy_n(plane(upper_middles), count_ * bytes_, workspace_.elements);
    start_sums(workspace_, workspace_.elements, count_, {plane(lower_middles), distance});
    for (int word = 0; word < (summing.method == Method::words ? 2 : 1); ++word) {
      const States total = {plane(word), 0};
      sum.combine(total, 1, count_, {total, 1, 0, 0}, {{plane(lower_middles + word), 0}, 1, 0, 0});
    }
  }

  Workspace& workspace_;
  const Grid& grid_ = workspace_.grid;
  const DataTypeTraits type_ = traits(workspace_.request.arrays[input].type);
  const int bytes_ = type_.bytes;
  const WidthPasses& passes_ = workspace_.passes.of_width(bytes_);
  const int64_t taps_ = grid_.window_elements;
  const int64_t count_ = workspace_.outputs.volume(0, grid_.rank);
  const bool takes_modes_ = workspace_.request.statistic == Statistic::mode;
  const bool has_nan_ = type_.is_float;
};

}  // namespace

void select_in_tile(Workspace& workspace) { Selection(workspace).run(); }

}  // namespace pool::arrays
