#include "parser/parser.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "parser/names.hpp"
#include "parser/post_ops.hpp"
#include "parser/random_layers.hpp"
#include "parser/shape.hpp"

namespace bench {
namespace {

constexpr int max_depth = 16;
constexpr int max_files = 10'000;
constexpr std::string_view run_options[] = {
    "--mode",           "--lib",   "--vs",  "--abi",   "--vs-abi",   "--threads",
    "--max-ms-per-prb", "--match", "--csv", "--quick", "--skip-impl"};

// An error that already says where it is.
struct LocatedError : SyntaxError {
  using SyntaxError::SyntaxError;
};

struct Settings {
  std::vector<Pass> passes = {Pass::training};
  std::vector<Pair<Type>> types = {{Type::f32, Type::f32}};
  std::vector<Pair<Tag>> tags = {{Tag::plain, Tag::plain}};
  std::vector<Algorithm> algorithms;  // none: max, or a random layer's own
  std::vector<PostOps> post_ops = {{}};
  std::vector<int64_t> batches = {0};  // zero keeps the descriptor's own
  // For reorders.
  Pair<std::vector<Type>> reorder_types = {{Type::f32}, {Type::f32}};
  Pair<std::vector<Tag>> reorder_tags = {{Tag::plain}, {Tag::plain}};
};

// Which layers --random draws. It outlasts --reset, so that a list can leave it to its caller.
struct Draw {
  std::vector<int64_t> seeds = {1};
  int64_t count = 30;
};

int64_t parse_count(std::string_view text) {
  const int64_t count = parse_size(text);
  if (count == 0) throw SyntaxError("the count of random layers must be above zero");
  return count;
}

// "SEED,COUNT".
Draw parse_draw(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 2) throw SyntaxError("--random takes SEED,COUNT");
  return {{parse_size(parts[0])}, parse_count(parts[1])};
}

template <class T, class Parse>
void assign(std::vector<T>& list, std::string_view text, Parse parse) {
  list.clear();
  for (const std::string_view item : split(text, ',')) list.push_back(parse(item));
}

template <class T, size_t count>
auto one_of(const Named<T> (&table)[count]) {
  return [&table](std::string_view text) { return parse_name(table, text); };
}

// "A" or "A:B".
template <class T, size_t count>
auto pair_of(const Named<T> (&table)[count]) {
  return [&table](std::string_view text) {
    const size_t colon = text.find(':');
    return Pair<T>{parse_name(table, text.substr(0, colon)),
                   parse_name(table, colon == text.npos ? text : text.substr(colon + 1))};
  };
}

void set_option(Settings& settings, const std::string& name, std::string_view value) {
  if (name == "--attr-post-ops") return assign(settings.post_ops, value, parse_post_ops);
  if (value.ends_with(',')) throw SyntaxError("a list is written without blanks or a last comma");
  if (name == "--dir") return assign(settings.passes, value, one_of(direction_names));
  if (name == "--dt") return assign(settings.types, value, pair_of(type_names));
  if (name == "--tag") return assign(settings.tags, value, pair_of(tag_names));
  if (name == "--alg") return assign(settings.algorithms, value, one_of(algorithm_names));
  if (name == "--mb") return assign(settings.batches, value, parse_size);
  if (name == "--sdt") return assign(settings.reorder_types.source, value, one_of(type_names));
  if (name == "--ddt") return assign(settings.reorder_types.destination, value, one_of(type_names));
  if (name == "--stag") return assign(settings.reorder_tags.source, value, one_of(tag_names));
  if (name == "--dtag") return assign(settings.reorder_tags.destination, value, one_of(tag_names));
  if (std::ranges::count(run_options, name) != 0) {
    throw SyntaxError(in_quotes(name) +
                      " holds for the whole run, and belongs on the command line");
  }
  throw SyntaxError("unknown option " + in_quotes(name));
}

// Splits at blanks outside double quotes, and drops a comment.
std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words(1);
  bool in_string = false;
  for (const char letter : line) {
    if (letter == '#' && !in_string) break;
    if (letter == '"') in_string = !in_string;
    if (in_string || !std::isspace(static_cast<unsigned char>(letter))) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (in_string) throw SyntaxError("a quote is not closed");
  if (words.back().empty()) words.pop_back();
  return words;
}

// Drops a line's continuation mark. If the mark cuts a word or a list short, takes that out too.
std::string take_unfinished(std::vector<std::string>& words) {
  if (words.empty() || !words.back().ends_with('\\')) return {};
  words.back().pop_back();
  if (words.back().empty()) {
    words.pop_back();
    if (words.empty() || !(words.back().ends_with(',') || words.back().ends_with('+'))) return {};
  }
  std::string unfinished = std::move(words.back());
  words.pop_back();
  return unfinished;
}

// Drops a byte-order mark, and ends every line with a line feed alone.
std::string normalise(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string result;
  for (size_t index = 0; index < text.size(); ++index) {
    if (!text.substr(index).starts_with("\r\n")) result += text[index] == '\r' ? '\n' : text[index];
  }
  return result;
}

class Parser {
 public:
  explicit Parser(const ParserInput& input) : input_(input) {}

  std::vector<Problem> parse() && {
    size_t count_before = 0;
    for (const std::string& argument : input_.arguments) {
      count_before = problems_.size();
      parse_word(argument, "", 0);
    }
    if (count_before != 0 && count_before == problems_.size()) {
      throw SyntaxError(in_quotes(input_.arguments.back()) +
                        " has no effect: an option holds only for the problems after it");
    }
    return std::move(problems_);
  }

