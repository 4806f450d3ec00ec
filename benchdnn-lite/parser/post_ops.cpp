#include "parser/post_ops.hpp"

#include <cctype>
#include <optional>

#include "parser/names.hpp"

namespace bench {
namespace {

constexpr size_t max_chain_length = 32;
constexpr size_t max_text_length = 1024;
constexpr unsigned full_mask = 31;

constexpr Named<unsigned> policy_names[] = {
    {0, "common"},    {1, "per_dim_0"}, {2, "per_oc per_dim_1"},  {3, "per_dim_01"},
    {4, "per_dim_2"}, {8, "per_dim_3"}, {full_mask, "per_tensor"}};

unsigned parse_mask(std::string_view text) {
  if (text.empty() || !std::isdigit(static_cast<unsigned char>(text[0]))) {
    return parse_name(policy_names, text);
  }
  return parse_size(text) & full_mask;
}

// Gives nothing for what oneDNN knows and this program does not offer.
std::optional<PostOp> parse_post_op(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (is_among("sum prelu dw select binary_select", lower_case(parts[0]))) return std::nullopt;
  PostOp post_op = {.operation = &parse_operation(parts[0])};
  if (parts.size() > 4) throw SyntaxError(in_quotes(text) + " has more than three parameters");
  if (post_op.operation->is_binary()) {
    if (parts.size() < 2) throw SyntaxError(in_quotes(text) + " needs the type of its operand");
    post_op.operand_type = parse_name(type_names, parts[1]);
    if (parts.size() > 2) post_op.mask = parse_mask(parts[2]);
    if (parts.size() > 3 && !parts[3].empty()) post_op.operand_tag = parse_tag(parts[3]);
  } else {
    if (parts.size() > 1) post_op.alpha = parse_float(parts[1]);
    if (parts.size() > 2) post_op.beta = parse_float(parts[2]);
    if (parts.size() > 3 && parse_float(parts[3]) != 1) return std::nullopt;  // a scale
  }
  return post_op;
}

// A plus before a digit is the sign of an exponent, as in 1e+06.
std::vector<std::string_view> split_links(std::string_view text) {
  std::vector<std::string_view> links;
  for (const std::string_view piece : split(text, '+')) {
    if (links.empty() || piece.find_first_of(digits) != 0) {
      links.push_back(piece);
    } else {
      links.back() = {links.back().data(), links.back().size() + 1 + piece.size()};
    }
  }
  return links;
}

}  // namespace

PostOps parse_post_ops(std::string_view text) {
  if (text.empty()) return {};
  const std::vector<std::string_view> links = split_links(text);
  if (links.size() > max_chain_length || text.size() > max_text_length) {
    throw SyntaxError("a chain has at most 32 post-ops and 1024 characters");
  }
  PostOps post_ops = {.text = lower_case(text), .chain = {}};
  for (const std::string_view link : links) {
    if (const std::optional<PostOp> post_op = parse_post_op(link)) {
      post_ops.chain.push_back(*post_op);
    } else {
      post_ops.is_offered = false;
    }
  }
  return post_ops;
}

}  // namespace bench
