#include "parser/shape.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "parser/text.hpp"

namespace bench {
namespace {

using Fields = std::map<std::string, int64_t>;

int64_t checked_product(int64_t left, int64_t right) {
  if (right != 0 && left > max_size / right) throw SyntaxError("a size exceeds 2^40");
  return left * right;
}

// Cuts the name off: no key holds the letter that introduces it.
std::string take_name(std::string_view& text) {
  const size_t start = text.find_first_of("nN");
  if (start == text.npos) return {};
  const std::string_view name = unquoted(text.substr(start + 1));
  text = text.substr(0, start);
  if (text.ends_with('_')) text.remove_suffix(1);
  const auto forbidden = [](unsigned char letter) { return letter == '"' || std::iscntrl(letter); };
  if (std::ranges::any_of(name, forbidden)) {
    throw SyntaxError("a name has no quote or control character");
  }
  size_t length = std::min(name.size(), max_name_bytes);
  // Not within a character of UTF-8.
  while (length > 0 && length < name.size() && (name[length] & 0xC0) == 0x80) --length;
  return std::string(name.substr(0, length));
}

bool is_key(const std::string& key) {
  if (key == "mb" || key == "ic") return true;
  return key.size() == 2 && std::string_view("ioksdp").find(key[0]) != key.npos &&
         std::string_view("dhw").find(key[1]) != key.npos;
}

Fields parse_fields(std::string_view text) {
  Fields fields;
  while (!text.empty()) {
    const std::string key = lower_case(text.substr(0, 2));
    if (!is_key(key) && fields.empty()) {
      throw SyntaxError(
          "not a problem; --batch=FILE reads a list of them, or a log made with ONEDNN_VERBOSE=1");
    }
    if (!is_key(key)) throw SyntaxError("unknown field at " + in_quotes(text));
    const size_t end = std::min(text.find_first_not_of(digits, 2), text.size());
    if (end == 2) throw SyntaxError(key + " needs a whole number, not negative");
    fields[key] = parse_size(text.substr(2, end - 2));
    text.remove_prefix(end);
    if (text.starts_with('_')) text.remove_prefix(1);
  }
  return fields;
}

// A fallback of zero makes the field required.
int64_t positive(const Fields& fields, const std::string& key, int64_t fallback = 0) {
  const int64_t value = fields.contains(key) ? fields.at(key) : fallback;
  if (value == 0) throw SyntaxError(key + " must be given and above zero");
  return value;
}

// As in benchdnn, a dilation does not make an axis, nor does a field that has its default.
bool mentions_axis(const Fields& fields, char letter) {
  return std::ranges::any_of(fields, [&](const auto& field) {
    const auto& [key, value] = field;
    return key[1] == letter && key[0] != 'd' && value != (key[0] == 's' ? 1 : 0);
  });
}

// Deduces the output size from the padding, or the padding from the output size.
Axis parse_axis(const Fields& fields, char letter) {
  const auto key = [&](char field) { return std::string{field, letter}; };
  const auto or_zero = [&](char field) {
    return fields.contains(key(field)) ? fields.at(key(field)) : 0;
  };
  Axis axis = {.input = positive(fields, key('i')),
               .output = or_zero('o'),
               .kernel = positive(fields, key('k')),
               .stride = positive(fields, key('s'), 1),
               .dilation = or_zero('d'),
               .padding = or_zero('p')};
  checked_product(axis.kernel, axis.dilation + 1);
  if (axis.output == 0) {
    const int64_t room = axis.input + 2 * axis.padding - axis.span();
    // oneDNN rounds towards zero, so a lone window may overhang by less than a stride.
    if (room <= -axis.stride) throw SyntaxError(key('k') + " is larger than the padded input");
    axis.output = room / axis.stride + 1;
  }
  const int64_t reach = checked_product(axis.output - 1, axis.stride) + axis.span();
  if (!fields.contains(key('p')) && or_zero('o') != 0) {
    axis.padding = std::max<int64_t>(0, (reach - axis.input) / 2);
  }
  return axis;
}

}  // namespace

Shape parse_pooling_shape(std::string_view text) {
  Shape shape;
  shape.name = take_name(text);
  const Fields fields = parse_fields(text);
  shape.batch = fields.contains("mb") ? fields.at("mb") : shape.batch;
  shape.channels = positive(fields, "ic");
  shape.spatial_rank = mentions_axis(fields, 'd') ? 3 : mentions_axis(fields, 'h') ? 2 : 1;
  const int first = 3 - shape.spatial_rank;
  for (int index = first; index < 3; ++index) {
    const char letter = "dhw"[index];
    const bool repeats = index > first && !mentions_axis(fields, letter);
    shape.axes[index] = repeats ? shape.axes[index - 1] : parse_axis(fields, letter);
  }
  return shape;
}

std::optional<Shape> parse_reorder_shape(std::string_view text) {
  Shape shape;
  shape.name = take_name(text);
  const std::string lower = lower_case(text);
  std::vector<int64_t> sizes;
  for (const std::string_view size : split(lower, 'x')) sizes.push_back(parse_size(size));
  if (sizes.size() < 3 || sizes.size() > 5 || std::ranges::count(sizes, 0) != 0) {
    return std::nullopt;
  }
  shape.batch = sizes[0];
  shape.channels = sizes[1];
  shape.spatial_rank = static_cast<int>(sizes.size()) - 2;
  for (size_t index = 2; index < sizes.size(); ++index) {
    shape.axes[index + 3 - sizes.size()] = {.input = sizes[index], .output = sizes[index]};
  }
  return shape;
}

void check_sizes(const Shape& shape) {
  for (const auto field : {&Axis::input, &Axis::output, &Axis::kernel}) {
    int64_t count = field == &Axis::kernel ? 1 : checked_product(shape.batch, shape.channels);
    for (const Axis& axis : shape.axes) count = checked_product(count, axis.*field);
  }
}

}  // namespace bench
