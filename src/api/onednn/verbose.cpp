#include "api/onednn/verbose.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "common/error.hpp"
#include "common/system.hpp"
#include "cpu/base/isa.hpp"

namespace pool::onednn {
namespace {

constexpr VerboseSetting unread = {.is_read = false};

struct State {
  std::atomic<VerboseSetting> setting = unread;
  std::atomic<bool> has_printed_header = false;
};

State& state_of(const Generation& generation) {
  static std::array<State, 3> states;
  return states[generation.major - 1];
}

const char* first_set(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    const char* value = variable != nullptr ? std::getenv(variable) : nullptr;
    if (value != nullptr && *value != '\0') return value;
  }
  return "";
}

// Out of line, as every execution asks whether it is needed.
[[gnu::noinline]] void read_environment(const Generation& generation) {
  const char* value =
      first_set({generation.verbose.own_variable, "ONEDNN_VERBOSE", "DNNL_VERBOSE"});
  VerboseSetting expected = unread;
  state_of(generation)
      .setting.compare_exchange_strong(expected, parse_verbose_setting(generation.verbose, value));
}

bool has_timestamps(const Generation& generation) {
  static const bool is_asked =
      std::strtol(first_set({"ONEDNN_VERBOSE_TIMESTAMP", "DNNL_VERBOSE_TIMESTAMP"}), nullptr, 10) !=
      0;
  return is_asked && generation.verbose.has_timestamps;
}

void print_header(const Generation& generation, const Stream& stream) {
  const char* const start = generation.verbose.prefix;
  std::printf("%s,info,%s v%d.%d.%d (commit libpool)\n", start, generation.verbose.product,
              generation.major, generation.minor, generation.patch);
  if (generation.verbose.template_label == nullptr) {
    std::printf("%s,info,Detected ISA is %s\n", start, isa_name(effective_isa()));
    return;
  }
  std::printf("%s,info,cpu,runtime:%s,nthr:%d\n", start, stream.runtime_name(), stream.size());
  std::printf("%s,info,cpu,isa:%s\n", start, isa_name(effective_isa()));
  std::printf("%s,info,gpu,runtime:none\n", start);
  std::printf(
      "%s,%s:%soperation,engine,primitive,implementation,prop_kind,memory_descriptors,attributes,"
      "auxiliary,problem_desc,exec_time\n",
      start, generation.verbose.template_label, has_timestamps(generation) ? "timestamp," : "");
  if (state_of(generation).setting.load().has_bad_filter)
    std::printf("%s,common,error,the filter is not understood, so it is not applied\n", start);
}

// Keeps the lines of different threads apart, and the header first.
class Line {
 public:
  Line(const Generation& generation, const Stream& stream, double time) {
    lock_file(stdout);
    if (!state_of(generation).has_printed_header.exchange(true)) print_header(generation, stream);
    std::printf("%s,", generation.verbose.prefix);
    if (has_timestamps(generation)) std::printf("%f,", time);
    std::printf("%s", generation.verbose.component);
  }
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;
  ~Line() {
    std::fflush(stdout);
    unlock_file(stdout);
  }
};

}  // namespace

bool is_logged(const Generation& generation, Event event, Subject subject) {
  const std::atomic<VerboseSetting>& stored = state_of(generation).setting;
  if (!stored.load().is_read) read_environment(generation);
  const VerboseSetting setting = stored;
  return (setting.events & static_cast<int>(event)) != 0 &&
         (event == Event::refusal || (setting.subjects & static_cast<int>(subject)) != 0);
}

// As in oneDNN, a filter stays if it has been read.
void set_verbose_level(const Generation& generation, int level) {
  POOL_REQUIRE(level >= 0 && level <= 2, "level is %d, outside 0 to 2", level);
  VerboseSetting setting = state_of(generation).setting;
  setting.events = events_of_level(level);
  setting.is_read = true;
  state_of(generation).setting = setting;
}

double verbose_clock() {
  return std::chrono::duration<double, std::milli>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

void log_primitive(const Generation& generation, Event event, const std::string& fields,
                   double start, double duration, const Stream& stream) {
  const char* const creation = generation.verbose.creation;
  const Line line(generation, stream, start);
  std::printf("%s,cpu,%s,%g\n", event == Event::execution ? "exec" : creation, fields.c_str(),
              duration);
}

void log_refusal(const Generation& generation, const char* function, const char* reason,
                 const Stream& stream) noexcept {
  if (!is_logged(generation, Event::refusal)) return;
  const Line line(generation, stream, verbose_clock());
  std::printf("error,%s,%s\n", function, reason);
}

}  // namespace pool::onednn
