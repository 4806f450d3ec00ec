// The lines that answer ONEDNN_VERBOSE on stdout.
#pragma once

#include <string>

#include "api/onednn/stream.hpp"
#include "api/onednn/verbose_setting.hpp"

namespace pool::onednn {

bool is_logged(const Generation& generation, Event event, Subject subject = Subject::either);

// Overrides the environment. Refuses levels other than 0, 1 and 2.
void set_verbose_level(const Generation& generation, int level);

// In milliseconds.
double verbose_clock();

// Prints the line of an execution or creation that began at `start`, by verbose_clock(), and took
// `duration`. `fields` comes from verbose_format.hpp. The first line of all brings the header,
// which describes `stream`.
void log_primitive(const Generation& generation, Event event, const std::string& fields,
                   double start, double duration, const Stream& stream = Stream());

void log_refusal(const Generation& generation, const char* function, const char* reason,
                 const Stream& stream = Stream()) noexcept;

}  // namespace pool::onednn
