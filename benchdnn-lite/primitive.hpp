#pragma once

#include <string>
#include <vector>

#include "library.hpp"
#include "tensor.hpp"

namespace bench {

struct Primitive {
  Handle descriptor;
  Handle primitive;
};

// A problem in one library's terms: all that must exist before a primitive is created.
// Throws Refusal, as create() does.
class Request {
 public:
  Request(const Library& library, const Problem& problem);

  Primitive create() const;

 private:
  Handle describe(Pass pass) const;

  const Library& library_;
  Pass pass_;
  int algorithm_;
  Handle source_;
  Handle destination_;
  Handle attributes_;
  Handle hint_;
  // As long as the ABI's array type, which a library may copy whole.
  std::array<int64_t, 12> strides_{}, kernel_{}, dilation_{}, padding_before_{}, padding_after_{};
};

std::string kernel_name(const Library& library, const Primitive& primitive);

// A primitive with its arguments.
class Execution {
 public:
  Execution(const Library& library, const Problem& problem, Primitive primitive,
            const Tensors& tensors);

  // By default on the library's own stream.
  void run(void* stream = nullptr) const;

 private:
  struct Argument {
    int role;
    void* memory;
  };

  void bind(int role, const void* descriptor, const Tensor& tensor);

  const Library& library_;
  Primitive primitive_;
  std::vector<Handle> memories_;
  std::vector<Argument> arguments_;
};

// Fills the workspace by a forward pass, and the destination with gradients.
void prepare_backward(Problem problem, const Library& library, Tensors& tensors);

}  // namespace bench
