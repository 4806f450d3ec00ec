#include "api/onednn/stream.hpp"

#include <algorithm>
#include <memory>

#include "api/onednn/team.hpp"
#include "pool/dnnl3/dnnl_threadpool_iface.hpp"

namespace pool::onednn {

int Stream::thread_count(int wanted) const {
  if (pool_ == nullptr) return Threads(wanted, executor_).count();
  return pool_->get_in_parallel() ? 1 : size();
}

void Stream::run(int64_t count, TaskFunction task, void* context) const {
  if (pool_ == nullptr) return executor_->run(count, task, context);
  pool_->parallel_for(static_cast<int>(count),
                      [task, context](int number, int /*count*/) { task(context, number); });
}

bool Stream::must_submit() const {
  return pool_ != nullptr && (pool_->get_flags() & ThreadPool::ASYNCHRONOUS) != 0 &&
         !pool_->get_in_parallel();
}

void Stream::submit(std::function<void(const Threads&)> work) const {
  const int members = size();
  const auto team = std::make_shared<Team>(members, std::move(work));
  pool_->parallel_for(members, [team](int /*number*/, int /*count*/) { team->join(); });
  if (!may_defer_) team->wait();
}

const char* Stream::runtime_name() const {
  return pool_ != nullptr ? "threadpool" : executor_ != nullptr ? "OpenMP" : "sequential";
}

int Stream::size() const {
  return pool_ != nullptr ? std::clamp(pool_->get_num_threads(), 1, max_threads)
                          : Threads(0, executor_).count();
}

}  // namespace pool::onednn
