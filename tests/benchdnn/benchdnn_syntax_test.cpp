// What oneDNN's benchdnn accepts and its verbose_converter writes.
#include <gtest/gtest.h>

#include "obstacle.hpp"
#include "parsing.hpp"

namespace bench {
namespace {

Lines obstacles_of(const std::string& text) {
  Lines reasons;
  for (const Problem& problem : problems_of({"--batch=list"}, {{"list", text}})) {
    reasons.push_back(find_obstacle(problem));
  }
  return reasons;
}

TEST(BenchdnnSyntax, MeansWhatItMeansThere) {
  const std::pair<std::string, std::string> same[] = {
      {"ic9ic3_iw8kw2pw0pw1", "ic3iw8kw2pw1"},
      {"ic3ih9kh2dh1dw3", "ic3ih9kh2dh1"},
      {"ic3iw9kw2dd1dh1sh1ph0", "ic3iw9kw2"},
      {"ic3iw2kw3sw2", "ic3iw2ow1kw3sw2pw0"},
      {"--cfg=u8f32,bf16,s8u8 ic3iw9kw2", "--dt=u8:f32,bf16,s8:u8 ic3iw9kw2"},
      {"--dt=u8 --dt= --alg=avg_p --alg= --tag=axb --tag= ic3iw9kw2", "ic3iw9kw2"},
      {"--tag=any,axb:any,any:aBx8b ic3iw9kw2", "--tag=abx,axb,aBx8b ic3iw9kw2"},
      {"--tag=chwn,NChw16n16c,acdeb,nChw32c,hwio ic3iw9kw2",
       "--tag=bxa,ABx16a16b,axb,aBx32b,xba ic3iw9kw2"},
      {"-v1 --pool --reset --allow-enum-tags-only=0 --engine=cpu --check-ref-impl= --impl=jit "
       "--skip-impl=ref --attr-scales= --attr-zero-points= --attr-scratchpad=user "
       "--attr-fpmath=bf16:true --attr-acc-mode=strict --cold-cache=none ic3iw9kw2",
       "ic3iw9kw2"},
      {"--reorder --stag=abcd --dtag=acdb --strides=: 2x3x4x5", "--dtag=nhwc 2x3x4x5"}};
  for (const auto& [theirs, ours] : same) EXPECT_EQ(parse_text(theirs), parse_text(ours)) << theirs;
}

TEST(BenchdnnSyntax, MatchInAFileHoldsUntilReset) {
  EXPECT_EQ(parse_text("ic1iw4kw2 --match=.*keep.* ic2iw4kw2 ic3iw4kw2nkeep --reset ic4iw4kw2"),
            parse_text("ic1iw4kw2 ic3iw4kw2nkeep ic4iw4kw2"));
}

TEST(BenchdnnSyntax, ReadsEveryParameterOfAPostOp) {
  const std::vector<PostOp> chain =
      problems_of({"--attr-post-ops=eltwise_clip:-inf:1e+06:1.0+binary_add:s8:3:acdb", "ic1ih4kh2"})
          .at(0)
          .post_ops.chain;
  ASSERT_EQ(chain.size(), 2U);
  EXPECT_EQ(chain[0].beta, 1e6F);
  EXPECT_EQ(chain[1].mask, 3U);
  EXPECT_EQ(name_of(chain[1].operand_tag), "nhwc");
}

TEST(BenchdnnSyntax, CutsALongNameBetweenCharacters) {
  const std::string start(max_name_bytes - 1, 'a');
  EXPECT_EQ(problems_of({"ic1iw4kw2n" + start + "\u00E9tc"}).at(0).shape.name, start);
}

TEST(BenchdnnSyntax, GivesTheReasonWhyAProblemCannotRun) {
  const std::pair<std::string, std::string> cases[] = {
      {"--engine=gpu:1 --reset ic1iw4kw2", "--engine=gpu:1"},
      {"--attr-scales=src:common:0.5 2x3x4", "--attr-scales=src:common:0.5"},
      {"--attr-post-ops=relu+sum ic1iw4kw2", "relu+sum"},
      {"--attr-post-ops=sum 2x3x4", "sum"},
      {"--attr-post-ops=relu:0:0:2 ic1iw4kw2", "relu:0:0:2"},
      {"--sdt=s4 2x3x4", "s4"},
      {"--tag=dacb ic1iw4kw2", "dacb is not for 3 dimensions"},
      {"mb0ic1iw4kw2", "empty"},
      {"--reorder --stag=ab --dtag=BA16a64b4a 64x64", "three to five"}};
  for (const auto& [text, cause] : cases) {
    const std::string reason = obstacles_of(text).at(0);
    EXPECT_NE(reason.find(cause), reason.npos) << text << " gave " << reason;
  }
  EXPECT_EQ(obstacles_of("--attr-scales=,dst:per_oc --mb=1 mb0ic1iw4kw2").at(0), "");
}

TEST(BenchdnnSyntax, CountsTheProblemsOfOtherDrivers) {
  const std::string convolution = "--conv --reset --dir=FWD_B --wtag=any mb1_ic3oc8_ih9oh9kh1\n";
  const std::string skipped = "only pooling and reorders are run";
  EXPECT_EQ(obstacles_of(convolution + "--pool --reset ic1iw4kw2\n--matmul 2x3:3x4"),
            (Lines{skipped, "", skipped}));
  EXPECT_FALSE(problems_of({"--batch=list", "ic1iw4kw2"}, {{"list", convolution}}).at(1).foreign);
}

}  // namespace
}  // namespace bench
