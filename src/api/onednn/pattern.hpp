// Regular expressions over short words. std::regex would add more code than all of this folder.
#pragma once

#include <optional>
#include <string_view>

namespace pool::onednn {

// Whether `pattern` matches a part of `word`, which has at most 31 letters and underscores. It
// knows | ( ) [ ] * + ? . ^ $ and \w, and gives nothing for a pattern that is malformed or uses
// more.
std::optional<bool> search(std::string_view pattern, std::string_view word);

}  // namespace pool::onednn
