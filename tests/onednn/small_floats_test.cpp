// Every value of the 8-bit floats, through the real library and ours.
#include <cmath>
#include <numeric>

#include "onednn/libraries.hpp"

namespace pool::test::onednn {
namespace {

class SmallFloats : public BothLibraries {
 protected:
  // The bits go in as they are, with no help from our own conversions.
  template <class Bits>
  static Values every_value(const Library& library, Type from, Type to) {
    std::vector<Bits> bits(1 << 8 * sizeof(Bits));
    std::iota(bits.begin(), bits.end(), 0);
    const Primitive reorder(library, {{std::ssize(bits)}, from}, {{std::ssize(bits)}, to});
    const Tensor output(reorder.fields(query::destination), true);
    const Object source = library.memory(reorder.tensor_descriptor(query::source), bits.data());
    const Object destination =
        library.memory(reorder.tensor_descriptor(query::destination), output.data());
    EXPECT_EQ(reorder.execute(
                  {{argument::source, source.get()}, {argument::destination, destination.get()}}),
              success);
    return output.read();
  }

  static Values converted(const Library& library, const Values& values, Type to) {
    const Sizes sizes = {std::ssize(values)};
    return Primitive(library, {sizes, f32}, {sizes, to}).run({{argument::source, values}}).output;
  }
};

TEST_P(SmallFloats, EveryValueWidensAlike) {
  for (const Type from : {f8_e5m2, f8_e4m3}) {
    for (const Type to : {f32, bf16, f16, from}) {
      SCOPED_TRACE(to_text(Sizes{from, to}));
      const Values actual = every_value<uint8_t>(ours, from, to);
      EXPECT_EQ(first_difference(actual, every_value<uint8_t>(theirs, from, to)), "");
      EXPECT_TRUE(std::signbit(actual[128]));  // the real library may turn -0 into 0
    }
  }
}

TEST_P(SmallFloats, Every16BitValueNarrowsAlike) {
  for (const Type from : {f16, bf16}) {
    const Values input = every_value<uint16_t>(theirs, from, f32);
    for (const Type to : {f8_e5m2, f8_e4m3}) {
      SCOPED_TRACE(to_text(Sizes{from, to}));
      EXPECT_EQ(first_difference(every_value<uint16_t>(ours, from, to),
                                 every_value<uint16_t>(theirs, from, to)),
                "");
      EXPECT_EQ(first_difference(converted(ours, input, to), converted(theirs, input, to)), "");
    }
  }
}

// The real library rounds to f16 first, and so takes these for ties.
TEST_P(SmallFloats, NeighboursOfTiesGoToTheNearestValue) {
  for (const Type type : {f8_e5m2, f8_e4m3}) {
    const Values values = every_value<uint8_t>(theirs, type, f32);
    Values input;
    Values nearest;
    for (size_t index = 1; std::isfinite(values[index]); ++index) {
      const float tie = (values[index] + values[index - 1]) / 2;
      input.insert(input.end(), {std::nextafter(tie, 0.0F), std::nextafter(tie, INFINITY)});
      nearest.insert(nearest.end(), {values[index - 1], values[index]});
    }
    EXPECT_EQ(first_difference(converted(ours, input, type), nearest), "");
  }
}

// The real library pools these types only on CPUs with AVX512-FP16. Everywhere it can pool their
// values in f32, and convert the results.
TEST_P(SmallFloats, EveryPairPoolsAlike) {
  for (const Type type : {f8_e5m2, f8_e4m3}) {
    const Values values = every_value<uint8_t>(theirs, type, f32);
    Values pairs;
    for (int index = 0; index < 65536; ++index)
      pairs.insert(pairs.end(), {values[index / 256], values[index % 256]});
    const Inputs inputs = {{argument::source, pairs}};
    const double lowest = type == f8_e5m2 ? -57344 : -448;
    for (const Algorithm algorithm : {max, mean_with_padding}) {
      Pooling pooling = simple_pooling(algorithm, {{1, 256, 512}, f32, "last"}, 2, 2);
      Values wide = Primitive(theirs, pooling).run(inputs).output;
      for (double& value : wide) value = algorithm == max ? std::max(value, lowest) : value;
      pooling.source.type = pooling.destination.type = type;
      SCOPED_TRACE(to_text(pooling));
      const Values actual = Primitive(ours, pooling).run(inputs).output;
      EXPECT_EQ(first_difference(actual, converted(theirs, wide, type)), "");
      const Primitive direct(theirs, pooling, nullptr, Choice::last);
      if (direct.status() != success) continue;
      EXPECT_EQ(first_difference(actual, direct.run(inputs).output), "");
    }
  }
}

TEST_P(SmallFloats, GradientsReachTheWinners) {
  for (const Type type : {f8_e5m2, f8_e4m3}) {
    Pooling pooling = simple_pooling(max, {{1, 1, 4}, type}, 2, 2);
    pooling.pass = training;
    const Primitive forward(ours, pooling);
    const Values workspace = forward.run({{argument::source, {1, 2, 4, 3}}}).workspace;
    const Primitive gradient(ours, backward_of(pooling), &forward);
    EXPECT_EQ(
        gradient.run({{argument::diff_destination, {5, -6}}, {argument::workspace, workspace}})
            .output,
        (Values{0, 5, -6, 0}));
  }
}

POOL_FOR_GENERATIONS(SmallFloats, compared_generations(3));

}  // namespace
}  // namespace pool::test::onednn
