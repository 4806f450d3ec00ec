#include <gtest/gtest.h>

#include "parsing.hpp"

namespace bench {
namespace {

std::string descriptor(const std::string& text) {
  const std::string line = parse({text}).at(0);
  return line.substr(line.rfind(' ') + 1);
}

TEST(Parser, CompletesDescriptors) {
  EXPECT_EQ(descriptor("ic64ih112oh56kh3sh2ph1"), "mb2ic64_ih112oh56kh3sh2ph1_iw112ow56kw3sw2pw1");
  EXPECT_EQ(descriptor("mb3ic1iw9kw3dw1"), "mb3ic1_iw9ow5kw3sw1dw1pw0");
  EXPECT_EQ(descriptor("ic1iw9ow9kw5"), "mb2ic1_iw9ow9kw5sw1pw2");
  EXPECT_EQ(descriptor("IC1_ID2KD1_IH4KH2SH2_nName"),
            "mb2ic1_id2od2kd1sd1pd0_ih4oh2kh2sh2ph0_iw4ow2kw2sw2pw0_n\"Name\"");
  EXPECT_EQ(descriptor("2x3x4x5_n\"r\""), "2x3x4x5_n\"r\"");
}

TEST(Parser, OptionsHoldUntilReset) {
  EXPECT_EQ(parse({"--dir=fwd_i", "--dt=u8,s8:f32", "--tag=axb:aBx8b", "--mb=5", "ic1iw1kw1",
                   "--reset", "--alg=avg_p", "--attr-post-ops=,add:f32:per_oc+RELU", "ic1iw1kw1"}),
            (Lines{"--dir=FWD_I --dt=u8 --tag=nhwc:nChw8c --alg=max mb5ic1_iw1ow1kw1sw1pw0",
                   "--dir=FWD_I --dt=s8:f32 --tag=nhwc:nChw8c --alg=max mb5ic1_iw1ow1kw1sw1pw0",
                   "--dir=FWD_D --dt=f32 --tag=nchw --alg=avg_p mb2ic1_iw1ow1kw1sw1pw0",
                   "--dir=FWD_D --dt=f32 --tag=nchw --alg=avg_p "
                   "--attr-post-ops=add:f32:per_oc+relu mb2ic1_iw1ow1kw1sw1pw0"}));
}

TEST(Parser, ReadsFilesAsUsersSaveThem) {
  const Lines clean = parse_text("--alg=avg_p\nic1iw4kw2n\"a #b\"\n--dt=u8 ic2iw4kw2\n");
  ASSERT_EQ(clean.size(), 2U);
  for (const char* text : {
           "\xEF\xBB\xBF--alg=avg_p\r\nic1iw4kw2n\"a #b\"\r\n--dt=u8 ic2iw4kw2\r\n",
           "# note\r--alg=avg_p\ric1iw4kw2n\"a #b\"\r--dt=u8 ic2iw4kw2",
           "\n\t--ALG=AVG_P \\\n\n ic1iw4kw2n\"a #b\"  # it's \"\n--dt=\"u8\"\tic2iw4kw2 \t",
       }) {
    EXPECT_EQ(parse_text(text), clean) << text;
  }
}

TEST(Parser, TakesPastedBlanksAndJoinedFiles) {
  const Lines clean = parse_text("ic1iw4kw2nfirst ic2iw4kw2");
  for (const std::string between :
       {"\u00A0", "\xA0", "\u202F", "\uFEFF", "\n\uFEFF", " # note\uFEFF"}) {
    EXPECT_EQ(parse_text("ic1iw4kw2nfirst" + between + "ic2iw4kw2"), clean) << between;
  }
  EXPECT_EQ(problems_of({"--batch=list"}, {{"list", "ic1iw4kw2nvoil\u00E0"}}).at(0).shape.name,
            "voil\u00E0");
}

TEST(Parser, TakesACellOfTheCsv) {
  const Lines clean = parse_text("--dt=u8 ic1iw4kw2n\"a b\"");
  EXPECT_EQ(parse_text("pool --reset --dt=u8 ic1iw4kw2n\"a b\""), clean);
  EXPECT_EQ(parse_text("'--dt=u8 ic1iw4kw2n\"a b\""), clean);
  EXPECT_EQ(parse_text("\"pool --reset --dt=u8 ic1iw4kw2n\"\"a b\"\"\""), clean);
  EXPECT_EQ(parse({"pool --reset --dt=u8 ic1iw4kw2na b"}), clean);
}

TEST(Parser, ContinuesAWordOnTheNextLine) {
  const Lines clean = parse_text("--attr-post-ops=,relu+abs,tanh ic1iw4kw2");
  ASSERT_EQ(clean.size(), 3U);
  for (const char* text : {
           "--attr-post-ops=,\\\n  relu+abs,\\\r\n  # note\n\ttanh\nic1iw4\\\nkw2\\",
           "--attr-post-ops=, \\\n  relu+ \\\n  abs,tanh \\\n  ic1iw4kw2",
       }) {
    EXPECT_EQ(parse_text(text), clean) << text;
  }
}

TEST(Parser, RefusesAnOptionAfterTheLastProblem) {
  const Files files = {{"list", "ic1iw1kw1 --reset"}};
  EXPECT_THROW(parse({"ic1iw1kw1", "--dt=s8"}), SyntaxError);
  EXPECT_THROW(parse({"--batch=list", "--tag=nhwc"}, files), SyntaxError);
  EXPECT_EQ(parse({"--tag=nhwc", "--batch=list"}, files).size(), 1U);
}

TEST(Parser, LooksBesideTheFileThenAmongShippedLists) {
  const Files files = {{"d/list", "--batch=a --batch=b"},
                       {"d/a", "ic1iw1kw1"},
                       {"shipped/a", "ic9iw1kw1"},
                       {"shipped/b", "ic2iw1kw1"}};
  EXPECT_EQ(parse({"--batch=d/list"}, files), parse({"ic1iw1kw1", "ic2iw1kw1"}));
}

TEST(Parser, NamesTheFileAndLineOfAMistake) {
  EXPECT_EQ(error_of({{"list", "--batch=inner"}, {"inner", "# one\r\n\r\n--colour=red\r\n"}}),
            "inner:3: unknown option '--colour'");
}

TEST(Parser, NamesTheCauseOfAMistake) {
  const std::pair<std::string, std::string> cases[] = {
      {"iw4kw2", "ic must be given"},
      {"ic1iw4kw2sw0", "sw must be given and above zero"},
      {"ic1iw4kw5", "larger than the padded input"},
      {"ic1iw4kw2pw-1", "not negative"},
      {"ic1iw4kw2\u200Eic2iw4kw2", "character 10 of"},
      {"\u2013dt=u8", "typographic dash"},
      {"--tag=nchv", "not a format tag"},
      {"--tag=aBx0b", "not a format tag"},
      {"--tag=aBx8c", "not a format tag"},
      {"--engine=npu", "cpu gpu"},
      {"--match=(", "regular expression"},
      {"ic1iw4kw2zz1", "unknown field"},
      {"ic1iw99999999999999999999kw2", "whole number"},
      {"ic1id999999kd1", "exceeds 2^40"},
      {"ic1iw4ow999999999kw1sw999999999999", "exceeds 2^40"},
      {"ic1iw4kw2n\"open", "quote is not closed"},
      {"2x3", "three to five"},
      {"--dt=f33", "is not one of: f32"},
      {"--dt=f32, u8", "without blanks"},
      {"--dir FWD_I", "needs '='"},
      {"--mode=P", "belongs on the command line"},
      {"layers.txt", "--batch=FILE"},
      {"--attr-post-ops=add", "type of its operand"},
      {"--attr-post-ops=relu:nan", "not a number"},
      {"--attr-post-ops=rely", "unknown post-op"},
      {"--random=7", "SEED,COUNT"},
      {"--random=7,0", "above zero"},
      {"--random=-7,1", "whole number"},
      {"--random=7,99999999999", "more than 1000 problems"},
      {"--mb=999999999999 --random", "exceeds 2^40"},
      {"--batch=missing", "cannot read"},
      {"--batch=list", "nest"},
      {std::string("\xFF\xFEi\0c\0", 6), "UTF-16"},
      {"--mb=1,2,3,4,5,6,7,8,9 --dt=u8,s8,f32,f16,f64,s32 --dir=FWD_I,FWD_D,BWD_D "
       "--alg=max,avg_p,avg_np --tag=abx,axb,aBx8b ic1iw1kw1",
       "more than 1000 problems"}};
  for (const auto& [text, cause] : cases) {
    const std::string error = error_of({{"list", text}});
    EXPECT_NE(error.find(cause), error.npos) << text << " gave " << error;
  }
}

}  // namespace
}  // namespace bench
