#include "api/onednn/verbose.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "common/error.hpp"
#include "common/system.hpp"
#include "cpu/isa.hpp"
#include "cpu/threading.hpp"

namespace pool::onednn {
namespace {

constexpr unsigned refusals = static_cast<unsigned>(Event::refusal);
constexpr unsigned executions = refusals | static_cast<unsigned>(Event::execution);
constexpr unsigned creations = refusals | static_cast<unsigned>(Event::creation);
constexpr unsigned unread = ~0U;

struct State {
  std::atomic<unsigned> events = unread;
  std::atomic<bool> has_printed_header = false;
};

State& state_of(const Generation& generation) {
  static std::array<State, 3> states;
  return states[generation.major - 1];
}

const char* first_set(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return value;
  }
  return "";
}

unsigned events_of_level(long level) {
  return level <= 0 ? 0 : level == 1 ? executions : executions | creations;
}

// 3.x also takes a list of words.
unsigned events_of_words(std::string_view words) {
  constexpr std::pair<std::string_view, unsigned> meanings[] = {{"all", executions | creations},
                                                                {"profile", executions | creations},
                                                                {"2", executions | creations},
                                                                {"profile_exec", executions},
                                                                {"1", executions},
                                                                {"profile_create", creations},
                                                                {"error", refusals},
                                                                {"check", refusals},
                                                                {"dispatch", refusals},
                                                                {"warn", refusals}};
  unsigned events = 0;
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find_first_of(", \t\r"));
    for (const auto& [name, meaning] : meanings) {
      if (word.size() == name.size() && strncasecmp(word.data(), name.data(), name.size()) == 0)
        events |= meaning;
    }
    words.remove_prefix(std::min(words.size(), word.size() + 1));
  }
  return events;
}

unsigned events_from_environment(const Generation& generation) {
  const char* value = generation.major == 1
                          ? first_set({"MKLDNN_VERBOSE", "ONEDNN_VERBOSE", "DNNL_VERBOSE"})
                          : first_set({"ONEDNN_VERBOSE", "DNNL_VERBOSE"});
  return events_of_level(std::strtol(value, nullptr, 10)) |
         (generation.major >= 3 ? events_of_words(value) : 0);
}

bool has_timestamps(const Generation& generation) {
  static const bool is_asked =
      std::strtol(first_set({"ONEDNN_VERBOSE_TIMESTAMP", "DNNL_VERBOSE_TIMESTAMP"}), nullptr, 10) !=
      0;
  return is_asked && generation.major >= 2;
}

const char* prefix(const Generation& generation) {
  return std::array{"mkldnn_verbose", "onednn_verbose", "onednn_verbose,v1"}[generation.major - 1];
}

void print_header(const Generation& generation) {
  const char* const start = prefix(generation);
  std::printf("%s,info,%s v%d.%d.%d (commit libpool)\n", start,
              generation.major == 1 ? "Intel MKL-DNN" : "oneDNN", generation.major,
              generation.minor, generation.patch);
  if (generation.major == 1) {
    std::printf("%s,info,Detected ISA is %s\n", start, isa_name(effective_isa()));
    return;
  }
  std::printf("%s,info,cpu,runtime:%s,nthr:%d\n", start,
              own_executor() != nullptr ? "OpenMP" : "sequential", Threads().count());
  std::printf("%s,info,cpu,isa:%s\n", start, isa_name(effective_isa()));
  std::printf("%s,info,gpu,runtime:none\n", start);
  std::printf(
      "%s,%s:%soperation,engine,primitive,implementation,prop_kind,memory_descriptors,attributes,"
      "auxiliary,problem_desc,exec_time\n",
      start, generation.major == 2 ? "info,prim_template" : "primitive,info,template",
      has_timestamps(generation) ? "timestamp," : "");
}

// Keeps the lines of different threads apart, and the header first.
class Line {
 public:
  Line(const Generation& generation, double time) {
    lock_file(stdout);
    if (!state_of(generation).has_printed_header.exchange(true)) print_header(generation);
    std::printf("%s,", prefix(generation));
    if (has_timestamps(generation)) std::printf("%f,", time);
    if (generation.major >= 3) std::printf("primitive,");
  }
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;
  ~Line() {
    std::fflush(stdout);
    unlock_file(stdout);
  }
};

}  // namespace

bool is_logged(const Generation& generation, Event event) {
  std::atomic<unsigned>& events = state_of(generation).events;
  if (unsigned expected = unread; events == unread)
    events.compare_exchange_strong(expected, events_from_environment(generation));
  return (events & static_cast<unsigned>(event)) != 0;
}

void set_verbose_level(const Generation& generation, int level) {
  POOL_REQUIRE(level >= 0 && level <= 2, "level is %d, outside 0 to 2", level);
  state_of(generation).events = events_of_level(level);
}

double verbose_clock() {
  return std::chrono::duration<double, std::milli>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

void log_primitive(const Generation& generation, Event event, const std::string& fields,
                   double start, double duration) {
  const char* const creation = generation.major == 1 ? "create" : "create:cache_miss";
  const Line line(generation, start);
  std::printf("%s,cpu,%s,%g\n", event == Event::execution ? "exec" : creation, fields.c_str(),
              duration);
}

void log_refusal(const Generation& generation, const char* function, const char* reason) noexcept {
  if (!is_logged(generation, Event::refusal)) return;
  const Line line(generation, verbose_clock());
  std::printf("error,%s,%s\n", function, reason);
}

}  // namespace pool::onednn
