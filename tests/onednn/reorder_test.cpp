// Seeded reorders through the real library and ours.
#include "onednn/answers.hpp"
#include "onednn/libraries.hpp"

namespace pool::test::onednn {
namespace {

constexpr int scales_role = 4096;       // in 3.x
constexpr int zero_points_role = 8192;  // in 3.x
constexpr int absent = -1;

struct Reorder {
  TensorSpec source;
  TensorSpec destination;
  int scale_mask = absent;             // 0, or 2 for one scale per channel
  bool scales_destination = false;     // 3.x only
  std::map<int, int32_t> zero_points;  // by role
  float accumulate = 0;
};

Reorder random_reorder(Choices& choices, int generation) {
  Sizes sizes = {choices.between(1, 3), choices.pick({1, 3, 8, 16, 19, 40})};
  for (int64_t axes = choices.between(1, 3); axes > 0; --axes)
    sizes.push_back(choices.between(1, 7));
  const auto tensor = [&] {
    TensorSpec spec =
        random_tensor(choices, sizes, choices.pick({f32, f32, f32, s32, s8, u8, bf16, f16}));
    if (generation == 1) spec.parent.clear();  // its reorders can crash on views
    return spec;
  };
  Reorder reorder;
  reorder.source = tensor();
  reorder.destination = tensor();
  reorder.scale_mask = choices.pick({absent, absent, 0, 2});
  if (choices.one_in(5)) reorder.accumulate = choices.pick({1.0F, 0.5F});
  // Upstream's implementations disagree with each other on a sum with a destination scale, and on
  // zero points of s32.
  reorder.scales_destination =
      reorder.scale_mask == 0 && reorder.accumulate == 0 && choices.one_in(2);
  const auto is_byte = [](Type type) { return type == s8 || type == u8; };
  if (generation == 1 || reorder.accumulate != 0 || !choices.one_in(3)) return reorder;
  if (is_byte(reorder.source.type)) reorder.zero_points[argument::source] = 3;
  if (is_byte(reorder.destination.type)) reorder.zero_points[argument::destination] = 6;
  return reorder;
}

std::string to_text(const Reorder& reorder) {
  return to_text(reorder.source) + " to " + to_text(reorder.destination) + ", scale mask " +
         std::to_string(reorder.scale_mask) + ", zero points " +
         std::to_string(reorder.zero_points.size()) + ", sum " + std::to_string(reorder.accumulate);
}

// Powers of two, so that the order of operations does not matter.
const Values scales = {2, 0.5, 4};

int64_t scale_count(const Reorder& reorder) {
  return reorder.scale_mask == 0 ? 1 : reorder.source.sizes[1];
}

void set_values(const Library& library, void* attributes, const Reorder& reorder) {
  if (reorder.scale_mask != absent) {
    std::vector<float> values(scale_count(reorder));
    for (size_t index = 0; index < values.size(); ++index) values[index] = scales[index % 3];
    EXPECT_EQ(library.call("primitive_attr_set_output_scales", attributes, scale_count(reorder),
                           reorder.scale_mask, values.data()),
              success);
  }
  for (const auto& [role, value] : reorder.zero_points) {
    EXPECT_EQ(
        library.call("primitive_attr_set_zero_points", attributes, role, int64_t{1}, 0, &value),
        success);
  }
}

using Announced = std::map<int, std::pair<TensorSpec, Values>>;

// From 3.0, attributes hold only masks, and the values are arguments of the execution.
Announced set_masks(const Library& library, void* attributes, const Reorder& reorder) {
  Announced announced;
  if (reorder.scale_mask != absent) {
    const int role = reorder.scales_destination ? argument::destination : argument::source;
    EXPECT_EQ(library.call("primitive_attr_set_scales_mask", attributes, role, reorder.scale_mask),
              success);
    announced[scales_role | role] = {{{scale_count(reorder)}, f32}, scales};
  }
  for (const auto& [role, value] : reorder.zero_points) {
    EXPECT_EQ(library.call("primitive_attr_set_zero_points_mask", attributes, role, 0), success);
    announced[zero_points_role | role] = {{{1}, s32}, {static_cast<double>(value)}};
  }
  return announced;
}

std::pair<Primitive, Outcome> run(const Library& library, const Reorder& reorder, uint64_t seed) {
  std::vector<PostOp> post_ops;
  Inputs inputs{{argument::source, random_values(seed, reorder.source.type)}};
  if (reorder.accumulate != 0) {
    post_ops.push_back({.name = "sum", .scale = reorder.accumulate});
    inputs[argument::destination] = random_values(seed + 1, reorder.destination.type);
  }
  const Object attributes = make_attributes(library, post_ops);
  Announced announced;
  if (library.generation() == 3) {
    announced = set_masks(library, attributes.get(), reorder);
  } else {
    set_values(library, attributes.get(), reorder);
  }
  Primitive primitive(library, reorder.source, reorder.destination, attributes);
  for (const auto& [role, input] : announced) {
    primitive.add_input(role, input.first);
    inputs[role] = input.second;
  }
  return {primitive, primitive.run(inputs)};
}

class Reorders : public BothLibraries {};

TEST_P(Reorders, GiveTheSameDescriptorsAndValues) {
  int compared = 0;
  for (uint64_t seed = 0; seed < 800 && !has_failed_enough(); ++seed) {
    Choices choices(seed);
    const Reorder reorder = random_reorder(choices, generation);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + to_text(reorder));
    const auto [our, our_outcome] = run(ours, reorder, seed);
    const auto [their, their_outcome] = run(theirs, reorder, seed);
    EXPECT_EQ(our_outcome.status, success);
    EXPECT_TRUE(our_outcome.is_tidy);
    // Upstream offers only some pairs of types.
    if (our.status() != success || their.status() == unimplemented) continue;
    EXPECT_EQ(their_outcome.status, success);
    EXPECT_EQ(describe_primitive(our), describe_primitive(their));
    EXPECT_EQ(first_difference(our_outcome.output, their_outcome.output), "")
        << their.implementation();
    ++compared;
  }
  EXPECT_GT(compared, 400);
}

TEST_P(Reorders, RefuseTheSameTensors) {
  const TensorSpec good{{2, 3, 4, 5}};
  for (const TensorSpec& bad :
       {TensorSpec{{2, 3, 4, 6}}, TensorSpec{{2, 3, 20}}, TensorSpec{good.sizes, f32, "any"}}) {
    SCOPED_TRACE(to_text(bad));
    EXPECT_NE(Primitive(ours, good, bad).status(), success);
    EXPECT_EQ(Primitive(ours, good, bad).status(), Primitive(theirs, good, bad).status());
    EXPECT_EQ(Primitive(ours, bad, good).status(), Primitive(theirs, bad, good).status());
  }
}

POOL_FOR_GENERATIONS(Reorders, compared_generations());

class RuntimeSizes : public BothLibraries {
 protected:
  static constexpr int64_t open = INT64_MIN;

