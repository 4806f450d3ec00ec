#include "cpu/base/open_mp.hpp"

#include <algorithm>

#include "common/system.hpp"

namespace pool {

// A child inherits libgomp's record of its parent's workers but not the workers, and would wait
// for them forever.
int OpenMp::thread_count(int /*wanted*/) const {
  if (is_fork_child() || calls_.in_parallel() != 0) return 1;
  return std::min({calls_.get_max_threads(), calls_.get_thread_limit(), max_threads});
}

void OpenMp::run(int64_t count, TaskFunction task, void* context) const {
  auto run_member = [&] {
    for (int64_t number = calls_.get_thread_num(); number < count;
         number += calls_.get_num_threads()) {
      task(context, number);
    }
  };
  // libgomp ends the threads that a smaller team leaves out, and the next large job would have to
  // start them again. So the team keeps its usual size, and the members not needed do nothing.
  calls_.parallel([](void* body) { (*static_cast<decltype(run_member)*>(body))(); }, &run_member,
                  static_cast<unsigned>(thread_count(0)), 0);
}

}  // namespace pool
