#include "core/comparison.hpp"

#include "core/describe.hpp"

namespace pool::test {

std::string check_value(const Bounds& bounds, const TensorData& actual, const Dims& position) {
  const double value = actual.at(position);
  if (bounds.contains(value)) return "";
  return "at " + describe(position, 5) + " the result is " + describe(value) + ", outside [" +
         describe(bounds.low) + ", " + describe(bounds.high) + "]" +
         (bounds.allows_nan ? " or NaN" : "");
}

std::string compare(const Trial& trial, const Outcome& actual, const Outcome& expected) {
  const std::string error = compare(actual.output, expected.output, [&](const Dims& position) {
    return check_value(expectation_at(trial, position).value, actual.output, position);
  });
  if (!error.empty()) return "output: " + error;
  const std::string index_error =
      compare(actual.indices, expected.indices, [&](const Dims& position) {
        return "at " + describe(position, 5) + " the index is " +
               describe(actual.indices.at(position));
      });
  return index_error.empty() ? "" : "indices: " + index_error;
}

}  // namespace pool::test
