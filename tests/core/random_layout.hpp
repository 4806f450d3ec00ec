// Layouts for tests.
#pragma once

#include <span>

#include "common/layout.hpp"
#include "support/random.hpp"

namespace pool::test {

enum class Format { plain, channels_last, blocked_8, blocked_16 };

// For rank 2 and above.
Layout layout_of(Format format, std::span<const int64_t> sizes);

// Any axis order and blocks, at times with padding, gaps and an offset. No elements overlap.
Layout arbitrary_layout(Random& random, std::span<const int64_t> sizes);

// Any type that holds values.
DataType random_type(Random& random);

}  // namespace pool::test
