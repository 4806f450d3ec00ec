// Allocations and threads. This program replaces operator new, for the library too.
#include <atomic>
#include <cstdlib>
#include <new>
#include <thread>
#include <utility>

#include "abi/client.hpp"

namespace {

struct Heap {
  int requests = 0;
  int live = 0;
  int failing_request = -1;
};
thread_local Heap heap;

void* allocate(size_t bytes, size_t alignment) {
  void* block = nullptr;
  if (heap.requests++ == heap.failing_request || posix_memalign(&block, alignment, bytes) != 0)
    return nullptr;
  ++heap.live;
  return block;
}

void release(void* block) {
  if (block != nullptr) --heap.live;
  std::free(block);
}

}  // namespace

void* operator new(size_t bytes) {
  void* block = allocate(bytes, alignof(std::max_align_t));
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(bytes, alignof(std::max_align_t));
}
void* operator new(size_t bytes, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  return allocate(bytes, static_cast<size_t>(alignment));
}
void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }

namespace pool::test {
namespace {

// The objects of one pooling with a post-op, from the first call to the last.
class Cycle {
 public:
  Cycle() = default;
  Cycle(const Cycle&) = delete;
  Cycle& operator=(const Cycle&) = delete;
  ~Cycle() {
    destroy(primitive_);
    destroy(desc_);
    destroy(attributes_);
    destroy(post_ops_);
    destroy(input_);
    destroy(output_);
    destroy(point_);
  }

  // Stops at the first failure.
  Status run(Engine* engine, Stream* stream, const Desc* square, float* values) {
    constexpr dnnl_dims_t ones = {1, 1, 1, 1};
    const bool is_ready =
        ok(dnnl_memory_desc_create_with_tag(&point_, 4, ones, dnnl_f32, dnnl_nchw)) &&
        ok(dnnl_memory_create(&input_, square, engine, values)) &&
        ok(dnnl_memory_create(&output_, point_, engine, DNNL_MEMORY_ALLOCATE)) &&
        ok(dnnl_post_ops_create(&post_ops_)) && ok(append_linear(post_ops_, 2, 1)) &&
        ok(dnnl_primitive_attr_create(&attributes_)) &&
        ok(dnnl_primitive_attr_set_post_ops(attributes_, post_ops_)) &&
        ok(dnnl_pooling_forward_primitive_desc_create(&desc_, engine, dnnl_forward_inference,
                                                      dnnl_pooling_max, square, point_, twos, twos,
                                                      zeros, zeros, zeros, attributes_)) &&
        ok(dnnl_primitive_create(&primitive_, desc_));
    const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, input_}, {DNNL_ARG_DST, output_}};
    return is_ready ? dnnl_primitive_execute(primitive_, stream, 2, arguments) : status_;
  }

  float result() const {
    void* data = nullptr;
    EXPECT_OK(dnnl_memory_get_data_handle(output_, &data));
    return *static_cast<float*>(data);
  }

 private:
  bool ok(Status status) {
    status_ = status;
    return status == dnnl_success;
  }

  Status status_ = dnnl_success;
  Desc* point_ = nullptr;
  Memory* input_ = nullptr;
  Memory* output_ = nullptr;
  PostOps* post_ops_ = nullptr;
  Attributes* attributes_ = nullptr;
  PrimitiveDesc* desc_ = nullptr;
  Primitive* primitive_ = nullptr;
};

class Resources : public Client {
 protected:
  Desc* square = tensor({1, 1, 2, 2});
  std::array<float, 4> values = {1, 7, -2, 3};
};

TEST_F(Resources, EachFailedAllocationGivesAStatusAndLeaksNothing) {
  int failures = 0;
  for (Status status = dnnl_out_of_memory; status == dnnl_out_of_memory; ++failures) {
    heap = {.failing_request = failures};
    status = Cycle().run(engine, stream, square, values.data());
    const Heap after = std::exchange(heap, {});
    EXPECT_EQ(status, after.requests > failures ? dnnl_out_of_memory : dnnl_success);
    EXPECT_EQ(after.live, 0);
  }
  EXPECT_GT(failures, 10);
}

TEST_F(Resources, CreationTakesThreeAllocationsAndExecutionNone) {
  const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, memory(source)},
                                       {DNNL_ARG_DST, memory(destination)},
                                       {DNNL_ARG_WORKSPACE, memory(destination)}};
  Primitive* primitive = nullptr;
  heap = {};
  EXPECT_OK(dnnl_pooling_forward_primitive_desc_create(&created, engine, dnnl_forward,
                                                       dnnl_pooling_max, source, destination, twos,
                                                       twos, zeros, zeros, zeros, attributes));
  EXPECT_OK(dnnl_primitive_create(&primitive, created));
  EXPECT_EQ(heap.requests, 3);
  destroy(created);
  EXPECT_OK(dnnl_primitive_execute(primitive, stream, 3, arguments));
  destroy(primitive);
  EXPECT_EQ(heap.requests, 3);
  EXPECT_EQ(heap.live, 0);
}

TEST_F(Resources, ManyThreadsCreateAndExecuteAtOnce) {
  std::atomic<int> right_answers = 0;
  const auto work = [&] {
    for (int round = 0; round < 200; ++round) {
      Cycle cycle;
      if (cycle.run(engine, stream, square, values.data()) == dnnl_success && cycle.result() == 15)
        ++right_answers;
    }
  };
  std::array<std::thread, 8> threads;
  for (std::thread& thread : threads) thread = std::thread(work);
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(right_answers, 8 * 200);
}

}  // namespace
}  // namespace pool::test
