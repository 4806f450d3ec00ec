#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "layout.hpp"
#include "parser/problem.hpp"

namespace bench {

inline constexpr int64_t cache_line = 64;

struct TensorInfo {
  Type type;
  Tag tag;
  int spatial_rank;
  Sizes sizes;

  Layout layout() const { return {tag, spatial_rank, sizes}; }
};

TensorInfo source_info(const Problem& problem);
TensorInfo destination_info(const Problem& problem);
TensorInfo workspace_info(const Problem& problem);
TensorInfo operand_info(const Problem& problem, const PostOp& post_op);

// A dense tensor in whole cache lines.
class Tensor {
 public:
  explicit Tensor(const TensorInfo& info);

  const TensorInfo& info() const { return info_; }
  std::byte* data() const { return data_.get(); }
  int64_t bytes() const;

  // Draws from up to 256 values that the type holds exactly, and whose sums are exact in f32.
  void fill_random(uint64_t seed);
  // With bytes that show where nothing was written.
  void poison();

  // In plain order, whatever the layout.
  std::vector<double> values() const;
  bool padding_is_zero() const;

 private:
  template <class Visit>
  void for_each_element(const Sizes& first, const Sizes& end, int innermost, Visit visit) const;
  template <class Visit>
  void for_each_padding_element(Visit visit) const;

  TensorInfo info_;
  Layout layout_;
  std::unique_ptr<std::byte, decltype(&std::free)> data_;
};

// The buffers of a problem. Going backward, source and destination hold the gradients.
struct Tensors {
  explicit Tensors(const Problem& problem);

  Tensor source;
  Tensor destination;
  std::optional<Tensor> workspace;
  std::vector<std::optional<Tensor>> operands;  // one entry for each post-op
};

}  // namespace bench
