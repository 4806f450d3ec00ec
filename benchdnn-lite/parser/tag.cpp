#include "parser/tag.hpp"

#include <algorithm>
#include <cctype>

#include "parser/text.hpp"

namespace bench {
namespace {

constexpr std::string_view plain_letters = "abcdefghijkl";
// The dimensions of activations, weights and recurrent networks, each in logical order.
constexpr std::string_view named_letters[] = {"ncdhw", "goidhw", "tnc", "ldnc", "ldigo"};
constexpr int64_t max_block_elements = 1 << 16;

[[noreturn]] void reject_tag(std::string_view text) {
  throw SyntaxError(in_quotes(text) + " is not a format tag such as nchw, axb, aBx16b or any");
}

// The tag's own letters in logical order, without x. Empty if they are of no known family.
std::string logical_order(std::string order) {
  const bool has_rest = std::erase(order, 'x') == 1;
  if (std::ranges::is_permutation(order, plain_letters.substr(0, order.size()))) {
    return std::string(plain_letters.substr(0, order.size()));
  }
  for (const std::string_view family : named_letters) {
    std::string letters(family);
    std::erase_if(letters, [&](char letter) { return order.find(letter) == order.npos; });
    if (!has_rest && letters.size() == order.size()) return letters;
  }
  return {};
}

void serve_every_rank(Tag& tag) {
  if (tag.order.size() < 3 || tag.order.size() > 5) return;
  if (std::ranges::any_of(tag.blocks, [](const Tag::Block& block) { return block.letter > 'b'; })) {
    return;
  }
  const std::string_view spatial = plain_letters.substr(2, tag.order.size() - 2);
  const size_t start = tag.order.find(spatial);
  if (start != tag.order.npos) tag.order.replace(start, spatial.size(), "x");
}

}  // namespace

Tag parse_tag(std::string_view text) {
  const std::string lower = lower_case(text);
  if (lower == "any") return {""};
  if (lower == "x") return {"a"};
  size_t position = std::min(lower.find_first_of(digits), lower.size());
  Tag tag = {lower.substr(0, position)};
  const std::string logical = logical_order(tag.order);
  if (logical.empty() || std::ranges::count(tag.order, 'x') > 1) reject_tag(text);
  const auto plain_letter = [&](char letter) {
    if (logical.find(letter) == logical.npos) reject_tag(text);
    return plain_letters[logical.find(letter)];
  };
  for (char& letter : tag.order) letter = letter == 'x' ? 'x' : plain_letter(letter);
  for (int64_t elements = 1; position < lower.size();) {
    const size_t end = lower.find_first_not_of(digits, position);
    if (end == lower.npos || end == position) reject_tag(text);
    const int64_t size = parse_size(lower.substr(position, end - position));
    elements *= size;
    if (size < 2 || elements > max_block_elements) reject_tag(text);
    tag.blocks.push_back({size, plain_letter(lower[end])});
    position = end + 1;
  }
  serve_every_rank(tag);
  return tag;
}

std::optional<Tag> at_rank(Tag tag, int rank) {
  const size_t rest = tag.order.find('x');
  const int named = static_cast<int>(tag.order.size()) - 1;
  if (rest != tag.order.npos && named <= rank) {
    tag.order.replace(rest, 1, plain_letters.substr(named, rank - named));
  }
  return std::ssize(tag.order) == rank ? std::optional(tag) : std::nullopt;
}

std::string letters_of(const Tag& tag) {
  std::string text = tag.order;
  for (const Tag::Block& block : tag.blocks) {
    text[tag.order.find(block.letter)] = static_cast<char>(std::toupper(block.letter));
    text += std::to_string(block.size) + block.letter;
  }
  return text;
}

std::string name_of(const Tag& tag) {
  if (tag.blocks.empty() && tag.order == "abx") return "nchw";
  if (tag.blocks.empty() && tag.order == "axb") return "nhwc";
  if (tag.order == "abx" && tag.blocks.size() == 1 && tag.blocks[0].letter == 'b') {
    return "nChw" + std::to_string(tag.blocks[0].size) + "c";
  }
  return letters_of(tag);
}

}  // namespace bench
