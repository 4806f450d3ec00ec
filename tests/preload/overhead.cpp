// Prints what the preload adds to a call. Run it with the preload in LD_PRELOAD.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "onednn/driver/problems.hpp"
#include "preload/callers.hpp"

namespace {

using namespace pool::test::onednn;

// The best of several rounds, in microseconds.
double time_per_call(const Primitive& descriptor) {
  const Library& library = descriptor.library();
  const Object primitive = library.create("primitive", "primitive_create", descriptor.get());
  const Tensor source(descriptor.fields(query::source), true);
  const Tensor destination(descriptor.fields(query::destination), true);
  const Object from = library.memory(descriptor.tensor_descriptor(query::source), source.data());
  const Object to =
      library.memory(descriptor.tensor_descriptor(query::destination), destination.data());
  const std::array<Argument, 2> arguments = {
      {{argument::source, from.get()}, {argument::destination, to.get()}}};
  const auto execute = reinterpret_cast<Status (*)(void*, void*, int, const Argument*)>(
      library.symbol("primitive_execute"));
  constexpr int calls = 1000;
  std::chrono::duration<double, std::micro> best = std::chrono::hours(1);
  for (int round = 0; round < 50; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) {
      if (execute(primitive.get(), library.stream(), 2, arguments.data()) != success) {
        throw std::runtime_error("an execution failed");
      }
    }
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count() / calls;
}

void report(int generation) {
  const Library real(caller_path(generation), generation);
  const Library preloaded = preloaded_library(generation);
  const Library relinked(generation == 3 ? POOL_LIBRARY3 : POOL_LIBRARY, generation);
  const TensorSpec tensor{{1, 16, 2, 2}, f32, "last"};
  const auto pool = [&](const Library& library) {
    return time_per_call(Primitive(library, simple_pooling(max, tensor, 2, 2)));
  };
  const auto reorder = [&](const Library& library) {
    return time_per_call(Primitive(library, tensor, TensorSpec{tensor.sizes}));
  };
  const double through_preload = pool(preloaded);
  std::printf(
      "oneDNN %d.x: a tiny pooling takes %.3f us, %+.3f over relinked libpool and %+.3f over "
      "oneDNN\n",
      generation, through_preload, through_preload - pool(relinked), through_preload - pool(real));
  std::printf("oneDNN %d.x: any other call takes %+.3f us\n", generation,
              reorder(preloaded) - reorder(real));
}

}  // namespace

int main() try {
  if (dlsym(RTLD_DEFAULT, "dnnl_primitive_execute") == nullptr) {
    throw std::runtime_error("put libpool_preload.so in LD_PRELOAD");
  }
  for (const int generation : {2, 3}) {
    if (!caller_path(generation).empty()) report(generation);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
