#pragma once

#include <string>

#include "parser/problem.hpp"

namespace bench {

// Why no library can be asked to run the problem, or an empty string.
std::string find_obstacle(const Problem& problem);

// The same for a problem whose buffers, with the checker's if it runs, would exhaust the memory.
std::string find_memory_obstacle(const Problem& problem, bool is_checked);

// Words to add to a library's bare status, where the cause is plain from the problem.
std::string explain_refusal(const Problem& problem);

}  // namespace bench
