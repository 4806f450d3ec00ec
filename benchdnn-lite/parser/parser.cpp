#include "parser/parser.hpp"

#include <utility>

#include "parser/expansion.hpp"
#include "parser/shape.hpp"
#include "parser/verbose_log.hpp"
#include "parser/words.hpp"

namespace bench {
namespace {

constexpr int max_depth = 16;
constexpr int max_files = 10'000;
constexpr std::string_view other_drivers =
    "--binary --bnorm --brgemm --concat --conv --deconv --eltwise --gnorm --graph --ip --lnorm "
    "--lrn --matmul --prelu --reduction --resampling --rnn --sdpa --shuffle --softmax --sum "
    "--zeropad";

// An error that already says where it is.
struct LocatedError : SyntaxError {
  using SyntaxError::SyntaxError;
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

// Such as -v1.
bool is_verbosity(std::string_view word) {
  return word.size() > 2 && word.starts_with("-v") &&
         word.find_first_not_of(digits, 2) == word.npos;
}

// A batch file, and how far it has been read.
struct Place {
  std::string path;
  int depth = 0;
  int64_t line = 0;

  std::string directory() const { return path.substr(0, path.rfind('/') + 1); }
  std::string text() const { return path + ":" + std::to_string(line); }
};

class Parser {
 public:
  explicit Parser(const ParserInput& input) : input_(input), expansion_(input.max_problems) {}

  std::vector<Problem> parse() && {
    std::vector<Problem>& problems = expansion_.problems();
    size_t count_before = 0;
    int files_before = 0;
    for (const std::string& argument : input_.arguments) {
      count_before = problems.size();
      files_before = files_read_;
      parse_word(argument, {});
    }
    if (count_before != 0 && count_before == problems.size() && files_before == files_read_) {
      throw SyntaxError(in_quotes(input_.arguments.back()) +
                        " has no effect: an option holds only for the problems after it");
    }
    return std::move(problems);
  }

 private:
  void parse_word(std::string_view word, const Place& place) {
    const Words cell = split_cell(word);
    if (cell.empty()) return parse_plain_word(word, place);
    for (const std::string& part : cell) parse_plain_word(part, place);
  }

  void parse_plain_word(std::string_view word, const Place& place) {
    if (word == "pool") word = "--pool";
    if (!word.starts_with('-')) return add_problems(word);
    const size_t equals = word.find('=');
    const std::string name = lower_case(word.substr(0, equals));
    require_ascii(name == "--batch" || name == "--match" ? name : word);
    if (equals != word.npos) return parse_option(name, unquoted(word.substr(equals + 1)), place);
    if (name == "--random") return add_random(draw_);
    if (name == "--reset") return settings_.reset();
    if (name == "--pool" || name == "--reorder" || is_among(other_drivers, name)) {
      driver_ = name;
    } else if (!is_verbosity(name)) {
      throw SyntaxError(in_quotes(word) + " is unknown, or needs '=' and a value");
    }
  }

  void parse_option(const std::string& name, std::string_view value, const Place& place) {
    if (name == "--batch") return include(std::string(value), place);
    if (name == "--random") return add_random(parse_draw(value));
    if (name == "--seed") {
      draw_.seeds.clear();
      for (const std::string_view seed : split(value, ',')) draw_.seeds.push_back(parse_size(seed));
    } else if (name == "--count") {
      draw_.count = parse_count(value);
    } else if (!is_among(other_drivers, driver_)) {
      settings_.set(name, value);
    }
  }

  void include(const std::string& name, const Place& from) {
    if (from.depth == max_depth) throw SyntaxError("batch files nest more than 16 deep");
    if (++files_read_ > max_files) throw SyntaxError("more than 10000 batch files are read");
    for (const std::string& prefix : {from.directory(), input_.inputs_directory + "/"}) {
      Place place = {name.starts_with('/') ? name : prefix + name, from.depth + 1};
      const std::unique_ptr<std::istream> file = input_.open_file(place.path);
      if (!file) continue;
      const std::string outer_driver = driver_;
      try {
        parse_file(*file, place);
      } catch (const LocatedError&) {
        throw;
      } catch (const SyntaxError& error) {
        throw LocatedError(place.text() + ": " + error.what());
      }
      driver_ = outer_driver;
      return;
    }
    throw SyntaxError("cannot read the batch file " + in_quotes(name));
  }

