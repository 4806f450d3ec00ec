#include "cpu/ops/unpool/reference.hpp"

#include <cinttypes>
#include <cstring>

#include "common/element.hpp"
#include "common/error.hpp"

namespace pool {
namespace {

// Visits the `count` positions within `sizes`, in row-major order.
template <class Visit>
void for_each_position(const Dims& sizes, int64_t count, const Visit& visit) {
  for (Dims at{}; count > 0; --count) {
    visit(at);
    for (int axis = 4; axis >= 0 && ++at[axis] == sizes[axis]; --axis) at[axis] = 0;
  }
}

// Where in the output an index sends the input's element at `at`.
Dims target_of(const Unpool& unpool, Dims at, int64_t index) {
  const Dims& sizes = unpool.output.layout.sizes;
  const bool is_column_major = unpool.index_kind == IndexKind::tensor_column_major;
  const auto axes = is_column_major ? std::array{2, 3, 4, 1, 0} : std::array{4, 3, 2, 1, 0};
  for (const int axis : std::span(axes).first(unpool.index_kind == IndexKind::plane ? 3 : 5)) {
    at[axis] = index % sizes[axis];
    index /= sizes[axis];
  }
  return at;
}

// Elements become the zero point, and padding 0.
void clear(const Tensor& output, char* data) {
  const Layout& layout = output.layout;
  const int64_t count = layout.padded_element_count();
  const int64_t bytes = traits(output.type).bytes;
  if (count != 0 && layout.extent() == count && output.zero_point == 0) {
    std::memset(data + layout.offset * bytes, 0, count * bytes);
    return;
  }
  for_each_position(layout.padded_sizes, count, [&](Dims at) {
    const int64_t offset = layout.offset_of_padded(at);
    store_element(output.type, data, offset, layout.strip_padding(at) ? output.zero_point : 0);
  });
}

}  // namespace

void unpool_by_definition(const Unpool& unpool, const Buffers& buffers) {
  const Layout& input = unpool.input.layout;
  const Layout& output = unpool.output.layout;
  const int64_t count = input.element_count();
  int64_t limit = output.element_count();
  if (count != 0 && unpool.index_kind == IndexKind::plane) limit /= input.sizes[0] * input.sizes[1];
  for_each_position(input.sizes, count, [&](const Dims& at) {
    const int64_t index = load_index(DataType::s64, buffers.indices, input.offset_of(at));
    POOL_REQUIRE(index >= 0 && index < limit, "indices holds %" PRId64 ", outside 0 to %" PRId64,
                 index, limit - 1);
  });
  const auto* const source = static_cast<const char*>(buffers.input);
  auto* const result = static_cast<char*>(buffers.output);
  const int64_t bytes = traits(unpool.input.type).bytes;
  clear(unpool.output, result);
  for_each_position(input.sizes, count, [&](const Dims& at) {
    const int64_t from = input.offset_of(at);
    const Dims target = target_of(unpool, at, load_index(DataType::s64, buffers.indices, from));
    std::memcpy(result + output.offset_of(target) * bytes, source + from * bytes, bytes);
  });
}

}  // namespace pool
