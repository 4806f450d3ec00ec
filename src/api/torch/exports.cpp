// What python/libpool/torch calls. A function that can fail returns why it did, or null.
#include <exception>
#include <string>

#include "api/torch/operators.hpp"

namespace {

template <class Body>
const char* attempt(const Body& body) noexcept {
  static std::string reason;  // the caller holds a lock
  try {
    body();
    return nullptr;
  } catch (const std::exception& error) {
    return (reason = error.what()).c_str();
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* pool_torch_load(const char* path) {
  return attempt([&] { pool::torch::load_runtime(path); });
}

const char* pool_torch_take_over(const char* name, uint32_t types, int32_t keeps_channels_last) {
  return attempt([&] { pool::torch::take_over(name, {types, keeps_channels_last != 0}); });
}

void pool_torch_set_enabled(int32_t enabled) { pool::torch::set_enabled(enabled != 0); }

void pool_torch_restore() { pool::torch::restore(); }

}  // extern "C"
#pragma GCC visibility pop
