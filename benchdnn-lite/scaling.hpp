// Models how a call would scale, by timing on one core each task that it gives to many.
#pragma once

#include "command_line.hpp"
#include "library.hpp"
#include "parser/problem.hpp"

namespace bench {

// Prints a row for each problem and a summary, and returns how many were skipped. With several
// `threads`, it also times those for real, beside their model.
size_t model_scaling(const std::vector<Problem>& problems, const Library& library,
                     const CommandLine& line, int threads);

}  // namespace bench