  // Makes a reorder of `promised` tensors, with a scale for each channel, and gives it `actual`
  // ones.
  static Outcome run(const Library& library, const Reorder& promised, const Reorder& actual) {
    const Object attributes = make_attributes(library, {});
    Announced inputs;
    if (library.generation() == 3) {
      inputs = set_masks(library, attributes.get(), actual);
    } else {
      set_values(library, attributes.get(), actual);
    }
    const Primitive primitive(library, promised.source, promised.destination, attributes);
    if (primitive.status() != success) return {primitive.status(), {}, {}};
    inputs[argument::source] = {actual.source, random_values(1, actual.source.type)};
    inputs[argument::destination] = {actual.destination, {0}};
    std::map<int, Tensor> tensors;
    std::vector<Object> memories;
    std::vector<Argument> arguments;
    for (const auto& [role, input] : inputs) {
      const Object desc = library.descriptor(input.first);
      Tensor& tensor = tensors.try_emplace(role, library.fields(desc.get()), true).first->second;
      tensor.write(input.second);
      memories.push_back(library.memory(desc.get(), tensor.data()));
      arguments.push_back({role, memories.back().get()});
    }
    const Status status = primitive.execute(arguments);
    const Tensor& output = tensors.at(argument::destination);
    return {status, output.read(), {}, output.is_tidy()};
  }
};

TEST_P(RuntimeSizes, ComeFromTheMemoryObjects) {
  int compared = 0;
  for (uint64_t seed = 0; seed < 100 && !has_failed_enough(); ++seed) {
    Choices choices(seed);
    const Sizes sizes = {choices.between(1, 3), 8, choices.between(1, 5), choices.between(1, 7)};
    Reorder actual;
    actual.source = {sizes, choices.pick({f32, s8}), choices.pick({"plain", "last"})};
    actual.destination = {sizes, choices.pick({f32, u8}), choices.pick({"plain", "last", "8"})};
    actual.scale_mask = choices.pick({absent, 0, 2});
    Reorder promised = actual;
    if (choices.one_in(4)) {
      promised.source.strides = Sizes(4, open);
      actual.source.strides = strides_with_gaps(choices, sizes);
    } else {
      const int axis = choices.pick({0, 2, 3});
      promised.source.sizes[axis] = promised.destination.sizes[axis] = open;
    }
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + to_text(promised));
    const Outcome our = run(ours, promised, actual);
    const Outcome their = run(theirs, promised, actual);
    EXPECT_EQ(our.status, success);
    EXPECT_TRUE(our.is_tidy);
    if (their.status == unimplemented) continue;
    EXPECT_EQ(first_difference(our.output, their.output), "");
    ++compared;
  }
  EXPECT_GT(compared, 50);
}

TEST_P(RuntimeSizes, MustBeOpenOnBothSides) {
  const TensorSpec known{{2, 3}};
  const TensorSpec unknown{{open, 3}};
  EXPECT_EQ(Primitive(theirs, known, unknown).status(), invalid);
  EXPECT_EQ(Primitive(ours, known, unknown).status(), invalid);
}

POOL_FOR_GENERATIONS(RuntimeSizes, compared_generations(2));

}  // namespace
}  // namespace pool::test::onednn
