// The calls that only 1.0 has, or spells in its own way.
#include <string>

#include "api/onednn/exports/boundary.hpp"
#include "api/onednn/verbose_format.hpp"

namespace pool::onednn::mkldnn1 {
namespace {

template <class Format>
int write_text(char* text, size_t capacity, const c::MemoryDesc* memory_desc, const Format& format,
               const char* function = __builtin_FUNCTION()) {
  int length = -1;
  call(
      [&] {
        validate(generation, NEED(memory_desc), "memory_desc");
        const std::string result = format(NEED(memory_desc));
        POOL_REQUIRE(result.size() < capacity, "the text needs %zu bytes", result.size() + 1);
        length = static_cast<int>(result.copy(&NEED(text), result.size()));
        text[length] = '\0';
      },
      function);
  return length;
}

}  // namespace

int default_fpmath_mode() { return 0; }

}  // namespace pool::onednn::mkldnn1

extern "C" {

const mkldnn_version_t* mkldnn_version() {
  static constexpr mkldnn_version_t version = {MKLDNN_VERSION_MAJOR, MKLDNN_VERSION_MINOR,
                                               MKLDNN_VERSION_PATCH, "libpool"};
  return &version;
}

int mkldnn_md2fmt_str(char* text, size_t capacity, const c::MemoryDesc* memory_desc) {
  return write_text(text, capacity, memory_desc,
                    [](const MemoryDesc& desc) { return format_layout(generation, desc); });
}

int mkldnn_md2dim_str(char* text, size_t capacity, const c::MemoryDesc* memory_desc) {
  return write_text(text, capacity, memory_desc, format_sizes);
}

}  // extern "C"
