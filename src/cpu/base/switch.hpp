// Something that POOL_DISABLE can switch off by its name, so that its gain can be timed.
#pragma once

namespace pool {

struct Switch {
  const char* name;
  bool is_off = false;  // set once, before the first plan is made
};

}  // namespace pool
