// Seeded poolings, valid and invalid, through the real library and ours.
#include <algorithm>
#include <cfloat>

#include "onednn/answers.hpp"
#include "onednn/libraries.hpp"

namespace pool::test::onednn {
namespace {

bool is_dense(const TensorSpec& spec) { return spec.parent.empty() && spec.strides.empty(); }

// Upstream's support for these depends on the CPU or the version; ours does not.
bool has_optional_types(const Pooling& pooling) {
  const Type type = pooling.source.type;
  return type != pooling.destination.type || type == bf16 || type == f16 || type == f64;
}

// The strides of a model with an axis of size 0 or 1 do not show the order of its axes. Where
// `any` has to follow such a model, upstream may shuffle them, and we keep the usual order.
bool hides_axis_order(const Sizes& model, const Sizes& follower) {
  for (size_t axis = 0; axis < model.size(); ++axis) {
    if (model[axis] <= 1 && follower[axis] != 1) return true;
  }
  return false;
}

bool has_open_layout(const Pooling& pooling) {
  const TensorSpec& source = pooling.source;
  const TensorSpec& destination = pooling.destination;
  return (destination.tag == "any" && hides_axis_order(source.sizes, destination.sizes)) ||
         (source.tag == "any" && (hides_axis_order(destination.sizes, source.sizes) ||
                                  hides_axis_order(source.sizes, destination.sizes)));
}

// Whether upstream's first implementation may crash or be wrong (see known_bugs_test.cpp).
bool trips_upstream(const Pooling& pooling, int generation) {
  const auto is_negative = [](int64_t padding) { return padding < 0; };
  // Its JIT misreads some operands, and in 2.x gives a repeated function the first one's constants.
  const auto is_misapplied = [&](const PostOp& post_op) {
    return !post_op.operand.sizes.empty() ||
           (generation == 2 &&
            std::ranges::count(pooling.post_ops, post_op.name, &PostOp::name) > 1);
  };
  return !is_dense(pooling.source) || !is_dense(pooling.destination) ||
         has_optional_types(pooling) || has_open_layout(pooling) ||
         std::ranges::any_of(pooling.after, is_negative) ||
         (!is_float(pooling.source.type) && pooling.algorithm != max) ||
         std::ranges::any_of(pooling.post_ops, is_misapplied);
}

// MKL-DNN 1.0 does not check for these, and may divide by zero.
bool has_impossible_window(const Pooling& pooling) {
  const auto is_below = [](const Sizes& values, int64_t least) {
    return !values.empty() && std::ranges::min(values) < least;
  };
  return is_below(pooling.strides, 1) || is_below(pooling.before, 0) || is_below(pooling.after, -1);
}

// The same values in a form that upstream's reference gets right on any CPU.
Pooling tamed(const Pooling& original) {
  Pooling pooling = in_plain_layout(original);
  if (has_optional_types(pooling)) pooling.source.type = pooling.destination.type = f32;
  return pooling;
}

class Poolings : public BothLibraries {
 protected:
  int compared = 0;
  int refused = 0;

  // Returns whether ours accepted the problem.
  bool compare_descriptors(const Pooling& pooling, const Primitive& our, const Primitive& their) {
    if (our.status() == success && their.status() == unimplemented && has_optional_types(pooling)) {
      return true;
    }
    // MKL-DNN 1.0 refuses a hint whose workspace differs in the stride of an axis of size 1.
    if (generation == 1 && pooling.pass == backward && our.status() == success &&
        their.status() == unimplemented && std::ranges::count(pooling.destination.sizes, 1) > 0) {
      return false;
    }
    EXPECT_EQ(our.status(), their.status());
    refused += our.status() == success ? 0 : 1;
    if (our.status() != success || their.status() != success) return false;
    if (has_open_layout(pooling) || element_count(pooling.destination.sizes) == 0) return true;
    // Upstream's workspace inherits the gaps and offset of a view.
    const bool with_workspace = is_dense(pooling.destination);
    EXPECT_EQ(describe_primitive(our, with_workspace), describe_primitive(their, with_workspace));
    return true;
  }

  void compare_values(const Pooling& pooling, const Outcome& our, const Outcome& their, Type type) {
    ASSERT_EQ(our.status, success);
    ASSERT_EQ(their.status, success);
    EXPECT_TRUE(our.is_tidy);
    Values expected = their.output;
    if (pooling.algorithm == max && pooling.pass != backward) {
      // Max starts from the lowest finite value of the destination's type.
      const double lowest = type == f64 ? -DBL_MAX : type == f16 ? -65504 : -0x1.fep127;
      if (type != f32) std::ranges::replace(expected, double{-FLT_MAX}, lowest);
    }
    EXPECT_EQ(first_difference(our.output, rounded_to(type, expected), tolerance(pooling)), "");
    ++compared;
  }

  struct Forward {
    const Primitive& primitive;
    Outcome outcome;
  };

