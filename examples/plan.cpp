// Planning once and executing many times: the average of each channel of RGB frames.
//
//   c++ -std=c++20 plan.cpp $(pkg-config --cflags --libs pool-native)
#include <pool/pool.hpp>

#include <array>
#include <cstdio>
#include <vector>

int main() try {
  using namespace libpool;
  const Desc desc = {.reduction = Reduction::mean, .window = Window::global};
  const Tensor input = {
      .data_type = DataType::u8, .layout = Layout::channels_last, .shape = {1, 3, 32, 64}};
  Tensor output = infer_output(desc, input);
  output.data_type = DataType::f32;
  const Plan plan(desc, input, output);

  std::vector<uint8_t> frame(input.buffer_elements());
  std::array<float, 3> means{};
  for (size_t step = 0; step < 4; ++step) {
    frame[3 * step + 1] = 128;  // one more green pixel
    plan.run({.input = frame, .output = means});
    std::printf("red %g, green %g, blue %g\n", means[0], means[1], means[2]);
  }
  return means == std::array<float, 3>{{0, 0.25, 0}} ? 0 : 1;
} catch (const libpool::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
