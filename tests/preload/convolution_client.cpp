// Convolves, pools, convolves again, and sends a gradient back through the pooling, on the real
// oneDNN 3.x. All values are small integers, so every correct run prints the same text.
#include <cstdio>
#include <dnnl.hpp>
#include <vector>

namespace {

using dnnl::algorithm;
using dnnl::memory;
using Tag = memory::format_tag;

constexpr auto f32 = memory::data_type::f32;

struct Network {
  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{engine};
  memory::dims zeros{0, 0};
  memory::dims ones{1, 1};
  memory::dims twos{2, 2};
  memory::dims threes{3, 3};

  memory laid_out(memory from, const memory::desc& layout) {
    memory to(layout, engine);
    dnnl::reorder(from, to).execute(stream, from, to);
    return to;
  }

  memory filled(const memory::dims& sizes) const {
    memory tensor({sizes, f32, Tag::abcd}, engine);
    auto* data = static_cast<float*>(tensor.get_data_handle());
    for (size_t index = 0; index < tensor.get_desc().get_size() / sizeof(float); ++index) {
      data[index] = static_cast<float>(index * index % 101 % 5) - 2;
    }
    return tensor;
  }

  void print(const memory& tensor) {
    const memory plain = laid_out(tensor, {tensor.get_desc().get_dims(), f32, Tag::abcd});
    stream.wait();
    const auto* data = static_cast<const float*>(plain.get_data_handle());
    for (size_t index = 0; index < plain.get_desc().get_size() / sizeof(float); ++index) {
      std::printf("%ld\n", static_cast<long>(data[index]));
    }
  }

  memory convolve(const memory& input) {
    const memory::dims sizes = input.get_desc().get_dims();
    const memory weights = filled({sizes[1], sizes[1], 3, 3});
    const dnnl::convolution_forward::primitive_desc convolution(
        engine, dnnl::prop_kind::forward_inference, algorithm::convolution_direct,
        {sizes, f32, Tag::any}, {weights.get_desc().get_dims(), f32, Tag::any},
        {sizes, f32, Tag::any}, ones, ones, ones);
    memory output(convolution.dst_desc(), engine);
    dnnl::convolution_forward(convolution)
        .execute(stream, {{DNNL_ARG_SRC, laid_out(input, convolution.src_desc())},
                          {DNNL_ARG_WEIGHTS, laid_out(weights, convolution.weights_desc())},
                          {DNNL_ARG_DST, output}});
    return output;
  }

  void run() {
    const memory features = convolve(filled({2, 32, 14, 14}));
    const dnnl::pooling_forward::primitive_desc forward(
        engine, dnnl::prop_kind::forward_training, algorithm::pooling_max, features.get_desc(),
        {{2, 32, 7, 7}, f32, Tag::any}, twos, threes, zeros, ones, ones);
    const memory pooled(forward.dst_desc(), engine);
    const memory workspace(forward.workspace_desc(), engine);
    dnnl::pooling_forward(forward).execute(
        stream,
        {{DNNL_ARG_SRC, features}, {DNNL_ARG_DST, pooled}, {DNNL_ARG_WORKSPACE, workspace}});
    const memory output = convolve(pooled);
    print(output);

    const dnnl::pooling_backward::primitive_desc backward(engine, algorithm::pooling_max,
                                                          features.get_desc(), forward.dst_desc(),
                                                          twos, threes, zeros, ones, ones, forward);
    dnnl::pooling_backward(backward).execute(
        stream, {{DNNL_ARG_DIFF_DST, laid_out(output, forward.dst_desc())},
                 {DNNL_ARG_DIFF_SRC, features},
                 {DNNL_ARG_WORKSPACE, workspace}});
    print(features);
  }
};

}  // namespace

int main() try {
  Network().run();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
