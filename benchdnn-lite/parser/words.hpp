// Cuts text into lines and words, however an editor or a spreadsheet saved it.
#pragma once

#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

using Words = std::vector<std::string>;

// Of a list, and of a line in a log.
inline constexpr size_t max_text_bytes = 64 << 20;

// A line ends with LF, CR LF or CR. Returns false after the last.
bool read_line(std::istream& file, std::string& line);

// Splits at blanks outside double quotes, and drops a comment.
Words split_words(std::string_view line);

// Drops a line's continuation mark. If the mark cuts a word or a list short, takes that out too.
std::string take_unfinished(Words& words);

// The words of a CSV's problem cell that arrives whole, perhaps still quoted. Else none.
Words split_cell(std::string_view cell);

// Throws for a character that may look like a blank or a dash, or like nothing at all.
void require_ascii(std::string_view text);

}  // namespace bench
