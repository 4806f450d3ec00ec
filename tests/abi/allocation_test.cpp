// Frameworks create a primitive for every call, so its allocations are counted. This program
// replaces operator new, for the library too.
#include <cstdlib>
#include <new>

#include "abi/client.hpp"

namespace {
thread_local int allocations = 0;
}

void* operator new(size_t bytes) {
  ++allocations;
  void* block = std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { std::free(block); }

namespace pool::test {
namespace {

using Allocations = Client;

TEST_F(Allocations, CreationTakesThreeAndExecutionNone) {
  const dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, memory(source)},
                                       {DNNL_ARG_DST, memory(destination)},
                                       {DNNL_ARG_WORKSPACE, memory(destination)}};
  Primitive* primitive = nullptr;
  allocations = 0;
  EXPECT_OK(dnnl_pooling_forward_primitive_desc_create(&created, engine, dnnl_forward,
                                                       dnnl_pooling_max, source, destination, twos,
                                                       twos, zeros, zeros, zeros, attributes));
  EXPECT_OK(dnnl_primitive_create(&primitive, created));
  EXPECT_EQ(allocations, 3);
  destroy(created);
  EXPECT_OK(dnnl_primitive_execute(primitive, stream, 3, arguments));
  EXPECT_EQ(allocations, 3);
  destroy(primitive);
}

}  // namespace
}  // namespace pool::test
