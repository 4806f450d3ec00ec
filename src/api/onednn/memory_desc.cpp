#include "api/onednn/memory_desc.hpp"

#include <algorithm>
#include <charconv>

#include "common/arithmetic.hpp"
#include "common/overlap.hpp"

namespace pool::onednn {
namespace {

bool holds_runtime_size(const Dims& values, int rank) {
  return std::find(values.begin(), values.begin() + rank, runtime_size) != values.begin() + rank;
}

// Lets the ordinary checks and layout rules serve tensors with sizes that are not yet known.
Dims with_runtime_as(Dims values, int64_t stand_in) {
  std::ranges::replace(values, runtime_size, stand_in);
  return values;
}

// A tensor whose layout is still open.
MemoryDesc describe_shape(const Generation& generation, int rank, const int64_t* sizes, int type) {
  POOL_REQUIRE(rank > 0 && rank <= max_rank, "ndims is %d, outside 0 to %d", rank, max_rank);
  POOL_REQUIRE(sizes != nullptr, "dims is null");
  MemoryDesc desc{.rank = rank, .type = type, .format = format_kind::blocked};
  std::copy_n(sizes, rank, desc.sizes.begin());
  desc.padded_sizes = desc.sizes;
  validate(generation, desc, "the tensor");
  desc.format = format_kind::any;
  return desc;
}

// The axes from outermost to innermost, then pairs of a block's size and axis.
struct Spelling {
  explicit Spelling(std::string_view text) {
    const char* next = text.data();
    const char* const end = next + text.size();
    while (next != end) {
      int64_t size = 0;
      const char* const letter = std::from_chars(next, end, size).ptr;
      const bool is_block = letter != next;
      POOL_REQUIRE(letter != end &&
                       (is_block ? block_count < max_rank : block_count == 0 && rank < max_rank),
                   "the format tag is malformed");
      const int axis = *letter - (*letter >= 'a' ? 'a' : 'A');
      if (is_block) {
        blocks[block_count++] = {axis, size};
      } else {
        order[rank++] = axis;
      }
      next = letter + 1;
    }
  }

