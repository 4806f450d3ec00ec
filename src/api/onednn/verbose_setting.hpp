// What a value of ONEDNN_VERBOSE asks for.
#pragma once

#include <cstdint>

#include "api/onednn/generation.hpp"

namespace pool::onednn {

enum class Event : uint8_t { refusal = 1, execution = 2, creation = 4 };
enum class Subject : uint8_t { pooling = 1, reorder = 2, either = 3 };

// Small enough to be atomic without a lock.
struct alignas(4) VerboseSetting {
  uint8_t events = 0;
  uint8_t subjects = static_cast<uint8_t>(Subject::either);  // those that pass the filter
  bool has_bad_filter = false;
  bool is_read = true;
};

uint8_t events_of_level(long level);
VerboseSetting parse_verbose_setting(const VerboseStyle& style, const char* value) noexcept;

}  // namespace pool::onednn
