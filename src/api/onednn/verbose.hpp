// What ONEDNN_VERBOSE asks for, and the lines that answer it on stdout.
#pragma once

#include <string>

#include "api/onednn/generation.hpp"

namespace pool::onednn {

enum class Event : unsigned { refusal = 1, execution = 2, creation = 4 };

bool is_logged(const Generation& generation, Event event);

// Overrides the environment. Refuses levels other than 0, 1 and 2.
void set_verbose_level(const Generation& generation, int level);

// In milliseconds.
double verbose_clock();

// Prints the line of an execution or creation that began at `start`, by verbose_clock(), and took
// `duration`. `fields` comes from verbose_format.hpp.
void log_primitive(const Generation& generation, Event event, const std::string& fields,
                   double start, double duration);

void log_refusal(const Generation& generation, const char* function, const char* reason) noexcept;

}  // namespace pool::onednn
