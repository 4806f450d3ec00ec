// The expressions of the verbose filter, against std::regex, which oneDNN uses.
#include "api/onednn/pattern.hpp"

#include <gtest/gtest.h>

#include <regex>

#include "support/random.hpp"

namespace pool::test {
namespace {

TEST(Pattern, AgreesWithStdRegexWhereItAnswers) {
  constexpr std::array pieces = {"p",   "o",     "o",     "l",     "re", "r", "ing", ".",
                                 "\\w", "[a-o]", "[^p]",  "[p-]",  "*",  "+", "?",   "|",
                                 "(",   ")",     "(o|l)", "(r.*)", "^",  "$"};
  Random random(1);
  std::array<int, 2> answers{};
  for (int round = 0; round < 5000; ++round) {
    std::string pattern;
    for (int64_t count = random.between(1, 5); count > 0; --count)
      pattern += pieces[random.between(0, pieces.size() - 1)];
    for (const char* word : {"pooling", "reorder"}) {
      const std::optional<bool> answer = onednn::search(pattern, word);
      if (!answer) continue;
      EXPECT_EQ(*answer, std::regex_search(word, std::regex(pattern))) << pattern << " in " << word;
      ++answers[*answer ? 1 : 0];
    }
  }
  EXPECT_GT(answers[0], 1000);
  EXPECT_GT(answers[1], 1000);
}

TEST(Pattern, GivesNothingForWhatItDoesNotKnow) {
  for (const char* pattern :
       {"(", "o)", "[o", "[", "*", "^*", "o{2}", "\\d", "\\", "[\\w]", "(?!conv)", "(((((o)))))"})
    EXPECT_EQ(onednn::search(pattern, "pooling"), std::nullopt) << pattern;
}

}  // namespace
}  // namespace pool::test
