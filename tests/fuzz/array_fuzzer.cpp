// Any call of arrays.h either fails and writes nothing, or gives what the definition does.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdio>
#include <cstdlib>

#include "cpu/base/isa.hpp"
#include "native/array_case.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pool;
  FuzzedDataProvider provider(data, size);
  test::Random random(provider.ConsumeIntegral<uint64_t>());
  test::ArrayCase call(random, provider.PickValueInArray({30, 300, 10'000}));
  set_isa_cap(provider.PickValueInArray({Isa::scalar, Isa::avx512}));
  // These may be anything, and leave the arrays as large as they say they are.
  pool_windows_t& windows = call.windows;
  bool is_spoilt = false;
  for (int64_t* number : {&windows.size[0], &windows.size[1], &windows.min_count, &windows.ddof}) {
    if (provider.ConsumeIntegralInRange(0, 7) != 7) continue;
    *number = provider.ConsumeIntegral<int64_t>() >> provider.PickValueInArray({0, 24, 58});
    is_spoilt = true;
  }
  if (is_spoilt) windows.border_value = provider.ConsumeFloatingPoint<double>();

  const std::vector<std::byte> before = call.output->memory;
  std::string error;
  if (call.run() != POOL_SUCCESS) {
    if (!is_spoilt) error = pool_last_error();
    if (call.output->memory != before) error = "a refused call wrote";
  } else if (!is_spoilt) {
    error = call.check(random);
  }
  if (error.empty()) return 0;
  std::fprintf(stderr, "%s: %s\n", error.c_str(), call.describe().c_str());
  std::abort();
}
