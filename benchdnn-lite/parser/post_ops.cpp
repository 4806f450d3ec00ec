#include "parser/post_ops.hpp"

#include <cctype>

#include "parser/names.hpp"

namespace bench {
namespace {

constexpr size_t max_chain_length = 32;
constexpr size_t max_text_length = 1024;
constexpr unsigned full_mask = 31;

constexpr Named<unsigned> policy_names[] = {{0, "common"},
                                            {1, "per_dim_0"},
                                            {2, "per_oc per_dim_1"},
                                            {3, "per_dim_01"},
                                            {full_mask, "per_tensor"}};

unsigned parse_mask(std::string_view text) {
  if (text.empty() || !std::isdigit(static_cast<unsigned char>(text[0]))) {
    return parse_name(policy_names, text);
  }
  return parse_size(text) & full_mask;
}

PostOp parse_post_op(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  PostOp post_op = {.operation = &parse_operation(parts[0])};
  if (parts.size() > 3) throw SyntaxError(in_quotes(text) + " has more than two parameters");
  if (post_op.operation->is_binary()) {
    if (parts.size() < 2) throw SyntaxError(in_quotes(text) + " needs the type of its operand");
    post_op.operand_type = parse_name(type_names, parts[1]);
    if (parts.size() > 2) post_op.mask = parse_mask(parts[2]);
  } else {
    if (parts.size() > 1) post_op.alpha = parse_float(parts[1]);
    if (parts.size() > 2) post_op.beta = parse_float(parts[2]);
  }
  return post_op;
}

}  // namespace

PostOps parse_post_ops(std::string_view text) {
  if (text.empty()) return {};
  const std::vector<std::string_view> links = split(text, '+');
  if (links.size() > max_chain_length || text.size() > max_text_length) {
    throw SyntaxError("a chain has at most 32 post-ops and 1024 characters");
  }
  PostOps post_ops = {.text = lower_case(text), .chain = {}};
  for (const std::string_view link : links) post_ops.chain.push_back(parse_post_op(link));
  return post_ops;
}

}  // namespace bench
