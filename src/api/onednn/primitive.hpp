// Primitives and their descriptors.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "api/onednn/execution.hpp"
#include "api/onednn/memory.hpp"
#include "api/onednn/pooling.hpp"

namespace pool::onednn {

// Byte for byte exec_arg_t.
struct Argument {
  int role;
  const Memory* memory;
};

// One pooling or reorder, bound to a kernel. Immutable, and shared by every handle made from it.
class Task {
 public:
  Task(const Task&) = default;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  virtual const char* kernel_name() const = 0;
  // Null for a reorder.
  virtual const PoolingDesc* pooling() const { return nullptr; }
  // The same on the next kernel, or null if there is none.
  virtual std::shared_ptr<const Task> next() const { return nullptr; }
  virtual void execute(const Execution& execution, std::span<const Argument> arguments) const = 0;
  // A creation has no arguments.
  virtual std::string verbose_fields(std::span<const Argument> arguments) const = 0;

  bool is_forward() const { return pooling() == nullptr || pooling()->is_forward(); }
  Subject subject() const { return pooling() != nullptr ? Subject::pooling : Subject::reorder; }
  // no_tensor if it has no such argument.
  const MemoryDesc& tensor(int role) const;
  // `role` is argument::source_1 or source_2.
  int operand_role(size_t post_op, int role) const {
    return static_cast<int>(post_op + 1) * generation.post_op_argument | role;
  }

  const Generation& generation;
  Attributes attributes;
  Tensors tensors;

 protected:
  // Takes a function, so that the tensors are built in place: creation is mostly copying.
  template <class MakeTensors>
  Task(const Generation& generation, const Attributes* attributes, const MakeTensors& make_tensors)
      : generation(generation),
        attributes(attributes != nullptr ? *attributes : Attributes{}),
        tensors(make_tensors()) {}
};

struct PrimitiveDesc {
  std::shared_ptr<const Task> task;
};

// `attributes` and `hint` may be null.
PrimitiveDesc create_pooling(const Generation& generation, const PoolingArguments& arguments,
                             int primitive_kind, const Attributes* attributes,
                             const PrimitiveDesc* hint);
PrimitiveDesc create_reorder(const Generation& generation, const MemoryDesc& source,
                             const MemoryDesc& destination, const Attributes* attributes);

// Past the end, `current` has no task.
struct Iterator {
  PrimitiveDesc current;
};

// Creating and executing one are the events that verbose lines report.
struct Primitive {
  explicit Primitive(const PrimitiveDesc& original);
  void execute(const Stream& stream, std::span<const Argument> arguments) const;

  PrimitiveDesc desc;
};

}  // namespace pool::onednn
