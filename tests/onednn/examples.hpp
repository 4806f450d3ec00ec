// Small problems with answers worked out by hand, in each of the main layouts.
#pragma once

#include <numeric>

#include "onednn/libraries.hpp"

namespace pool::test::onednn {

inline const std::array<std::string, 4> main_layouts = {"plain", "last", "8", "16"};

// 1, 2, 3 and so on.
inline Values ramp(int64_t count, double first = 1) {
  Values values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

// Pools one row of a 2D tensor, which every generation can express.
inline Pooling row_pooling(Algorithm algorithm, int64_t width, int64_t kernel, int64_t stride,
                           int64_t before = 0, int64_t after = 0, int64_t dilation = 0) {
  Pooling pooling{inference,   algorithm,   {{1, 1, 1, width}}, {},           {1, kernel},
                  {1, stride}, {0, before}, {0, after},         {0, dilation}};
  fit_destination(pooling);
  return pooling;
}

class Examples : public OurLibrary {
 protected:
  Outcome run(const Pooling& pooling, const Values& source) const {
    return Primitive(ours, pooling).run({{argument::source, source}});
  }

  // Runs the forward pass for training, then the backward pass.
  Outcome run_backward(Pooling pooling, const Values& source, const Values& gradient) const {
    pooling.pass = training;
    const Primitive forward(ours, pooling);
    const Values workspace = forward.run({{argument::source, source}}).workspace;
    return Primitive(ours, backward_of(pooling), &forward)
        .run({{argument::diff_destination, gradient}, {argument::workspace, workspace}});
  }

  static void expect_values(const Outcome& outcome, const Values& expected, double tolerance = 0) {
    EXPECT_EQ(outcome.status, success);
    EXPECT_TRUE(outcome.is_tidy);
    EXPECT_EQ(first_difference(outcome.output, expected, tolerance), "");
  }

  template <class Check>
  static void in_main_layouts(Pooling pooling, const Check& check) {
    for (const std::string& tag : main_layouts) {
      SCOPED_TRACE(tag);
      pooling.source.tag = pooling.destination.tag = tag;
      check(pooling);
    }
  }

  void expect_forward(const Pooling& pooling, const Values& source, const Values& expected,
                      double tolerance = 0) const {
    in_main_layouts(pooling, [&](const Pooling& laid_out) {
      expect_values(run(laid_out, source), expected, tolerance);
    });
  }
};

}  // namespace pool::test::onednn
