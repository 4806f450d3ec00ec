#include "api/onednn/verbose_setting.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "api/onednn/pattern.hpp"

namespace pool::onednn {
namespace {

constexpr uint8_t refusals = static_cast<uint8_t>(Event::refusal);
constexpr uint8_t executions = refusals | static_cast<uint8_t>(Event::execution);
constexpr uint8_t creations = refusals | static_cast<uint8_t>(Event::creation);
constexpr uint8_t everything = executions | creations;

constexpr std::pair<std::string_view, uint8_t> meanings[] = {{"all", everything},
                                                             {"-1", everything},
                                                             {"profile", everything},
                                                             {"2", everything},
                                                             {"profile_exec", executions},
                                                             {"1", executions},
                                                             {"profile_create", creations},
                                                             {"error", refusals},
                                                             {"check", refusals},
                                                             {"dispatch", refusals},
                                                             {"warn", refusals}};

// A filter that matches "primitive" passes all of them; a malformed one is not applied.
void apply_filter(std::string_view pattern, VerboseSetting& setting) {
  const std::optional<bool> passes_all = search(pattern, "primitive");
  const auto passed = [&](const char* name, Subject subject) {
    return passes_all != false || search(pattern, name) == true ? static_cast<int>(subject) : 0;
  };
  setting.subjects = passed("pooling", Subject::pooling) | passed("reorder", Subject::reorder);
  setting.has_bad_filter = !passes_all.has_value();
}

void apply_word(std::string_view word, VerboseSetting& setting) {
  constexpr std::string_view filter = "filter=";
  if (word == "0" || word == "none") setting.events = 0;
  for (const auto& [name, events] : meanings) {
    if (word == name) setting.events |= events;
  }
  if (word.starts_with(filter) && word != filter) apply_filter(word.substr(filter.size()), setting);
}

}  // namespace

uint8_t events_of_level(long level) { return level == 0 ? 0 : level < 2 ? executions : everything; }

VerboseSetting parse_verbose_setting(const VerboseStyle& style, const char* value) noexcept {
  if (!style.takes_words) return {.events = events_of_level(std::strtol(value, nullptr, 10))};
  std::array<char, 1024> lowered{};
  for (size_t place = 0; value[place] != '\0' && place + 1 < lowered.size(); ++place) {
    const char letter = value[place];
    lowered[place] = letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
  }
  VerboseSetting setting;
  for (std::string_view words = lowered.data(); !words.empty();) {
    const std::string_view word = words.substr(0, words.find_first_of(", \t\r"));
    apply_word(word, setting);
    words.remove_prefix(std::min(words.size(), word.size() + 1));
  }
  return setting;
}

}  // namespace pool::onednn
