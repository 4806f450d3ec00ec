// A program for a threadpool build of oneDNN 3, which runs on the real library, on libpool and with
// the preload. Its argument says who must run the pooling: onednn, libpool or preload.
#include <oneapi/dnnl/dnnl.h>
#include <oneapi/dnnl/dnnl_threadpool.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>

#include "support/thread_pools.hpp"

namespace {

using pool::test::BlockingPool;
using pool::test::DeferringPool;
using pool::test::OrderedPool;
using Arguments = std::vector<dnnl_exec_arg_t>;

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}
#define TRY(call) require((call) == dnnl_success, #call)

constexpr int channels = 16;
constexpr int width = 8192;
constexpr dnnl_dims_t two = {2};
constexpr dnnl_dims_t zero = {0};

class Client {
 public:
  explicit Client(BlockingPool* pool) : pool_(pool) {
    TRY(dnnl_engine_create(&engine_, dnnl_cpu, 0));
    keep(engine_, dnnl_engine_destroy);
    TRY(dnnl_threadpool_interop_stream_create(&stream_, engine_, pool));
    keep(stream_, dnnl_stream_destroy);
    void* given = &given;
    TRY(dnnl_threadpool_interop_stream_get_threadpool(stream_, &given));
    require(given == pool, "the stream has another pool");
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() {
    while (!owned_.empty()) owned_.pop_back();
  }

  // Reorders in, pools with a post-op, goes backward and reorders out, with no wait in between.
  void train(bool is_relinked) {
    std::vector<float> input(channels * width);
    for (int index = 0; index < channels * width; ++index) input[index] = index * 7 % 31;
    std::vector<float> gradient(input.size(), -1);
    std::vector<float> bias(channels, 100);
    const auto plain = tensor(width, dnnl_ncw);
    const auto source = tensor(width);
    const auto destination = tensor(width / 2);
    const auto per_channel = tensor(1);
    const auto forward = pooling(dnnl_pooling_max, source, destination, adding(per_channel));
    dnnl_primitive_desc_t backward = nullptr;
    TRY(dnnl_pooling_backward_primitive_desc_create(&backward, engine_, dnnl_pooling_max, source,
                                                    destination, two, two, zero, zero, zero,
                                                    forward, nullptr));
    keep(backward, dnnl_primitive_desc_destroy);
    const auto wide = memory(source);
    const auto narrow = memory(destination);
    const auto workspace =
        memory(dnnl_primitive_desc_query_md(forward, dnnl_query_workspace_md, 0));

    execute(reorder(plain, source),
            {{DNNL_ARG_FROM, memory(plain, input.data())}, {DNNL_ARG_TO, wide}});
    execute(forward, {{DNNL_ARG_SRC, wide},
                      {DNNL_ARG_DST, narrow},
                      {DNNL_ARG_WORKSPACE, workspace},
                      {DNNL_ARG_ATTR_MULTIPLE_POST_OP(0) | DNNL_ARG_SRC_1,
                       memory(per_channel, bias.data())}});
    execute(
        backward,
        {{DNNL_ARG_DIFF_DST, narrow}, {DNNL_ARG_DIFF_SRC, wide}, {DNNL_ARG_WORKSPACE, workspace}});
    execute(reorder(source, plain),
            {{DNNL_ARG_FROM, wide}, {DNNL_ARG_TO, memory(plain, gradient.data())}});
    const bool is_asynchronous = pool_ != nullptr && pool_->get_flags() != 0;
    const bool must_wait = is_asynchronous && !is_relinked;
    require((gradient[0] == -1) == (must_wait && uses_pool()), "the work ran too early or late");
    TRY(dnnl_stream_wait(stream_));
    for (size_t index = 0; index < input.size(); ++index) {
      require(gradient[index] == (input[index] > input[index ^ 1] ? input[index] + 100 : 0),
              "wrong values");
    }
    if (pool_ != nullptr) require(pool_->waits == (must_wait ? 1 : 0), "wrong number of waits");
  }

  // Only libpool gets this mean right.
  bool is_run_by_libpool() {
    std::vector<int32_t> input(channels * width, INT32_MAX - 2);
    std::vector<int32_t> output(input.size() / 2);
    const auto source = tensor(width, dnnl_nwc, dnnl_s32);
    const auto destination = tensor(width / 2, dnnl_nwc, dnnl_s32);
    execute(pooling(dnnl_pooling_avg_include_padding, source, destination, nullptr),
            {{DNNL_ARG_SRC, memory(source, input.data())},
             {DNNL_ARG_DST, memory(destination, output.data())}});
    TRY(dnnl_stream_wait(stream_));
    return std::ranges::count(output, INT32_MAX - 2) == std::ssize(output);
  }

 private:
  bool uses_pool() const { return pool_ != nullptr && !BlockingPool::is_member; }

  template <class Object>
  Object* keep(Object* object, dnnl_status_t (*destroy)(Object*)) {
    owned_.emplace_back(object, destroy);
    return object;
  }

  dnnl_memory_desc_t tensor(int length, dnnl_format_tag_t tag = dnnl_nwc,
                            dnnl_data_type_t type = dnnl_f32) {
    const dnnl_dims_t sizes = {1, channels, length};
    dnnl_memory_desc_t desc = nullptr;
    TRY(dnnl_memory_desc_create_with_tag(&desc, 3, sizes, type, tag));
    return keep(desc, dnnl_memory_desc_destroy);
  }

  dnnl_memory_t memory(const_dnnl_memory_desc_t desc, void* data = DNNL_MEMORY_ALLOCATE) {
    dnnl_memory_t object = nullptr;
    TRY(dnnl_memory_create(&object, desc, engine_, data));
    return keep(object, dnnl_memory_destroy);
  }

  dnnl_primitive_attr_t adding(dnnl_memory_desc_t operand) {
    dnnl_post_ops_t post_ops = nullptr;
    dnnl_primitive_attr_t attributes = nullptr;
    TRY(dnnl_post_ops_create(&post_ops));
    TRY(dnnl_post_ops_append_binary(keep(post_ops, dnnl_post_ops_destroy), dnnl_binary_add,
                                    operand));
    TRY(dnnl_primitive_attr_create(&attributes));
    TRY(dnnl_primitive_attr_set_post_ops(attributes, post_ops));
    return keep(attributes, dnnl_primitive_attr_destroy);
  }

  dnnl_primitive_desc_t pooling(dnnl_alg_kind_t algorithm, dnnl_memory_desc_t source,
                                dnnl_memory_desc_t destination, dnnl_primitive_attr_t attributes) {
    dnnl_primitive_desc_t desc = nullptr;
    TRY(dnnl_pooling_forward_primitive_desc_create(&desc, engine_, dnnl_forward_training, algorithm,
                                                   source, destination, two, two, zero, zero, zero,
                                                   attributes));
    return keep(desc, dnnl_primitive_desc_destroy);
  }

  dnnl_primitive_desc_t reorder(dnnl_memory_desc_t from, dnnl_memory_desc_t to) {
    dnnl_primitive_desc_t desc = nullptr;
    TRY(dnnl_reorder_primitive_desc_create(&desc, from, engine_, to, engine_, nullptr));
    return keep(desc, dnnl_primitive_desc_destroy);
  }

  void execute(dnnl_primitive_desc_t desc, const Arguments& arguments) {
    dnnl_primitive_t primitive = nullptr;
    TRY(dnnl_primitive_create(&primitive, desc));
    const int jobs = pool_ != nullptr ? pool_->jobs : 0;
    TRY(dnnl_primitive_execute(keep(primitive, dnnl_primitive_destroy), stream_, arguments.size(),
                               arguments.data()));
    if (pool_ != nullptr) require((pool_->jobs > jobs) == uses_pool(), "the wrong threads ran it");
  }

  BlockingPool* pool_;
  dnnl_engine_t engine_ = nullptr;
  dnnl_stream_t stream_ = nullptr;
  std::vector<std::shared_ptr<void>> owned_;
};

void run_on(BlockingPool* pool, const std::string& runner) {
  Client client(pool);
  client.train(runner == "libpool");
  require(client.is_run_by_libpool() == (runner != "onednn"), "the other library ran it");
}

template <class Pool>
void run_in_every_way(const std::string& runner) {
  for (const int way : {0, 1, 2}) {
    Pool pool;
    pool.runs_one_by_one = way == 1;
    BlockingPool::is_member = way == 2;
    run_on(&pool, runner);
  }
  BlockingPool::is_member = false;
}

int max_concurrency() {
  int value = 0;
  TRY(dnnl_threadpool_interop_get_max_concurrency(&value));
  return value;
}

void check_max_concurrency() {
  const int usual = max_concurrency();
  require(usual >= 1, "no concurrency");
  TRY(dnnl_threadpool_interop_set_max_concurrency(usual + 5));
  int elsewhere = 0;
  std::thread([&] { elsewhere = max_concurrency(); }).join();
  require(max_concurrency() == usual + 5 && elsewhere == usual, "the setting is not the thread's");
}

// OpenMP's workers would stay. The pools' own may take a moment to vanish after they are joined.
bool is_only_thread() {
  for (int attempt = 0; attempt < 500; ++attempt) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
      if (line == "Threads:\t1") return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

}  // namespace

int main(int count, char** arguments) try {
  require(count == 2, "usage: thread_pool_client onednn|libpool|preload");
  run_in_every_way<BlockingPool>(arguments[1]);
  if (arguments[1] == std::string("libpool")) {
    run_in_every_way<OrderedPool>(arguments[1]);
  } else {
    run_in_every_way<DeferringPool>(arguments[1]);
  }
  run_on(nullptr, arguments[1]);
  check_max_concurrency();
  require(is_only_thread(), "the library started threads of its own");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "failed: %s\n", error.what());
  return 1;
}
