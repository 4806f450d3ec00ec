// Creates and executes poolings through each oneDNN ABI, and compares the chosen kernel with the
// scalar reference on plain tensors.
#include "fuzz/onednn_harness.hpp"

namespace pool::test::onednn {
namespace {

// Stretches one axis's window beyond the tensor, keeping the output size where that is possible.
void stretch_window(Choices& choices, Pooling& pooling) {
  const int64_t axis = choices.between(0, std::ssize(pooling.kernel) - 1);
  const int64_t number = extreme_number(choices);
  if (number >= 0 && number < int64_t{1} << 61 && choices.one_in(2)) {
    pooling.kernel[axis] += number;
    choices.pick({&pooling.before, &pooling.after})->at(axis) += number;
  } else {
    choices
        .pick(
            {&pooling.kernel, &pooling.strides, &pooling.dilation, &pooling.before, &pooling.after})
        ->at(axis) = number;
  }
}

// Returns the workspace.
Values compare(const Pooling& pooling, const Primitive& chosen, const Primitive& reference,
               const Inputs& inputs) {
  const std::string context = "\n" + chosen.implementation() + ": " + to_text(pooling);
  const Outcome actual = chosen.run(inputs);
  const Outcome expected = reference.run(inputs);
  require(actual.status == success && expected.status == success, "refused" + context);
  require(actual.is_tidy, "wrote outside the tensor" + context);
  const std::string difference =
      first_difference(actual.output, expected.output, tolerance(pooling));
  require(difference.empty(), difference + context);
  require(actual.workspace == expected.workspace, "the workspaces differ" + context);
  return actual.workspace;
}

void fuzz(Choices& choices) {
  const Library& library = libraries.at(choices.between(0, 2));
  const uint64_t seed = choices.between(0, 255);
  const int64_t variant = choices.between(0, 5);
  Pooling pooling = random_pooling(choices, library.generation());
  // Instrumented, the reference is slow, and many small problems find more than a few large ones.
  if (element_count(pooling.destination.sizes) * element_count(pooling.kernel) > 8000) return;
  if (variant == 1) add_random_post_ops(choices, library, pooling);
  if (variant == 2) damage(choices, pooling);
  if (variant == 3) stretch_window(choices, pooling);

  const Primitive chosen(library, pooling);
  if (chosen.status() != success) return;
  const Primitive reference(library, in_plain_layout(pooling), nullptr, Choice::last);
  const Values workspace =
      compare(pooling, chosen, reference, random_inputs(seed, library, pooling));

  pooling = backward_of(pooling);
  const Primitive chosen_backward(library, pooling, &chosen);
  if (chosen_backward.status() != success) return;
  Inputs inputs = random_inputs(seed, library, pooling);
  inputs[argument::workspace] = workspace;
  compare(pooling, chosen_backward,
          Primitive(library, in_plain_layout(pooling), &reference, Choice::last), inputs);
}

}  // namespace
}  // namespace pool::test::onednn

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pool::test::onednn::Choices choices(0, {data, size});
  pool::test::onednn::fuzz(choices);
  return 0;
}
