// Runs benchdnn-lite's problems on libpool and on XNNPACK, between the tracer's marks, and checks
// their results. For each traced call it prints the kind, the layer and who ran it.
#include <cmath>
#include <cstdio>
#include <fstream>

#include "marks.hpp"
#include "obstacle.hpp"
#include "parser/parser.hpp"
#include "primitive.hpp"
#include "run.hpp"
#include "xnnpack.hpp"

namespace bench {
namespace {

// XNNPACK sums f16 in f16, and rounds the ties of bytes otherwise.
bool is_close(const std::vector<double>& values, const std::vector<double>& right,
              const Problem& problem) {
  double largest = 0;
  for (const double value : right) largest = std::max(largest, std::abs(value));
  const Type type = problem.types.source;
  const double tolerance = problem.algorithm == Algorithm::max ? 0
                           : type == Type::u8                  ? 1
                                              : largest * (type == Type::f16 ? 2e-2 : 1e-5);
  return std::ranges::equal(
      values, right, [&](double one, double other) { return std::abs(one - other) <= tolerance; });
}

void trace(const Problem& problem, const Library& library) {
  const auto report = [&](const std::string& who, const auto& call) {
    pool::run_traced(call);
    std::printf("%s\t%s\t%s mb%lld\t%s\n", kind_of(problem).c_str(), algorithm_of(problem).c_str(),
                label_of(problem).c_str(), static_cast<long long>(problem.shape.batch),
                who.c_str());
  };
  if (const std::string reason = find_obstacle(problem); !reason.empty()) throw Refusal(reason);
  Tensors tensors(problem);
  if (problem.pass == Pass::backward) prepare_backward(problem, library, tensors);
  const Primitive primitive = Request(library, problem).create();
  const Execution execution(library, problem, primitive, tensors);
  if (const std::string error = run_and_check(problem, execution, tensors); !error.empty())
    throw std::runtime_error(error);
  report(kernel_name(library, primitive), [&] { execution.run(); });

  const std::vector<double> right = tensors.destination.values();
  for (const auto& call : xnnpack_calls(problem, tensors)) {
    tensors.destination.poison();
    call();
    report(is_close(tensors.destination.values(), right, problem) ? "xnnpack" : "differs", call);
  }
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) {
  std::string place = "trace-layers";
  try {
    const auto open_file = [](const std::string& path) {
      auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
      return file->fail() ? nullptr : std::move(file);
    };
    const bench::Library library(LIBRARY, 0);
    for (const bench::Problem& problem :
         bench::parse_problems({{arguments + 1, arguments + count}, open_file, INPUTS_DIRECTORY})) {
      place = to_string(problem);
      bench::trace(problem, library);
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", place.c_str(), error.what());
    return 1;
  }
}