 private:
  void parse_word(std::string_view word, const std::string& directory, int depth) {
    if (!word.starts_with('-')) return add_problems(word);
    const size_t equals = word.find('=');
    const std::string name = lower_case(word.substr(0, equals));
    if (equals != word.npos) {
      std::string_view value = word.substr(equals + 1);
      if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
        value = value.substr(1, value.size() - 2);
      }
      if (name == "--batch") return include(std::string(value), directory, depth + 1);
      if (name == "--random") return add_random(parse_draw(value));
      if (name == "--seed") return assign(draw_.seeds, value, parse_size);
      if (name == "--count") {
        draw_.count = parse_count(value);
      } else {
        set_option(settings_, name, value);
      }
    } else if (name == "--random") {
      add_random(draw_);
    } else if (name == "--reset") {
      settings_ = {};
    } else if (name != "--pool" && name != "--reorder") {  // the descriptor's form tells them apart
      throw SyntaxError(in_quotes(word) + " is unknown, or needs '=' and a value");
    }
  }

  void include(const std::string& name, const std::string& directory, int depth) {
    if (depth > max_depth) throw SyntaxError("batch files nest more than 16 deep");
    if (++files_read_ > max_files) throw SyntaxError("more than 10000 batch files are read");
    for (const std::string& prefix : {directory, input_.inputs_directory + "/"}) {
      const std::string path = name.starts_with('/') ? name : prefix + name;
      if (const auto text = input_.read_file(path)) return parse_file(path, *text, depth);
    }
    throw SyntaxError("cannot read the batch file " + in_quotes(name));
  }

  void parse_file(const std::string& path, const std::string& contents, int depth) {
    if (contents.find('\0') != contents.npos) {
      throw SyntaxError(in_quotes(path) + " is binary or UTF-16; save it as UTF-8");
    }
    const std::string directory = path.substr(0, path.rfind('/') + 1);
    const std::string text = normalise(contents);
    int number = 0;
    std::string unfinished;
    try {
      for (const std::string_view line : split(text, '\n')) {
        ++number;
        std::vector<std::string> words = split_words(line);
        if (words.empty()) continue;
        words.front() = std::move(unfinished.append(words.front()));
        unfinished = take_unfinished(words);
        for (const std::string& word : words) parse_word(word, directory, depth);
      }
      if (!unfinished.empty()) parse_word(unfinished, directory, depth);
    } catch (const LocatedError&) {
      throw;
    } catch (const SyntaxError& error) {
      throw LocatedError(path + ":" + std::to_string(number) + ": " + error.what());
    }
  }

  void add_problems(std::string_view descriptor) {
    const size_t first = problems_.size();
    try {
      if (descriptor.find_first_of("0123456789") == 0) {
        add_reorders(parse_reorder_shape(descriptor), first);
      } else {
        add_poolings({parse_pooling_shape(descriptor), Algorithm::max});
      }
      check_sizes_from(first);
    } catch (const SyntaxError& error) {
      throw SyntaxError(in_quotes(descriptor) + ": " + error.what());
    }
  }

  void add_random(const Draw& draw) {
    const size_t first = problems_.size();
    check_count(draw.count);
    for (const int64_t seed : draw.seeds) {
      RandomLayers layers(seed);
      for (int64_t index = 0; index < draw.count; ++index) add_poolings(layers.next());
    }
    check_sizes_from(first);
  }

  void check_sizes_from(size_t first) const {
    for (size_t index = first; index < problems_.size(); ++index) {
      check_sizes(problems_[index].shape);
    }
  }

  void check_count(size_t count) const {
    if (count > input_.max_problems) {
      throw SyntaxError("more than " + std::to_string(input_.max_problems) + " problems");
    }
  }

  void add_poolings(const Layer& layer) {
    const size_t first = problems_.size();
    problems_.emplace_back().shape = layer.shape;
    vary(first, settings_.passes, [](Problem& p, Pass pass) { p.pass = pass; });
    vary(first, settings_.types, [](Problem& p, Pair<Type> types) { p.types = types; });
    vary(first, settings_.tags, [](Problem& p, Pair<Tag> tags) { p.tags = tags; });
    vary(first, settings_.algorithms.empty() ? std::vector{layer.algorithm} : settings_.algorithms,
         [](Problem& p, Algorithm value) { p.algorithm = value; });
    vary(first, settings_.post_ops, [](Problem& p, const PostOps& chain) { p.post_ops = chain; });
    vary(first, settings_.batches, [](Problem& p, int64_t batch) {
      if (batch != 0) p.shape.batch = batch;
    });
  }

  void add_reorders(const Shape& shape, size_t first) {
    problems_.emplace_back().shape = shape;
    problems_.back().pass = Pass::reorder;
    const auto& [source_types, destination_types] = settings_.reorder_types;
    const auto& [source_tags, destination_tags] = settings_.reorder_tags;
    vary(first, source_types, [](Problem& p, Type type) { p.types.source = type; });
    vary(first, destination_types, [](Problem& p, Type type) { p.types.destination = type; });
    vary(first, source_tags, [](Problem& p, Tag tag) { p.tags.source = tag; });
    vary(first, destination_tags, [](Problem& p, Tag tag) { p.tags.destination = tag; });
  }

  // Replaces each problem from `first` on by one for every value.
  template <class T, class Set>
  void vary(size_t first, const std::vector<T>& values, Set set) {
    check_count(first + (problems_.size() - first) * values.size());
    const std::vector<Problem> originals(problems_.begin() + first, problems_.end());
    problems_.resize(first);
    for (const Problem& original : originals) {
      for (const T& value : values) set(problems_.emplace_back(original), value);
    }
  }

  const ParserInput& input_;
  Settings settings_;
  Draw draw_;
  std::vector<Problem> problems_;
  int files_read_ = 0;
};

}  // namespace

std::vector<Problem> parse_problems(const ParserInput& input) { return Parser(input).parse(); }

}  // namespace bench
