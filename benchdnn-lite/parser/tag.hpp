#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

// A format tag in oneDNN's letters, where x stands for the dimensions after the last one named.
struct Tag {
  struct Block {
    int64_t size;
    char letter;

    bool operator==(const Block&) const = default;
  };

  std::string order = "abx";  // outermost first, in lower case; empty for `any`
  std::vector<Block> blocks = {};

  bool is_any() const { return order.empty(); }
  bool operator==(const Tag&) const = default;
};

// Takes nhwc, acdb, axb, ABx16a16b, any and the like, in either case. A tag that keeps its spatial
// dimensions together and in order serves every rank.
Tag parse_tag(std::string_view text);

// With x spelled out. Gives nothing if the tag is for another rank.
std::optional<Tag> at_rank(Tag tag, int rank);

// As oneDNN spells it, such as aBcd16b.
std::string letters_of(const Tag& tag);

// As reports name it, such as nChw16c.
std::string name_of(const Tag& tag);

}  // namespace bench
