// A primitive's attributes, as the caller gave them.
#pragma once

#include <cstdint>
#include <vector>

#include "api/onednn/memory_desc.hpp"
#include "common/post_ops.hpp"

namespace pool::onednn {

struct PostOpEntry {
  enum class Kind { eltwise, binary, sum, prelu };

  Kind kind = Kind::eltwise;
  int algorithm = 0;
  float alpha = 0;
  float beta = 0;
  float scale = 1;
  int32_t zero_point = 0;       // sum
  int type = data_type::undef;  // sum
  int mask = 0;                 // prelu
  MemoryDesc operand{};
  MemoryDesc condition{};
};

struct PostOps {
  std::vector<PostOpEntry> entries;

  // Refuses an algorithm or an operand that does not suit the entry's kind.
  void append(const Generation& generation, const PostOpEntry& entry);
  // Refuses an index that holds no entry of that kind.
  const PostOpEntry& at(int index, PostOpEntry::Kind kind) const;
};

// The operation and constants of an eltwise or binary entry; its operands are left empty.
PostOp to_post_op(const Generation& generation, const PostOpEntry& entry);

// The scales or the zero points of one argument.
template <class Value>
struct Quantization {
  int argument = 0;
  int mask = 0;
  int type = data_type::undef;
  bool is_elaborate = false;  // in groups or computed on the fly, which nothing here accepts
  bool is_deferred = true;    // the values come with each execution
  std::vector<Value> values{};
};
using Scales = Quantization<float>;
using ZeroPoints = Quantization<int32_t>;

// Values as oneDNN numbers them.
struct Modes {
  static constexpr int user_scratchpad = 1;
  static constexpr int last_lenient_accumulation = 2;  // strict, relaxed, any

  int scratchpad = 0;
  int fpmath = 0;
  bool fpmath_applies_to_integers = false;
  int accumulation = 0;
  bool deterministic = false;
};

struct Dropout {
  MemoryDesc mask;
  int seed_type;
  bool uses_offset;
  bool uses_host_scalars;
};

struct Attributes {
  Modes modes;
  PostOps post_ops;
  // In the order of their arguments, at most one for each, and none that changes nothing.
  std::vector<Scales> scales;
  std::vector<ZeroPoints> zero_points;
  std::vector<int> stochastically_rounded;  // arguments
  std::vector<Dropout> dropout;             // at most one; off the struct because of its size
};

// Refuses, as unsupported, the settings that neither pooling nor reorders take.
void require_ordinary(const Attributes& attributes);

template <class Value>
const Quantization<Value>* find(const std::vector<Quantization<Value>>& entries, int argument) {
  for (const Quantization<Value>& entry : entries) {
    if (entry.argument == argument) return &entry;
  }
  return nullptr;
}

// Each replaces the entry of the same argument.
void set_scales(Attributes& attributes, Scales scales);
void set_zero_points(Attributes& attributes, ZeroPoints zero_points);

// Scales as 1.0 and 2.x give them: by value, unless the first is the mark for "later".
Scales constant_scales(int argument, int64_t count, int mask, const float* values);

}  // namespace pool::onednn
