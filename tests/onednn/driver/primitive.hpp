// Creating and running poolings and reorders, in the same words for every generation.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "onednn/driver/library.hpp"
#include "onednn/driver/tensor.hpp"

namespace pool::test::onednn {

struct PostOp {
  std::string name;  // "sum", or upstream's name of an algorithm, as "eltwise_relu"
  float alpha = 0;
  float beta = 0;
  float scale = 1;  // before 3.0, and for a sum
  TensorSpec operand = {};
  TensorSpec condition = {};
};

// Empty arrays are passed as null. Going backward, the tensors are the gradients.
struct Pooling {
  Pass pass = inference;
  Algorithm algorithm = max;
  TensorSpec source;
  TensorSpec destination;
  Sizes kernel;
  Sizes strides;
  Sizes before;
  Sizes after;
  Sizes dilation = {};
  std::vector<PostOp> post_ops = {};
  bool user_scratchpad = false;
  bool undilated_call = false;  // in 2.x, pooling instead of pooling_v2
};

std::string to_text(const Pooling& pooling);

// The number of an algorithm in that library, or 0 if it has none of that name.
int algorithm_number(const Library& library, const std::string& name);
// The role of a post-op's operand in an execution.
int operand_role(const Library& library, int index, int which = argument::operand);
Object make_attributes(const Library& library, const std::vector<PostOp>& post_ops,
                       bool user_scratchpad = false);

// The last implementation is the plain reference, in upstream and in libpool.
enum class Choice { first, last };

using Inputs = std::map<int, Values>;  // by role

struct Outcome {
  Status status = success;
  Values output;
  Values workspace;
  bool is_tidy = false;  // see Tensor; after a refusal, whether nothing was written
};

// A primitive descriptor, or the status that refused it.
class Primitive {
 public:
  Primitive(const Library& library, const Pooling& pooling, const Primitive* hint = nullptr,
            Choice choice = Choice::first);
  // A reorder.
  Primitive(const Library& library, const TensorSpec& source, const TensorSpec& destination,
            const Object& attributes = {});

  Status status() const { return descriptor_.status; }
  void* get() const { return descriptor_.get(); }
  const Library& library() const { return *library_; }
  std::string implementation() const;
  bool is_libpool() const { return implementation().starts_with("libpool:"); }
  const void* tensor_descriptor(int what, int index = 0) const;
  Fields fields(int what) const { return library_->fields(tensor_descriptor(what)); }

  // Declares another input, such as a scale.
  void add_input(int role, const TensorSpec& spec) { extra_inputs_[role] = spec; }
  const std::map<int, TensorSpec>& extra_inputs() const { return extra_inputs_; }
  // Makes buffers, fills those that `inputs` names, executes, and reads the results.
  Outcome run(const Inputs& inputs) const;
  Status execute(const std::vector<Argument>& arguments) const;

 private:
  const Library* library_;
  Object descriptor_;
  bool is_backward_ = false;
  std::map<int, TensorSpec> extra_inputs_;
};

}  // namespace pool::test::onednn
