#include <gtest/gtest.h>

#include "obstacle.hpp"
#include "parsing.hpp"

namespace bench {
namespace {

std::string logged(const std::string& start, const std::string& tensors,
                   const std::string& attributes = "", const std::string& time = ",0.25") {
  return start + ",jit:avx2,forward_inference," + tensors + "," + attributes +
         ",alg:pooling_max,mb1ic8_ih4oh2kh2sh2dh0ph0_iw4ow2kw2sw2dw0pw0" + time + "\n";
}

constexpr const char* start3 = "onednn_verbose,v1,primitive,exec,cpu,pooling";
constexpr const char* start2 = "onednn_verbose,exec,cpu,pooling_v2";
constexpr const char* tensors3 = "src:u8::blocked:acdb::f0 dst:f32:a:blocked:aBcd8b::f0";
constexpr const char* tensors2 =
    "src_u8::blocked:acdb:f0 dst_f32::blocked:aBcd8b:f0 ws_undef::undef::f0";

Lines layer(const std::string& options = "") {
  return parse_text("--dir=FWD_I --dt=u8:f32 --tag=nhwc:nChw8c " + options + " mb1ic8ih4kh2sh2");
}

TEST(VerboseLog, IsReadInEveryRelease) {
  for (const std::string& text :
       {logged(start3, tensors3), logged(start2, tensors2),
        logged("onednn_verbose,v1,1700000000000.25,primitive,exec,cpu,pooling", tensors3),
        replace_all(logged("mkldnn_verbose,exec,cpu,pooling", tensors2), ",,", ","),
        logged("dnnl_verbose,exec,cpu,pooling", tensors2),
        logged("[rank 0] onednn_verbose,primitive,exec,cpu,pooling", tensors3)}) {
    EXPECT_EQ(parse_text(text), layer()) << text;
  }
}

TEST(VerboseLog, KeepsTheAttributesThatMatter) {
  EXPECT_EQ(parse_text(logged(start3, tensors3,
                              "attr-scratchpad:user attr-acc-mode:relaxed "
                              "attr-post-ops:eltwise_clip:0:1e+06+binary_add:f32:14:acdb")),
            layer("--attr-acc-mode=relaxed --attr-post-ops=clip:0:1e+06+add:f32:14:acdb"));
  EXPECT_EQ(parse_text(logged(start2, tensors2,
                              "attr-post-ops:eltwise_bounded_relu:6+eltwise_soft_relu ")),
            layer("--attr-post-ops=clip:0:6+soft_relu:1"));
  EXPECT_EQ(parse_text(logged(start2, tensors2, "post_ops:'eltwise_tanh;binary_mul:s8:2;';")),
            layer("--attr-post-ops=tanh+mul:s8:2"));
}

TEST(VerboseLog, CountsExecutionsAmongOtherOutput) {
  const std::string call = logged(start3, tensors3);
  const std::string text =
      "Loading \"model\n" + call + "epoch 1\n" +
      logged("onednn_verbose,v1,primitive,create:cache_miss,cpu,pooling", tensors3) +
      logged("onednn_verbose,v1,primitive,exec,cpu,eltwise", tensors3) + "#" + call + " 50%|## " +
      call;
  const std::vector<Problem> problems = problems_of({"--mb=3,4", "--batch=log"}, {{"log", text}});
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(to_string(problems[0]), layer()[0]);
  EXPECT_EQ(problems[0].usage.calls, 2);
  EXPECT_DOUBLE_EQ(problems[0].usage.seconds, 0.0005);
}

TEST(VerboseLog, MayHaveDecimalCommas) {
  const std::string text = logged("onednn_verbose,v1,1700000000000,25,primitive,exec,cpu,pooling",
                                  tensors3, "attr-post-ops:eltwise_linear:0,5:-1,5", ",1,25") +
                           logged(start3, tensors3, "attr-post-ops:eltwise_linear:0.5:-1.5", ",2");
  const std::vector<Problem> problems = problems_of({"--batch=log"}, {{"log", text}});
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(to_string(problems[0]), layer("--attr-post-ops=linear:0.5:-1.5")[0]);
  EXPECT_DOUBLE_EQ(problems[0].usage.seconds, 0.00325);
}

TEST(VerboseLog, IsRefusedInJsonWithTheCause) {
  for (const std::string key : {R"({"log":")", R"({"stream": "stdout", "log": "[rank 0] )",
                                R"(  ")", R"({"lines":["start",")", R"(level=info msg=")"}) {
    const std::string line = key + logged(start3, tensors3, "", R"(,0.25\n"})");
    EXPECT_EQ(error_of({{"list", "{\"log\":\"Loading\"}\n" + line}}),
              "list:2: the log is wrapped in JSON or quotes; unwrap it: "
              R"(grep -o '[a-z]*_verbose,[^"\]*')");
    EXPECT_EQ(parse_text("ic1iw4kw2 # " + line), parse_text("ic1iw4kw2"));
  }
}

TEST(VerboseLog, SkipsADamagedLine) {
  const std::string text = logged(start3, tensors3) + logged(start3, tensors3, "", "");
  const std::vector<Problem> problems = problems_of({"--batch=log"}, {{"log", text}});
  ASSERT_EQ(problems.size(), 2U);
  EXPECT_EQ(label_of(problems[1]), "log:2");
  EXPECT_EQ(find_obstacle(problems[1]), "the line is cut short, or mixed with other output");
}

TEST(VerboseLog, MustHoldAPooling) {
  EXPECT_EQ(error_of({{"list", "onednn_verbose,info,cpu,isa:Intel AVX2\n"}}),
            "'list' is a log of oneDNN, but no pooling ran in it");
}

TEST(VerboseLog, MayBeQuotedInAList) {
  EXPECT_EQ(parse_text(R"(ic1iw4kw2n"onednn_verbose,first")").size(), 1U);
  EXPECT_EQ(parse_text("ic1iw4kw2 # " + logged(start3, tensors3)), parse_text("ic1iw4kw2"));
}

}  // namespace
}  // namespace bench