  std::array<int, max_rank> order{};
  std::array<Block, max_rank> blocks{};
  size_t rank = 0;
  size_t block_count = 0;
};

size_t bytes_of(const Generation& generation, int type, int64_t elements) {
  const int bits = bits_of(generation, type);
  return bits == 4 ? divide_up(elements, 2) : checked_multiply(elements, bits / 8, "the tensor");
}

}  // namespace

int bits_of(const Generation& generation, int type) {
  constexpr std::array bits = {0, 16, 16, 32, 32, 8, 8, 64, 8, 8, 8, 4, 4, 8, 4, 4, 64};
  return type >= 0 && type <= generation.last_data_type ? bits[type] : 0;
}

bool has_runtime_sizes(const MemoryDesc& desc) {
  return holds_runtime_size(desc.sizes, desc.rank) ||
         (desc.format == format_kind::blocked && holds_runtime_size(desc.strides, desc.rank));
}

MemoryDesc with_runtime_sizes_as_0(MemoryDesc desc) {
  for (Dims* values : {&desc.sizes, &desc.padded_sizes, &desc.strides})
    *values = with_runtime_as(*values, 0);
  return desc;
}

bool fills_in(const MemoryDesc& given, const MemoryDesc& open) {
  return given.type == open.type && given.rank == open.rank &&
         std::equal(
             open.sizes.begin(), open.sizes.begin() + open.rank, given.sizes.begin(),
             [](int64_t fixed, int64_t size) { return fixed == runtime_size || fixed == size; });
}

void validate(const Generation& generation, const MemoryDesc& desc, const char* name) {
  POOL_REQUIRE(desc.rank >= 0 && desc.rank <= max_rank, "%s has rank %d, outside 0 to %d", name,
               desc.rank, max_rank);
  if (desc.rank == 0) return;
  const int bits = bits_of(generation, desc.type);
  POOL_REQUIRE(bits != 0 && desc.type != data_type::boolean, "%s has the bad data type %d", name,
               desc.type);
  const bool is_scalar = desc.format == format_kind::host_scalar && generation.has_host_scalars;
  POOL_REQUIRE(
      is_scalar || (desc.format > format_kind::undef && desc.format < format_kind::host_scalar),
      "%s has the bad format kind %d", name, desc.format);
  POOL_REQUIRE(!is_scalar || (desc.rank == 1 && desc.sizes[0] == 1), "%s is not a scalar", name);
  const bool is_open = generation.has_runtime_sizes && desc.format == format_kind::blocked &&
                       has_runtime_sizes(desc);
  const Layout layout = is_open ? to_layout(with_runtime_sizes_as_0(desc)) : to_layout(desc);
  const DataType same_size = bits == 64   ? DataType::s64
                             : bits == 32 ? DataType::s32
                             : bits == 16 ? DataType::s16
                                          : DataType::s8;
  validate(layout, same_size, name);
}

MemoryDesc describe_by_tag(const Generation& generation, int rank, const int64_t* sizes, int type,
                           int tag) {
  if (rank == 0 || tag == format_tag::undef) return no_tensor;
  if (tag == format_tag::any) {
    const MemoryDesc desc = describe_shape(generation, rank, sizes, type);
    POOL_REQUIRE(!has_runtime_sizes(desc), "format `any` cannot have run-time sizes");
    return desc;
  }
  POOL_REQUIRE(tag > 0 && tag - format_tag::first_layout < std::ssize(generation.layouts),
               "%d is not a format tag", tag);
  return describe_by_spelling(generation, rank, sizes, type,
                              generation.layouts[tag - format_tag::first_layout]);
}

MemoryDesc describe_by_spelling(const Generation& generation, int rank, const int64_t* sizes,
                                int type, std::string_view spelling) {
  const Dims known_sizes = with_runtime_as(describe_shape(generation, rank, sizes, type).sizes, 1);
  const Spelling parts(spelling);
  MemoryDesc desc = describe(
      dense_layout(std::span(known_sizes).first(rank), std::span(parts.order).first(parts.rank),
                   std::span(parts.blocks).first(parts.block_count)),
      type);
  bool is_stride_known = true;
  for (int place = rank - 1; place >= 0; --place) {
    const int axis = parts.order[place];
    if (!is_stride_known) desc.strides[axis] = runtime_size;
    if (sizes[axis] == 0 && generation.gives_empty_axes_stride_1) desc.strides[axis] = 1;
    if (sizes[axis] == runtime_size) {
      desc.sizes[axis] = desc.padded_sizes[axis] = runtime_size;
      is_stride_known = false;
    }
  }
  validate(generation, desc, "the tensor");
  return desc;
}

MemoryDesc describe_by_strides(const Generation& generation, int rank, const int64_t* sizes,
                               int type, const int64_t* strides) {
  if (rank == 0) return no_tensor;
  MemoryDesc desc = describe_shape(generation, rank, sizes, type);
  desc.format = format_kind::blocked;
  if (strides != nullptr) {
    std::copy_n(strides, rank, desc.strides.begin());
  } else {
    desc.strides[rank - 1] = 1;
    for (int axis = rank - 1; axis > 0; --axis) {
      const bool is_known = desc.strides[axis] != runtime_size && sizes[axis] != runtime_size;
      desc.strides[axis - 1] =
          is_known ? checked_multiply(desc.strides[axis], sizes[axis], "the tensor") : runtime_size;
    }
  }
  validate(generation, desc, "the tensor");
  if (generation.refuses_overlapping_strides && !has_runtime_sizes(desc)) {
    // A stride of 0 is the one accepted way to repeat elements.
    Layout unrepeated = to_layout(desc);
    for (int axis = 0; axis < rank; ++axis) {
      if (desc.strides[axis] == 0) unrepeated.padded_sizes[axis] = 1;
    }
    POOL_REQUIRE(!may_overlap_itself(unrepeated), "the strides make elements overlap");
  }
  return desc;
}

MemoryDesc describe_host_scalar(const Generation& generation, int type) {
  const MemoryDesc desc{.rank = 1, .sizes = {1}, .type = type, .format = format_kind::host_scalar};
  validate(generation, desc, "the scalar");
  return desc;
}

MemoryDesc describe(const Layout& layout, int type) {
  return {.rank = layout.rank,
          .sizes = layout.sizes,
          .type = type,
          .padded_sizes = layout.padded_sizes,
          .padded_offsets = layout.padded_offsets,
          .offset = layout.offset,
          .format = format_kind::blocked,
          .strides = layout.strides,
          .block_count = layout.block_count,
          .block_sizes = layout.block_sizes,
          .block_axes = layout.block_axes};
}

Layout to_layout(const MemoryDesc& desc) {
  Layout layout;
  layout.rank = desc.rank;
  const bool is_blocked = desc.format == format_kind::blocked && desc.rank != 0;
  for (int axis = 0; axis < std::min(desc.rank, max_rank); ++axis) {
    layout.sizes[axis] = layout.padded_sizes[axis] = desc.sizes[axis];
    if (!is_blocked) continue;
    layout.padded_sizes[axis] = desc.padded_sizes[axis];
    layout.padded_offsets[axis] = desc.padded_offsets[axis];
    layout.strides[axis] = desc.strides[axis];
  }
  if (!is_blocked) return layout;
  layout.offset = desc.offset;
  layout.block_count = desc.block_count;
  for (int block = 0; block < std::min(desc.block_count, max_rank); ++block) {
    layout.block_sizes[block] = desc.block_sizes[block];
    layout.block_axes[block] = desc.block_axes[block];
  }
  return layout;
}

DataType computable_type(const MemoryDesc& desc, const char* name) {
  constexpr std::array types = {DataType::f16, DataType::bf16, DataType::f32, DataType::s32,
                                DataType::s8,  DataType::u8,   DataType::f64};
  POOL_SUPPORT(!has_runtime_sizes(desc), "%s has run-time sizes or strides", name);
  POOL_SUPPORT(desc.format == format_kind::blocked && desc.extra_flags == 0,
               "%s is not a plain or blocked tensor", name);
  if (desc.type == data_type::f8_e5m2) return DataType::f8_e5m2;
  if (desc.type == data_type::f8_e4m3) return DataType::f8_e4m3;
  POOL_SUPPORT(desc.type >= data_type::f16 && desc.type <= data_type::f64,
               "the type of %s is not one of f64, f32, bf16, f16, f8_e5m2, f8_e4m3, s32, s8 and u8",
               name);
  return types[desc.type - data_type::f16];
}

bool equal(const Generation& generation, const MemoryDesc& first, const MemoryDesc& second) {
  if (first.rank == 0 && second.rank == 0) return true;
  const auto comparable_layout = [&](const MemoryDesc& desc) {
    Layout layout = to_layout(desc);
    for (int axis = 0; axis < max_rank && generation.ignores_strides_of_single_steps; ++axis) {
      if (layout.padded_sizes[axis] == 1) layout.strides[axis] = 0;
    }
    return layout;
  };
  return first.type == second.type && first.format == second.format &&
         first.extra_flags == second.extra_flags &&
         comparable_layout(first) == comparable_layout(second);
}

size_t reported_bytes(const Generation& generation, const MemoryDesc& desc) {
  if (desc.format == format_kind::host_scalar) return reached_bytes(generation, desc);
  const Layout layout = to_layout(desc);
  const auto sizes = std::span(layout.sizes).first(layout.rank);
  if (desc.format != format_kind::blocked || std::ranges::count(sizes, 0) != 0) return 0;
  if (has_runtime_sizes(desc)) return static_cast<size_t>(runtime_size);
  if (layout.offset != 0 && generation.gives_views_size_0) return 0;
  // oneDNN counts the gap after the last step of the outermost axis.
  int64_t elements = layout.extent();
  for (int axis = 0; axis < layout.rank; ++axis) {
    const int64_t steps = layout.padded_sizes[axis] / layout.block_size(axis);
    if (steps > 1 || !generation.ignores_strides_of_single_steps)
      elements = std::max(elements, steps * layout.strides[axis]);
  }
  return bytes_of(generation, desc.type, elements);
}

size_t reached_bytes(const Generation& generation, const MemoryDesc& desc) {
  const Layout layout = to_layout(desc);
  const int64_t extent = layout.extent();
  return extent == 0 ? 0 : bytes_of(generation, desc.type, layout.offset + extent);
}

}  // namespace pool::onednn