  void compare_forward(uint64_t seed, const Pooling& pooling) {
    SCOPED_TRACE(to_text(pooling));
    const Primitive our(ours, pooling);
    const Primitive their(theirs, pooling);
    if (!compare_descriptors(pooling, our, their)) return;
    const bool is_tamed = trips_upstream(pooling, generation);
    const Primitive oracle =
        is_tamed ? Primitive(theirs, tamed(pooling), nullptr, Choice::last) : their;
    SCOPED_TRACE(our.implementation() + " against " + oracle.implementation());
    const Inputs inputs = random_inputs(seed, ours, pooling);
    const Forward our_forward{our, our.run(inputs)};
    const Forward their_forward{oracle, oracle.run(inputs)};
    compare_values(pooling, our_forward.outcome, their_forward.outcome, pooling.destination.type);
    // In a narrower type, values that cannot beat its lowest one leave the index at 0.
    if (pooling.destination.type != u8 || pooling.source.type == u8) {
      EXPECT_EQ(first_difference(our_forward.outcome.workspace, their_forward.outcome.workspace),
                "");
    }
    const bool is_trainable = is_float(pooling.source.type) && pooling.pass == training &&
                              pooling.source.type == pooling.destination.type;
    if (is_trainable && pooling.post_ops.empty()) {
      compare_backward(seed, backward_of(pooling), our_forward, their_forward, is_tamed);
    }
  }

  // Each library is given the workspace that the other wrote.
  void compare_backward(uint64_t seed, Pooling pooling, const Forward& our_forward,
                        const Forward& their_forward, bool is_tamed) {
    // MKL-DNN 1.0 leaves a diff_dst of format `any` undecided.
    if (generation == 1 && pooling.destination.tag == "any")
      pooling.destination.tag = pooling.source.tag;
    const Primitive our(ours, pooling, &our_forward.primitive);
    const Primitive their(theirs, is_tamed ? tamed(pooling) : pooling, &their_forward.primitive,
                          is_tamed ? Choice::last : Choice::first);
    SCOPED_TRACE("backward: " + our.implementation() + " against " + their.implementation());
    if (!is_tamed && !compare_descriptors(pooling, our, their)) return;
    const auto run = [&](const Primitive& primitive, const Forward& other) {
      Inputs inputs = random_inputs(seed, ours, pooling);
      inputs[argument::workspace] = other.outcome.workspace;
      return primitive.run(inputs);
    };
    compare_values(pooling, run(our, their_forward), run(their, our_forward), pooling.source.type);
  }

  template <class Body>
  void for_seeds(uint64_t count, const Body& body) {
    for (uint64_t seed = 0; seed < count && !has_failed_enough(); ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      Choices choices(seed);
      Pooling pooling = random_pooling(choices, generation);
      body(seed, choices, pooling);
    }
  }
};

TEST_P(Poolings, GiveTheSameDescriptorsAndValues) {
  for_seeds(1200,
            [&](uint64_t seed, Choices&, Pooling& pooling) { compare_forward(seed, pooling); });
  EXPECT_GT(compared, 1200);
}

TEST_P(Poolings, GetTheSameStatusWhenDamaged) {
  for_seeds(2000, [&](uint64_t, Choices& choices, Pooling& pooling) {
    damage(choices, pooling);
    // MKL-DNN 1.0 calls a source of format `any` unimplemented; we follow its successors.
    if (generation == 1 && (has_impossible_window(pooling) || pooling.source.tag == "any")) return;
    SCOPED_TRACE(to_text(pooling));
    compare_descriptors(pooling, Primitive(ours, pooling), Primitive(theirs, pooling));
  });
  EXPECT_GT(refused, 700);
}

TEST_P(Poolings, ChooseTheSameLayoutsGoingBackward) {
  int accepted = 0;
  for_seeds(600, [&](uint64_t, Choices& choices, Pooling& forward) {
    forward.pass = training;
    forward.source = {forward.source.sizes, choices.pick({f32, f32, f32, s8}), forward.source.tag};
    forward.destination = {forward.destination.sizes, forward.source.type, "any"};
    const Primitive our_hint(ours, forward);
    const Primitive their_hint(theirs, forward);
    if (their_hint.status() != success || has_open_layout(forward)) return;
    Pooling pooling = backward_of(forward);
    // For max, upstream may refuse gradients laid out unlike the workspace; we take them.
    const std::string& tag = forward.source.tag;
    pooling.source.tag =
        choices.pick<std::string>({"any", tag, pooling.algorithm == max ? tag : "last"});
    pooling.destination.tag = generation > 1 && choices.one_in(2) ? "any" : tag;
    const bool is_hinted = pooling.algorithm == max || choices.one_in(2);
    SCOPED_TRACE(to_text(pooling) + (is_hinted ? "\n after " + forward.source.tag : ""));
    accepted +=
        compare_descriptors(pooling, Primitive(ours, pooling, is_hinted ? &our_hint : nullptr),
                            Primitive(theirs, pooling, is_hinted ? &their_hint : nullptr));
  });
  EXPECT_GT(accepted, 250);
}

TEST_P(Poolings, ApplyTheSamePostOps) {
  if (generation == 1) {
    Pooling pooling = simple_pooling(max, {{1, 8, 4, 4}}, 2, 2);
    pooling.post_ops = {{"eltwise_relu"}};
    EXPECT_EQ(Primitive(ours, pooling).status(), Primitive(theirs, pooling).status());
    return;
  }
  for_seeds(600, [&](uint64_t seed, Choices& choices, Pooling& pooling) {
    if (has_optional_types(pooling) && pooling.destination.type == u8) pooling.source.type = u8;
    add_random_post_ops(choices, theirs, pooling);
    compare_forward(seed, pooling);
  });
  EXPECT_GT(compared, 500);
}

POOL_FOR_GENERATIONS(Poolings, compared_generations());

}  // namespace
}  // namespace pool::test::onednn
