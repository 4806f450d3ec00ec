#include "parser/verbose_log.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include "parser/text.hpp"

namespace bench {
namespace {

using LogFields = std::span<const std::string>;

// Where the first of oneDNN's prefixes ends. A launcher may have put its own before it.
size_t find_prefix(std::string_view line) {
  constexpr std::string_view ending = "_verbose,";
  const size_t start = line.find(ending);
  if (start == line.npos) return start;
  const std::string_view before = line.substr(0, start);
  return before.ends_with("dnn") || before.ends_with("dnnl") ? start + ending.size() : line.npos;
}

struct LoggedTensor {
  std::string type;
  std::string tag;
};

// From "src:f32:a:blocked:acdb::f0", or the older "src_f32::blocked:acdb:f0".
std::optional<LoggedTensor> find_tensor(std::string_view tensors, std::string_view role) {
  for (std::string_view tensor : split(tensors, ' ')) {
    if (tensor.starts_with("diff_")) tensor.remove_prefix(5);
    if (!tensor.starts_with(role) || tensor.size() == role.size()) continue;
    const std::vector<std::string_view> parts = split(tensor.substr(role.size() + 1), ':');
    if (parts.size() >= 4) return LoggedTensor{std::string(parts[0]), std::string(parts[3])};
  }
  return std::nullopt;
}

// oneDNN 2's algorithms, as oneDNN 3 writes the same functions.
std::string modern_post_op(std::string_view link) {
  if (link == "eltwise_soft_relu") return "soft_relu:1";
  if (link == "eltwise_logsigmoid") return "soft_relu:-1";
  if (link == "eltwise_hardswish") return "hardswish:0.16666667:0.5";
  const std::string text = replace_all(link, "eltwise_bounded_relu", "clip:0");
  return replace_all(replace_all(text, "eltwise_", ""), "binary_", "");
}

// The other attributes that a pooling can have change neither its result nor its kernel.
void add_attributes(std::string_view attributes, Words& words) {
  const auto value_of = [&](std::string_view label, char end) {
    const size_t start = attributes.find(label);
    const std::string_view rest =
        start == attributes.npos ? "" : attributes.substr(start + label.size());
    return rest.substr(0, rest.find(end));
  };
  // Early releases of oneDNN 2 write post_ops:'first;second;'.
  const std::string links = std::string(value_of("attr-post-ops:", ' ')) +
                            replace_all(value_of("post_ops:'", '\''), ";", "+");
  std::string chain;
  for (const std::string_view link : split(links, '+')) {
    if (!link.empty()) chain += (chain.empty() ? "" : "+") + modern_post_op(link);
  }
  words.push_back("--attr-post-ops=" + chain);
  words.push_back("--attr-acc-mode=" + std::string(value_of("attr-acc-mode:", ' ')) +
                  std::string(value_of("attr-acc:", ' ')));
}

// The fields from "exec" on.
enum LogField {
  engine_field = 1,
  primitive_field,
  direction_field = 4,
  tensors_field,
  attributes_field,
  algorithm_field,
  descriptor_field,
  time_field
};

// Only the time, two fields after the algorithm, starts with a digit. Any other piece that does
// follows a decimal comma, which oneDNN prints if its program has such a locale.
std::vector<std::string> fields_of(std::string_view text) {
  std::vector<std::string> fields;
  for (const std::string_view piece : split(text, ',')) {
    // A version, a timestamp and a component may come first.
    if (fields.empty() && piece != "exec") continue;
    const bool is_time = fields.size() >= 2 && fields[fields.size() - 2].starts_with("alg:");
    if (piece.find_first_of(digits) == 0 && !is_time) {
      fields.back().append(".").append(piece);
    } else {
      fields.emplace_back(piece);
    }
  }
  // MKL-DNN 1.0 has no field for attributes.
  if (fields.size() > attributes_field && fields[attributes_field].starts_with("alg:")) {
    fields.emplace(fields.begin() + attributes_field);
  }
  return fields;
}

Words words_of(LogFields fields) {
  // Without its time, the descriptor may be cut short and still look whole.
  if (fields.size() <= time_field || !fields[algorithm_field].starts_with("alg:")) return {};
  const auto source = find_tensor(fields[tensors_field], "src");
  const auto destination = find_tensor(fields[tensors_field], "dst");
  if (!source || !destination) return {};
  Words words = {"--engine=" + fields[engine_field], "--dir=" + fields[direction_field],
                 "--dt=" + source->type + ":" + destination->type,
                 "--tag=" + source->tag + ":" + destination->tag,
                 "--alg=" + fields[algorithm_field].substr(4)};
  add_attributes(fields[attributes_field], words);
  words.emplace_back(fields[descriptor_field]);
  return words;
}

}  // namespace

bool is_verbose_line(std::string_view line) {
  const size_t start = find_prefix(line);
  return start != line.npos && line.find_first_of("#\"") >= start;
}

bool is_wrapped_verbose_line(std::string_view line) {
  const size_t start = find_prefix(line);
  const size_t quote = line.find_first_of("#\"");
  if (start == line.npos || quote >= start || line[quote] == '#') return false;
  // A list has its quotes after a problem's "n", or in an option.
  const std::string_view before = line.substr(0, quote);
  return !before.ends_with('n') && !before.ends_with('N') && before.find("--") == before.npos;
}

void VerboseLog::add(std::string_view line, int64_t number) {
  const size_t start = find_prefix(line);
  if (start == line.npos || line.starts_with('#') || line.find(",pooling") == line.npos) return;
  const std::vector<std::string> fields = fields_of(line.substr(start));
  if (fields.size() <= primitive_field || !fields[primitive_field].starts_with("pooling")) return;
  const Words words = words_of(fields);
  const auto [entry, is_new] = positions_.try_emplace(words, poolings_.size());
  if (is_new) poolings_.push_back({words, number, {}});
  double milliseconds = 0;
  if (!words.empty()) {
    const std::string_view time = fields[time_field];
    std::from_chars(time.data(), time.data() + time.size(), milliseconds);
  }
  Usage& usage = poolings_[entry->second].usage;
  ++usage.calls;
  usage.seconds += milliseconds / 1000;
}

}  // namespace bench
