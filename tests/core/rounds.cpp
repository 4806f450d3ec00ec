#include "core/rounds.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <utility>

namespace pool::test {
namespace {

const char* variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

#ifndef _WIN32
const std::string* crash_text = nullptr;
struct sigaction usual_action;

// On return the access is repeated, and faults into the usual handler.
void print_crash_text(int signal) {
  std::ignore = write(STDERR_FILENO, crash_text->data(), crash_text->size());
  sigaction(signal, &usual_action, nullptr);
}

// Generous enough for emulators.
constexpr unsigned patience_seconds = 120;

void give_up(int /*signal*/) {
  print_crash_text(SIGSEGV);
  std::abort();
}
#endif

}  // namespace

uint64_t first_seed() { return std::stoull(variable("POOL_TEST_SEED", "1")); }

int64_t scaled_rounds(int64_t usual) {
  return std::max<int64_t>(1, usual * std::stod(variable("POOL_TEST_ROUNDS", "1")));
}

bool is_selected(const char* kernel_name) {
  return std::strstr(kernel_name, variable("POOL_TEST_KERNEL", "")) != nullptr;
}

std::vector<Isa> available_isas() {
  std::vector isas = {Isa::scalar, Isa::neon, Isa::sse42, Isa::avx2, Isa::avx512};
  std::erase_if(isas, [](Isa isa) { return !is_available(isa); });
  return isas;
}

#ifdef _WIN32  // which has neither sigaction nor alarm
CrashNote::CrashNote(std::string text) : text_(std::move(text) + "\n") {}
CrashNote::~CrashNote() = default;
#else
CrashNote::CrashNote(std::string text) : text_(std::move(text) + "\n") {
  crash_text = &text_;
  struct sigaction action = {};
  action.sa_handler = print_crash_text;
  sigaction(SIGSEGV, &action, &usual_action);
  std::signal(SIGALRM, give_up);
  alarm(patience_seconds);
}

CrashNote::~CrashNote() {
  alarm(0);
  sigaction(SIGSEGV, &usual_action, nullptr);
}
#endif

}  // namespace pool::test
