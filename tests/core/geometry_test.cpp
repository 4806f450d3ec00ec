// Layouts, overlap and windows against enumeration.
#include <gtest/gtest.h>

#include <set>

#include "common/arithmetic.hpp"
#include "common/overlap.hpp"
#include "core/describe.hpp"
#include "core/random_layout.hpp"
#include "core/refusal.hpp"
#include "core/rounds.hpp"
#include "core/taps.hpp"
#include "core/tensor_data.hpp"

namespace pool::test {
namespace {

using Sizes = std::vector<int64_t>;

Sizes random_sizes(Random& random, int64_t rank, int64_t limit) {
  Sizes sizes(rank);
  for (int64_t& size : sizes) size = random.between(1, limit);
  return sizes;
}

// Padding included.
Sizes offsets_of(const Layout& layout) {
  Sizes offsets;
  for_each_position(layout.rank, layout.padded_sizes, [&](const Dims& position) {
    offsets.push_back(layout.offset_of_padded(position));
  });
  return offsets;
}

bool has_repeats(const Sizes& offsets) {
  return std::set(offsets.begin(), offsets.end()).size() < offsets.size();
}

TEST(Layout, GivesKnownOffsets) {
  const Sizes sizes = {2, 11, 3, 5};
  const Dims position = {1, 9, 2, 3};
  EXPECT_EQ(layout_of(Format::plain, sizes).offset_of(position), 165 + 9 * 15 + 13);
  EXPECT_EQ(layout_of(Format::channels_last, sizes).offset_of(position), 165 + 13 * 11 + 9);
  EXPECT_EQ(layout_of(Format::blocked_8, sizes).offset_of(position), 240 + 120 + 13 * 8 + 1);
  // Two blocks on one axis: 4b2a2b.
  const Layout nested =
      dense_layout(Sizes{3, 9}, std::array{0, 1}, std::array<Block, 3>{{{1, 4}, {0, 2}, {1, 2}}});
  EXPECT_EQ(nested.padded_sizes, (Dims{4, 16}));
  EXPECT_EQ(nested.offset_of({1, 5}), 2 * 4 + 2 + 1);
  EXPECT_EQ(nested.offset_of({2, 8}), 32 + 16);
}

TEST(Layout, HoldsEachElementOnceWithinItsExtent) {
  Random random(first_seed());
  for (int64_t round = 0; round < scaled_rounds(500); ++round) {
    const Sizes sizes = random_sizes(random, random.between(3, 5), 3);
    const Layout layout = arbitrary_layout(random, sizes);
    SCOPED_TRACE(describe(DataType::u8, layout));
    const Sizes offsets = offsets_of(layout);
    ASSERT_FALSE(has_repeats(offsets) || may_overlap_itself(layout));
    ASSERT_EQ(std::ranges::max(offsets) + 1, layout.offset + layout.extent());
    ASSERT_EQ(offsets_of(with_three_spatial_axes(layout)), offsets);
    const Layout dense = dense_layout_like(layout, sizes);
    ASSERT_EQ(dense.extent(), dense.padded_element_count());
    ASSERT_EQ(offsets_of(dense_layout_like(dense, sizes)), offsets_of(dense));
  }
}

bool lies_in_lanes(const Layout& layout, int64_t lanes) {
  const Dims& sizes = layout.sizes;
  const int64_t groups = divide_up(sizes[1], lanes);
  const int64_t pixels = sizes[2] * sizes[3] * sizes[4];
  bool matches = layout.extent() == sizes[0] * groups * pixels * lanes;
  for_each_position(layout, [&](const Dims& at) {
    const int64_t pixel = (at[2] * sizes[3] + at[3]) * sizes[4] + at[4];
    const int64_t image = at[0] * groups + at[1] / lanes;
    matches &=
        layout.offset_of(at) - layout.offset == (image * pixels + pixel) * lanes + at[1] % lanes;
  });
  return matches;
}

TEST(Layout, HasDenseLanesOnlyWhereKernelsMayAssumeThem) {
  Random random(first_seed());
  for (int64_t round = 0; round < scaled_rounds(3000); ++round) {
    Sizes sizes = random_sizes(random, 5, 2);
    sizes[1] = random.between(1, 17);
    const bool is_usual = random.one_in(3);
    const Layout layout = is_usual ? layout_of(random.up_to(Format::blocked_16), sizes)
                                   : arbitrary_layout(random, sizes);
    ASSERT_TRUE(!is_usual || has_dense_lanes(layout, dense_lanes(layout)))
        << describe(DataType::u8, layout);
    for (int64_t lanes = 1; lanes <= 32; ++lanes) {
      ASSERT_TRUE(!has_dense_lanes(layout, lanes) || lies_in_lanes(layout, lanes))
          << lanes << " lanes, " << describe(DataType::u8, layout);
    }
  }
}

TEST(Layout, RefusesWhatCannotBeIndexed) {
  const std::pair<void (*)(Layout&), const char*> cases[] = {
      {[](Layout& layout) { layout.rank = -1; }, "rank"},
      {[](Layout& layout) { layout.rank = 13; }, "rank"},
      {[](Layout& layout) { layout.block_count = 13; }, "inner blocks"},
      {[](Layout& layout) { layout.block_axes[0] = 3; }, "bad axis"},
      {[](Layout& layout) { layout.block_sizes[0] = 0; }, "bad axis or size"},
      {[](Layout& layout) { layout.block_sizes[0] = INT64_MAX; }, "too large"},
      {[](Layout& layout) { layout.sizes[0] = INT64_MIN; }, "negative"},
      {[](Layout& layout) { layout.sizes[1] = 9; }, "padded size"},
      {[](Layout& layout) { layout.padded_offsets[1] = 6; }, "padded size"},
      {[](Layout& layout) { layout.strides[2] = -1; }, "stride"},
      {[](Layout& layout) { layout.strides[2] = max_extent; }, "too large"},
      {[](Layout& layout) { layout.offset = -1; }, "offset"},
      {[](Layout& layout) { layout.offset = max_extent / 4; }, "too large"},
  };
  for (const auto& [damage, cause] : cases) {
    Layout layout = layout_of(Format::blocked_8, Sizes{2, 3, 4});
    damage(layout);
    EXPECT_TRUE(refuses([&] { validate(layout, DataType::f32, "it"); }, cause)) << cause;
  }
  EXPECT_TRUE(refuses([] { row_major_layout(Sizes(13, 1)); }, "rank 13"));
  EXPECT_TRUE(refuses([] { row_major_layout(Sizes(3, 1 << 21)); }, "too large"));
  EXPECT_TRUE(refuses([] { channels_last_layout(Sizes{1, -1, 1}); }, "negative"));
  EXPECT_TRUE(refuses([] { dense_layout(Sizes{1, 1}, std::array{0, 0}); }, "format"));
  EXPECT_TRUE(refuses([] { strided_layout(Sizes{1, 1}, Sizes{1}); }, "one stride"));
  EXPECT_TRUE(refuses(
      [] {
        with_three_spatial_axes(row_major_layout(Sizes{1, 1}));
      },
      "rank 3 to 5"));
}

bool share_bytes(const PlacedTensor& first, const PlacedTensor& second) {
  std::set<const char*> bytes;
  size_t total = 0;
  for (const PlacedTensor& tensor : {first, second}) {
    const int size = traits(tensor.type).bytes;
    std::set<const char*> own;
    for (const int64_t offset : offsets_of(tensor.layout)) {
      for (int byte = 0; byte < size; ++byte) {
        own.insert(static_cast<const char*>(tensor.base) + offset * size + byte);
      }
    }
    total += own.size();
    bytes.merge(own);
  }
  return bytes.size() < total;
}

const char memory[4096] = {};

TEST(Overlap, IsNeverMissed) {
  Random random(first_seed());
  const auto any_layout = [&] {
    Sizes strides(random.between(1, 3));
    for (int64_t& stride : strides) stride = random.pick({0, 1, 2, 3, 4, 6, 8, 12, 24});
    return strided_layout(random_sizes(random, std::ssize(strides), 3), strides);
  };
  for (int64_t round = 0; round < scaled_rounds(20000); ++round) {
    const Layout layouts[] = {any_layout(), any_layout()};
    ASSERT_TRUE(may_overlap_itself(layouts[0]) || !has_repeats(offsets_of(layouts[0])));
    const PlacedTensor first{layouts[0], random_type(random), memory + 32};
    const PlacedTensor second{layouts[1], random_type(random), memory + random.between(0, 64)};
    ASSERT_TRUE(may_overlap(first, second) || !share_bytes(first, second)) << "round " << round;
  }
}

TEST(Overlap, IsExactForBoxesCutFromOneParent) {
  Random random(first_seed());
  for (int64_t round = 0; round < scaled_rounds(3000); ++round) {
    const Layout parent =
        layout_of(random.up_to(Format::channels_last), random_sizes(random, 4, 4));
    Layout boxes[] = {parent, parent};
    for (Layout& box : boxes) {
      for (int axis = 0; axis < 4; ++axis) {
        box.sizes[axis] = box.padded_sizes[axis] = random.between(1, parent.sizes[axis]);
        box.offset += random.between(0, parent.sizes[axis] - box.sizes[axis]) * box.strides[axis];
      }
    }
    const PlacedTensor first{boxes[0], DataType::f16, memory};
    const PlacedTensor second{boxes[1], DataType::f16, memory};
    ASSERT_EQ(may_overlap(first, second), share_bytes(first, second))
        << describe(first.type, boxes[0]) << "\n"
        << describe(second.type, boxes[1]);
  }
}

bool window_matches(const Axis& axis, int64_t output) {
  const std::vector<Tap> taps = taps_of_output(axis, output);
  const Window window = axis.window(output);
  if (window.count != std::ssize(taps) || window.padded_count != padded_tap_count(axis, output))
    return false;
  if (!taps.empty() && (window.first != taps[0].input || window.first_tap != taps[0].number))
    return false;
  const Range interior = axis.interior();
  return axis.adaptive ||
         (output >= interior.begin && output < interior.end) == (window.count == axis.kernel);
}

bool coverage_matches(const Axis& axis, int64_t input) {
  const Range range = axis.outputs_covering(input);
  Axis solid = axis;
  solid.kernel = axis.span();
  solid.dilation = 1;
  const std::vector<Tap> taps = taps_on_input(solid, input);
  return range.end - range.begin == std::ssize(taps) &&
         (taps.empty() || range.begin == taps[0].output);
}

TEST(Windows, MatchEverySmallGeometry) {
  for_each_position(7, {7, 6, 4, 3, 3, 6, 4}, [](const Dims& choice) {
    Axis axis{choice[0],     choice[1] + 1, choice[2] + 1,    choice[3] + 1,
              choice[4] + 1, choice[5],     2 * choice[6] - 3};
    if (choice == Dims{choice[0], choice[1]})
      axis = {.input = axis.input, .output = axis.output, .adaptive = true};
    bool matches = true;
    for (int64_t output = 0; output < axis.output; ++output)
      matches &= window_matches(axis, output);
    for (int64_t input = 0; input < axis.input; ++input) matches &= coverage_matches(axis, input);
    EXPECT_TRUE(matches) << describe(choice, 7);
  });
}

TEST(Windows, DoNotOverflowAtTheLimit) {
  const Axis adaptive{.input = max_extent, .output = max_extent - 1, .adaptive = true};
  EXPECT_EQ(adaptive.window(max_extent - 2).first, max_extent - 2);
  EXPECT_EQ(adaptive.window(max_extent - 2).count, 2);
  const Axis wide{.input = 3, .kernel = max_extent, .pad_before = max_extent - 3};
  validate(wide, "width");
  EXPECT_EQ(wide.window(0).count, 3);
  EXPECT_EQ(wide.window(0).first_tap, max_extent - 3);
  EXPECT_EQ(wide.outputs_covering(2).end, 1);
}

}  // namespace
}  // namespace pool::test