  // A log may start with any amount of its program's own output.
  void parse_file(std::istream& file, Place& place) {
    std::string text;
    std::string line;
    for (place.line = 1; read_line(file, line); ++place.line) {
      if (is_verbose_line(line)) return parse_log(std::move(line), file, place);
      if (is_wrapped_verbose_line(line)) {
        throw SyntaxError(
            R"(the log is wrapped in JSON or quotes; unwrap it: grep -o '[a-z]*_verbose,[^"\]*')");
      }
      text.append(line) += '\n';
      if (text.size() > max_text_bytes) throw SyntaxError("the list exceeds 64 MiB");
    }
    if (text.find('\0') != text.npos) {
      throw LocatedError(in_quotes(place.path) + " is binary or UTF-16; save it as UTF-8");
    }
    parse_list(text, place);
  }

  void parse_list(std::string_view text, Place& place) {
    std::string unfinished;
    for (place.line = 0; !text.empty(); text.remove_prefix(text.find('\n') + 1)) {
      ++place.line;
      Words words = split_words(text.substr(0, text.find('\n')));
      if (words.empty()) continue;
      words.front() = std::move(unfinished.append(words.front()));
      unfinished = take_unfinished(words);
      for (const std::string& word : words) parse_word(word, place);
    }
    if (!unfinished.empty()) parse_word(unfinished, place);
  }

  void parse_log(std::string line, std::istream& file, Place& place) {
    VerboseLog log;
    do {
      log.add(line, place.line++);
      expansion_.check_count(log.poolings().size());
    } while (read_line(file, line));
    if (log.poolings().empty()) {
      throw LocatedError(in_quotes(place.path) + " is a log of oneDNN, but no pooling ran in it");
    }
    for (const LoggedPooling& pooling : log.poolings()) {
      place.line = pooling.first_line;
      try {
        add_logged(pooling.words);
      } catch (const SyntaxError& error) {
        expansion_.add_foreign({}, {"pool", place.text(), error.what()});
      }
      expansion_.problems().back().usage = pooling.usage;
    }
  }

  // Adds one problem, whatever options are in force.
  void add_logged(const Words& words) {
    if (words.empty()) throw SyntaxError("the line is cut short, or mixed with other output");
    Settings settings;
    for (size_t index = 0; index + 1 < words.size(); ++index) {
      const size_t equals = words[index].find('=');
      settings.set(words[index].substr(0, equals), words[index].substr(equals + 1));
    }
    expansion_.add_poolings(settings, {parse_pooling_shape(words.back()), Algorithm::max});
  }

  void add_problems(std::string_view descriptor) {
    const auto skip = [&](const std::string& reason) {
      const std::string text(descriptor.substr(0, max_name_bytes));
      expansion_.add_foreign(settings_, {driver_.substr(2), text, reason});
    };
    if (is_among(other_drivers, driver_)) return skip("only pooling and reorders are run");
    require_ascii(descriptor.substr(0, descriptor.find_first_of("nN")));
    try {
      // The descriptor's form tells the two apart, so a list need not name its driver.
      if (descriptor.find_first_of(digits) != 0) {
        expansion_.add_poolings(settings_, {parse_pooling_shape(descriptor), Algorithm::max});
      } else if (const std::optional<Shape> shape = parse_reorder_shape(descriptor)) {
        expansion_.add_reorders(settings_, *shape);
      } else {
        const std::string reason = "a reorder needs three to five dimensions, all above zero";
        if (driver_ != "--reorder") throw SyntaxError(reason);
        skip(reason);
      }
    } catch (const SyntaxError& error) {
      throw SyntaxError(in_quotes(descriptor) + ": " + error.what());
    }
  }

  void add_random(const Draw& draw) {
    expansion_.check_count(draw.count);
    for (const int64_t seed : draw.seeds) {
      RandomLayers layers(seed);
      for (int64_t index = 0; index < draw.count; ++index) {
        expansion_.add_poolings(settings_, layers.next());
      }
    }
  }

  const ParserInput& input_;
  Expansion expansion_;
  Settings settings_;
  Draw draw_;
  std::string driver_ = "--pool";
  int files_read_ = 0;
};

}  // namespace

std::vector<Problem> parse_problems(const ParserInput& input) { return Parser(input).parse(); }

}  // namespace bench
