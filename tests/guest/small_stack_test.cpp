// A call must work on musl's stacks. On too small a stack it must fault at the guard page, and
// never write beyond it.
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "guest/job.hpp"

namespace pool::test {
namespace {

// The exit status of a child.
enum Ending { succeeded, failed, faulted_at_guard, jumped_guard, faulted_elsewhere };

constexpr size_t largest_stack = 112 << 10;
constexpr size_t neighbour_bytes = 256 << 10;
const size_t page_bytes = sysconf(_SC_PAGESIZE);

// In rising order: someone else's memory, which stays zero; one guard page; the stack.
char* neighbour = nullptr;
char* guard = nullptr;
Job* current_job = nullptr;

[[noreturn]] void end_child(Ending ending) {
  _exit(std::count(neighbour, guard, 0) == guard - neighbour ? ending : jumped_guard);
}

void on_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  const bool is_at_guard = fault->si_addr >= guard && fault->si_addr < guard + page_bytes;
  end_child(is_at_guard ? faulted_at_guard : faulted_elsewhere);
}

// Switches stacks as a fiber does: pthreads refuses the smallest sizes.
[[noreturn]] void run_child(size_t stack_bytes) {
  neighbour = static_cast<char*>(mmap(nullptr, neighbour_bytes + page_bytes + stack_bytes,
                                      PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  guard = neighbour + neighbour_bytes;
  if (mprotect(guard, page_bytes, PROT_NONE) != 0) _exit(failed);

  std::vector<char> handler_memory(64 << 10);
  const stack_t handler_stack = {handler_memory.data(), 0, handler_memory.size()};
  sigaltstack(&handler_stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);

  ucontext_t fiber;
  getcontext(&fiber);
  fiber.uc_stack = {guard + page_bytes, 0, stack_bytes};
  const auto body = [] {
    end_child(current_job->succeeds_with(pool_compute) ? succeeded : failed);
  };
  makecontext(&fiber, body, 0);
  setcontext(&fiber);
  _exit(failed);
}

void expect_success_or_guard(Job job, uint32_t reduction) {
  job.desc.reduction = reduction;
  job.desc.thread_count = 1;
  ASSERT_TRUE(job.succeeds_with(pool_compute));
  current_job = &job;
  std::map<int, int> endings;
  for (size_t stack_bytes = 1 << 10; stack_bytes <= largest_stack; stack_bytes += 3 << 10) {
    const pid_t child = fork();
    if (child == 0) run_child(stack_bytes);
    int status = -1;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_TRUE(WIFEXITED(status)) << stack_bytes << " bytes";
    const int ending = WEXITSTATUS(status);
    ASSERT_TRUE(ending == succeeded || ending == faulted_at_guard)
        << "ending " << ending << " on a stack of " << stack_bytes << " bytes";
    ++endings[ending];
  }
  EXPECT_GT(endings[succeeded], 0);
  EXPECT_GT(endings[faulted_at_guard], 0);
}

TEST(SmallStack, SufficesOrFaultsAtItsGuardPage) {
  for (const uint32_t layout : {POOL_LAYOUT_PLAIN, POOL_LAYOUT_CHANNELS_LAST}) {
    for (const int64_t kernel : {2, 3, 16}) {
      SCOPED_TRACE(testing::Message() << "layout " << layout << ", kernel " << kernel);
      expect_success_or_guard(Job(20, kernel, layout), kernel == 3 ? POOL_MAX : POOL_MEAN);
    }
  }
}

TEST(SmallStack, OfMuslSuffices) {
  const auto body = [](void* /*argument*/) -> void* {
    for (const uint32_t layout : {POOL_LAYOUT_PLAIN, POOL_LAYOUT_CHANNELS_LAST}) {
      for (const int64_t kernel : {2, 3, 16, 61, 128}) {
        for (const uint32_t reduction : {POOL_MAX, POOL_MEAN, POOL_ROOT_MEAN_SQUARE}) {
          Job job(128, kernel, layout);
          job.desc.reduction = reduction;
          job.desc.thread_count = 2;
          EXPECT_TRUE(job.succeeds_with(pool_compute)) << kernel << ", " << reduction;
        }
      }
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, 128 << 10), 0);
  pthread_t thread = {};
  ASSERT_EQ(pthread_create(&thread, &attributes, body, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace
}  // namespace pool::test
