#include "parser/settings.hpp"

#include <algorithm>

#include "parser/names.hpp"
#include "parser/post_ops.hpp"

namespace bench {
namespace {

constexpr std::string_view run_options =
    "--mode --lib --vs --abi --vs-abi --threads --max-ms-per-prb --csv --quick";

// They steer benchdnn's own checks, reports and devices, or permit what pooling has no use for.
constexpr std::string_view idle_options =
    "--allow-enum-tags-only --allow-unimpl --attr-deterministic --attr-fpmath --attr-same-pd-check "
    "--attr-scratchpad --canonical --check-ref-impl --cpu-isa-hints --ctx-exe --ctx-init "
    "--execution-mode --fast-ref --fast-ref-gpu --fix-times-per-prb --mem-check --memory-kind "
    "--mode-modifier --num-streams --perf-template --repeats-per-prb --stream-kind --summary "
    "--verbose";

// They ask for another problem than the one that would run.
constexpr std::string_view unoffered_options =
    "--attr-dropout --attr-oscale --attr-rounding-mode --attr-scales --attr-zero-points "
    "--cold-cache --cross-engine --engine --iflag --oflag --runtime-dim-mask --strides";

template <class T, class Parse>
void assign(std::vector<T>& list, const std::vector<T>& defaults, std::string_view text,
            Parse parse) {
  list = text.empty() ? defaults : std::vector<T>();
  if (text.empty()) return;
  for (const std::string_view item : split(text, ',')) list.push_back(parse(item));
}

Type parse_type(std::string_view text) { return parse_name(type_names, text); }

template <class T, size_t count>
auto one_of(const Named<T> (&table)[count]) {
  return [&table](std::string_view text) { return parse_name(table, text); };
}

// "A" or "A:B".
template <class T>
auto pair_of(T (*parse)(std::string_view)) {
  return [parse](std::string_view text) {
    const size_t colon = text.find(':');
    return Pair<T>{parse(text.substr(0, colon)),
                   parse(colon == text.npos ? text : text.substr(colon + 1))};
  };
}

// oneDNN 2's benchdnn writes two types without the colon, as in u8f32.
Pair<Type> parse_configuration(std::string_view text) {
  const std::string lower = lower_case(text);
  for (const Named<Type>& first : type_names) {
    if (lower.starts_with(first.spellings) && lower != first.spellings) {
      return {first.value, parse_type(text.substr(first.spellings.size()))};
    }
  }
  return {parse_type(text), parse_type(text)};
}

std::string unoffered_word(const std::string& name, std::string_view text) {
  const std::string value = lower_case(text.substr(0, max_name_bytes));
  if (name == "--engine" && !is_among("cpu gpu", split(value, ':')[0])) {
    throw SyntaxError(in_quotes(text) + " is not one of: cpu gpu");
  }
  const bool asks_nothing =
      value.find_first_not_of(":0") == value.npos || is_among("none cpu cpu:0", value);
  return asks_nothing ? "" : name + "=" + value + " ";
}

// As in benchdnn, either option replaces the other.
std::shared_ptr<const KernelFilter> parse_kernel_filter(bool is_wanted, std::string_view text) {
  KernelFilter filter;
  for (const std::string_view part : split(text, ',')) {
    if (!part.empty()) (is_wanted ? filter.wanted : filter.unwanted).emplace_back(part);
  }
  return std::make_shared<KernelFilter>(std::move(filter));
}

}  // namespace

void Settings::set(const std::string& name, std::string_view value) {
  static const Settings defaults;
  const auto read = [&](auto list, auto parse) {
    assign(this->*list, defaults.*list, value, parse);
  };
  if (is_among(idle_options, name)) return;
  if (name == "--match") {
    pattern = std::make_shared<Pattern>(std::string(value));
    return;
  }
  if (name == "--impl" || name == "--skip-impl") {
    kernel_filter = parse_kernel_filter(name == "--impl", value);
    return;
  }
  if (is_among(unoffered_options, name)) {
    return assign(unoffered[name], {""}, value,
                  [&](std::string_view item) { return unoffered_word(name, item); });
  }
  if (name == "--attr-post-ops") return read(&Settings::post_ops, parse_post_ops);
  if (value.ends_with(',')) throw SyntaxError("a list is written without blanks or a last comma");
  if (name == "--dir") return read(&Settings::passes, one_of(direction_names));
  if (name == "--dt") return read(&Settings::types, pair_of(parse_type));
  if (name == "--cfg") return read(&Settings::types, parse_configuration);
  if (name == "--tag") return read(&Settings::tags, pair_of(parse_tag));
  if (name == "--alg") return read(&Settings::algorithms, one_of(algorithm_names));
  if (name == "--attr-acc-mode") return read(&Settings::accumulations, one_of(accumulation_names));
  if (name == "--mb") return read(&Settings::batches, parse_size);
  if (name == "--sdt") return assign(reorder_types.source, {Type::f32}, value, parse_type);
  if (name == "--ddt") return assign(reorder_types.destination, {Type::f32}, value, parse_type);
  if (name == "--stag") return assign(reorder_tags.source, {Tag{}}, value, parse_tag);
  if (name == "--dtag") return assign(reorder_tags.destination, {Tag{}}, value, parse_tag);
  if (is_among(run_options, name)) {
    throw SyntaxError(in_quotes(name) +
                      " holds for the whole run, and belongs on the command line");
  }
  throw SyntaxError("unknown option " + in_quotes(name));
}

void Settings::reset() {
  auto engine = unoffered.extract("--engine");
  *this = {};
  unoffered.insert(std::move(engine));
}

}  // namespace bench
