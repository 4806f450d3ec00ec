// Planning once and executing many times: the average of each channel of RGB frames.
//
//   c++ plan.cpp $(pkg-config --cflags --libs pool-native)
#include <pool/pool.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

namespace {

using Plan = std::unique_ptr<pool_plan_t, decltype(&pool_plan_destroy)>;

void check(pool_status_t status) {
  if (status == POOL_SUCCESS) return;
  std::fprintf(stderr, "%s\n", pool_last_error());
  std::exit(1);
}

Plan plan_channel_means(int64_t height, int64_t width) {
  pool_desc_t desc{};
  desc.struct_size = sizeof desc;
  desc.reduction = POOL_MEAN;
  desc.window = POOL_WINDOW_GLOBAL;

  pool_tensor_t input{};
  input.struct_size = sizeof input;
  input.data_type = POOL_U8;
  input.layout = POOL_LAYOUT_CHANNELS_LAST;
  input.rank = 4;
  input.shape[0] = 1;
  input.shape[1] = 3;
  input.shape[2] = height;
  input.shape[3] = width;

  pool_tensor_t output = input;
  check(pool_infer_output(&desc, &input, &output));
  output.data_type = POOL_F32;

  pool_plan_t* plan = nullptr;
  check(pool_plan_create(&desc, &input, &output, &plan));
  return {plan, pool_plan_destroy};
}

}  // namespace

int main() {
  const Plan plan = plan_channel_means(32, 64);
  std::vector<uint8_t> frame(32 * 64 * 3);
  std::array<float, 3> means{};
  for (int step = 0; step < 4; ++step) {
    frame[3 * step + 1] = 128;  // one more green pixel
    check(pool_plan_execute(plan.get(), frame.data(), means.data(), nullptr));
    std::printf("red %g, green %g, blue %g\n", means[0], means[1], means[2]);
  }
  return means == std::array<float, 3>{{0, 0.25, 0}} ? 0 : 1;
}
