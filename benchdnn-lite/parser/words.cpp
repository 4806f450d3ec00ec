#include "parser/words.hpp"

#include <algorithm>
#include <cctype>

#include "parser/text.hpp"

namespace bench {
namespace {

constexpr std::string_view byte_order_mark = "\uFEFF";
constexpr std::string_view wide_blanks[] = {byte_order_mark, "\u00A0", "\u2002", "\u2003",
                                            "\u2007",        "\u2009", "\u200B", "\u202F",
                                            "\u2060",        "\u3000"};

bool is_ascii(unsigned char letter) { return letter < 0x80; }

// In bytes; zero if no blank starts there.
size_t blank_length(std::string_view line, size_t position) {
  const unsigned char letter = line[position];
  if (is_ascii(letter)) return std::isspace(letter) ? 1 : 0;
  // Latin-1's no-break space. In UTF-8 this byte never follows ASCII.
  if (letter == 0xA0 && (position == 0 || is_ascii(line[position - 1]))) return 1;
  for (const std::string_view blank : wide_blanks) {
    if (line.substr(position).starts_with(blank)) return blank.size();
  }
  return 0;
}

}  // namespace

bool read_line(std::istream& file, std::string& line) {
  line.clear();
  std::streambuf& bytes = *file.rdbuf();
  for (int letter = bytes.sbumpc(); letter != EOF; letter = bytes.sbumpc()) {
    if (letter == '\r' && bytes.sgetc() == '\n') bytes.sbumpc();
    if (letter == '\r' || letter == '\n') return true;
    if (line.size() == max_text_bytes) throw SyntaxError("a line exceeds 64 MiB");
    line += static_cast<char>(letter);
  }
  return !line.empty();
}

Words split_words(std::string_view line) {
  Words words(1);
  bool in_string = false;
  for (size_t position = 0; position < line.size();) {
    if (line[position] == '"') in_string = !in_string;
    const size_t blank = in_string ? 0 : blank_length(line, position);
    if (blank != 0) {
      if (!words.back().empty()) words.emplace_back();
      position += blank;
    } else if (line[position] == '#' && !in_string) {
      // Where two files were joined, the second starts at its mark, even within a comment.
      position = line.find(byte_order_mark, position);
    } else {
      words.back() += line[position++];
    }
  }
  if (in_string) throw SyntaxError("a quote is not closed");
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string take_unfinished(Words& words) {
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

Words split_cell(std::string_view cell) {
  const std::string text =
      cell.starts_with('"') ? replace_all(unquoted(cell), "\"\"", "\"") : std::string(cell);
  // A spreadsheet may show the apostrophe that marks a cell as text.
  if (!text.starts_with("'--") && !text.starts_with("pool -")) return {};
  std::string_view rest = std::string_view(text).substr(text.find('-'));
  Words words;
  // The descriptor is all that follows the options, since a shell strips the quotes of its name.
  for (size_t end = 0; rest.starts_with('-') && (end = rest.find(' ')) != rest.npos;) {
    words.emplace_back(rest.substr(0, end));
    rest.remove_prefix(end + 1);
  }
  words.emplace_back(rest);
  return words;
}

void require_ascii(std::string_view text) {
  const size_t position = std::ranges::find_if_not(text, is_ascii) - text.begin();
  if (position == text.size()) return;
  throw SyntaxError("character " + std::to_string(position + 1) + " of " + in_quotes(text) +
                    " is not ASCII; it may be an invisible mark, or a typographic dash or blank");
}

}  // namespace bench
