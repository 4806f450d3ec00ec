#include "common/error.hpp"

#include <cstdarg>
#include <cstdio>
#include <exception>
#include <new>

namespace pool {
namespace {

Error make_error(Status status, const char* message) {
  Error error{status};
  std::snprintf(error.message.data(), error.message.size(), "%s", message);
  return error;
}

}  // namespace

void fail(Status status, const char* format, ...) {
  Error error{status};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(error.message.data(), error.message.size(), format, arguments);
  va_end(arguments);
  throw Error(error);
}

Error current_error() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return make_error(Status::out_of_memory, "out of memory");
  } catch (const std::exception& exception) {
    return make_error(Status::internal, exception.what());
  } catch (...) {
    return make_error(Status::internal, "unknown exception");
  }
}

}  // namespace pool
