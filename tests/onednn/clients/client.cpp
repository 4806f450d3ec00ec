// A program on upstream's dnnl.hpp, 2.x or 3.x, linked to libpool alone: reorder in, pool with
// post-ops, go backward, reorder out. It exits with 0 if libpool ran it and the values are right.
#include <cstdio>
#include <dnnl.hpp>
#include <numeric>
#include <stdexcept>

namespace {

using dnnl::algorithm;
using dnnl::memory;
using dnnl::pooling_backward;
using dnnl::pooling_forward;
using Tag = memory::format_tag;

constexpr auto f32 = memory::data_type::f32;
constexpr auto training = dnnl::prop_kind::forward_training;

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}

struct Client {
  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{engine};
  memory::dims twos{2, 2};
  memory::dims zeros{0, 0};
  memory::desc source{{1, 3, 2, 2}, f32, Tag::nChw8c};
  memory::desc per_channel{{1, 3, 1, 1}, f32, Tag::nchw};

  pooling_forward::primitive_desc describe_forward(const memory::dims& sizes) const {
    const memory::desc destination(sizes, f32, Tag::any);
    dnnl::post_ops post_ops;
    post_ops.append_binary(algorithm::binary_add, per_channel);
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
#if DNNL_VERSION_MAJOR == 3
    post_ops.append_eltwise(algorithm::eltwise_relu, 0, 0);
    attributes.set_post_ops(post_ops);
    return {
        engine, training,  algorithm::pooling_max, source, destination, twos, twos, zeros, zeros,
        zeros,  attributes};
#else
    post_ops.append_eltwise(1, algorithm::eltwise_relu, 0, 0);
    attributes.set_post_ops(post_ops);
    return {{training, algorithm::pooling_max, source, destination, twos, twos, zeros, zeros},
            attributes,
            engine};
#endif
  }

  pooling_backward::primitive_desc describe_backward(
      const pooling_forward::primitive_desc& hint) const {
#if DNNL_VERSION_MAJOR == 3
    return {
        engine, algorithm::pooling_max, source, hint.dst_desc(), twos, twos, zeros, zeros, zeros,
        hint};
#else
    return {
        {algorithm::pooling_max, source, hint.dst_desc(), twos, twos, zeros, zeros}, engine, hint};
#endif
  }

  void check_refusal() const {
    try {
      describe_forward({1, 3, 2, 1});
    } catch (const dnnl::error& error) {
      require(error.status == dnnl_invalid_arguments, "wrong status for a wrong size");
      return;
    }
    require(false, "a wrong size was accepted");
  }

#if DNNL_VERSION_MAJOR == 3
  // The header finds these answers by queries that fail.
  void probe() const {
    require(source.get_nnz() == 0 && source.get_sparse_encoding() == memory::sparse_encoding::undef,
            "sparse");
    require(memory::desc({2, 2}, f32, Tag::any).get_strides().empty(), "strides of `any`");
  }
#endif

  void train() {
    std::vector<float> values(12);
    std::iota(values.begin(), values.end(), 1.0F);
    std::vector<float> bias = {-10, 10, 20};
    memory plain({{1, 3, 2, 2}, f32, Tag::nchw}, engine, values.data());
    memory blocked(source, engine);
    dnnl::reorder(plain, blocked).execute(stream, plain, blocked);

    const auto forward = describe_forward({1, 3, 1, 1});
    require(std::string(forward.impl_info_str()).starts_with("libpool:"), "not run by libpool");
    const memory destination(forward.dst_desc(), engine);
    const memory workspace(forward.workspace_desc(), engine);
    pooling_forward(forward).execute(
        stream, {{DNNL_ARG_SRC, blocked},
                 {DNNL_ARG_DST, destination},
                 {DNNL_ARG_WORKSPACE, workspace},
                 {DNNL_ARG_SCRATCHPAD, memory(forward.scratchpad_desc(), engine)},
                 {DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1,
                  memory(per_channel, engine, bias.data())}});
    pooling_backward(describe_backward(forward))
        .execute(stream, {{DNNL_ARG_DIFF_DST, destination},
                          {DNNL_ARG_DIFF_SRC, blocked},
                          {DNNL_ARG_WORKSPACE, workspace}});
    dnnl::reorder(blocked, plain).execute(stream, blocked, plain);
    stream.wait();
    require(values == std::vector<float>{0, 0, 0, 0, 0, 0, 0, 18, 0, 0, 0, 32}, "wrong values");
  }
};

}  // namespace

int main() try {
  Client client;
  client.train();
  client.check_refusal();
#if DNNL_VERSION_MAJOR == 3
  client.probe();
#endif
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "failed: %s\n", error.what());
  return 1;
}
