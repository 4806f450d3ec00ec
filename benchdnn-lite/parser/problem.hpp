#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "parser/operations.hpp"
#include "parser/tag.hpp"

namespace bench {

// The values of these two are oneDNN's, the same in every generation that has them.
enum class Type {
  f16 = 1,
  bf16,
  f32,
  s32,
  s8,
  u8,
  f64,
  f8_e5m2 = 9,
  f8_e4m3,
  s4,
  u4,
  e8m0,
  f4_e2m1,
  f4_e3m0,
  s64
};
enum class Accumulation { strict, relaxed, any, s32, f32, f16 };

enum class Pass { inference, training, backward, reorder };
enum class Algorithm { max, average_with_padding, average_without_padding };

struct Axis {
  int64_t input = 1;
  int64_t output = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 0;  // 0 is dense
  int64_t padding = 0;   // before the input; the output size implies the rest

  int64_t span() const { return (kernel - 1) * (dilation + 1) + 1; }
};

// Always depth, height and width: the axes that a lower rank lacks have size one.
struct Shape {
  int64_t batch = 2;
  int64_t channels = 0;
  int spatial_rank = 0;
  std::array<Axis, 3> axes;
  std::string name;
};

struct PostOp {
  const Operation* operation = nullptr;
  float alpha = 0;
  float beta = 0;
  Type operand_type = Type::f32;
  unsigned mask = 0;  // bit i: the operand varies along dimension i
  Tag operand_tag = {""};
};

struct PostOps {
  std::string text;
  std::vector<PostOp> chain;
  bool is_offered = true;
};

template <class T>
struct Pair {
  T source;
  T destination;
};

// Parts of the names of the rivals' kernels that are timed, or are not.
struct KernelFilter {
  std::vector<std::string> wanted;
  std::vector<std::string> unwanted;
};

// What a log says of a problem.
struct Usage {
  int64_t calls = 0;
  double seconds = 0;  // of all the calls
};

// Something in a list or a log that has no form here, and is only counted.
struct Foreign {
  std::string driver;
  std::string text;
  std::string reason;
};

// A reorder is held as a pooling whose window is one element.
struct Problem {
  Pass pass = Pass::training;
  Algorithm algorithm = Algorithm::max;
  Pair<Type> types = {Type::f32, Type::f32};
  Pair<Tag> tags;
  PostOps post_ops;
  Accumulation accumulation = Accumulation::strict;
  Shape shape;
  std::string unoffered;  // options that keep it from running, each with a blank after it
  std::shared_ptr<const KernelFilter> kernel_filter;
  std::shared_ptr<const Foreign> foreign;
  Usage usage;

  bool has_workspace() const {
    return algorithm == Algorithm::max && (pass == Pass::training || pass == Pass::backward);
  }
};

// The arguments that give this problem again.
std::string to_string(const Problem& problem);

// Its parts, as reports name them.
std::string descriptor_of(const Problem& problem);
std::string type_of(const Problem& problem);
std::string layout_of(const Problem& problem);
std::string pass_of(const Problem& problem);
std::string algorithm_of(const Problem& problem);

// What the summary groups by, such as "f32 nhwc inference".
std::string kind_of(const Problem& problem);

// The shape's name, or else its descriptor.
std::string label_of(const Problem& problem);

}  // namespace bench
