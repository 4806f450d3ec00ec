#include "streaming.hpp"

#include <algorithm>
#include <cstdlib>

#include "parser/text.hpp"
#include "stream_loop.hpp"

namespace bench {
namespace {

// Short enough that loads and stores are in flight together.
constexpr int64_t lines_per_short_step = 32;

int64_t divide_up(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }

struct Loops {
  StreamLoop* stream;
  StreamLoop* copy;
};

Loops widest_loops() {
#ifdef __x86_64__
  if (streaming_vector_bits() == 512) return {stream_loop_512, copy_loop_512};
  if (streaming_vector_bits() == 256) return {stream_loop_256, copy_loop_256};
#endif
  return {stream_loop_128, copy_loop_128};
}

std::vector<Stream> streams_of(const Problem& problem, const Tensors& tensors) {
  std::vector<Stream> streams;
  const auto add = [&](const Tensor& tensor, bool is_output) {
    streams.push_back({tensor.data(), divide_up(tensor.bytes(), cache_line), 0, is_output});
  };
  const bool backward = problem.pass == Pass::backward;
  add(tensors.source, backward);
  for (const auto& operand : tensors.operands) {
    if (operand) add(*operand, false);
  }
  if (tensors.workspace) add(*tensors.workspace, !backward);
  add(tensors.destination, !backward);
  return streams;
}

std::function<void()> make_loop(StreamLoop* loop, std::vector<Stream> streams, int threads,
                                int64_t steps_per_thread, bool non_temporal) {
  for (Stream& stream : streams) {
    stream.lines_per_step = divide_up(stream.lines, threads * steps_per_thread);
  }
  const auto run_part = [=](int part) {
    [[maybe_unused]] const volatile int64_t digest =
        loop(streams.data(), static_cast<int>(streams.size()), part * steps_per_thread,
             (part + 1) * steps_per_thread, non_temporal);
  };
  if (threads == 1) return [=] { run_part(0); };
  return [=] {
#ifdef _OPENMP
#pragma omp parallel for schedule(static) num_threads(threads)
#endif
    for (int part = 0; part < threads; ++part) run_part(part);
  };
}

}  // namespace

int streaming_vector_bits() {
#ifdef __x86_64__
  const char* value = std::getenv("ONEDNN_MAX_CPU_ISA");
  if (value == nullptr || *value == '\0') value = std::getenv("DNNL_MAX_CPU_ISA");
  const std::string cap = lower_case(value == nullptr ? "" : value);
  if (cap == "sse41" || !__builtin_cpu_supports("avx2")) return 128;
  if (cap == "avx" || cap.starts_with("avx2") || !__builtin_cpu_supports("avx512f")) return 256;
  return 512;
#else
  return 128;
#endif
}

std::vector<std::function<void()>> streaming_loops(const Problem& problem, const Tensors& tensors,
                                                   int threads, bool non_temporal) {
  const std::vector<Stream> streams = streams_of(problem, tensors);
  const int64_t longest = std::ranges::max(streams, {}, &Stream::lines).lines;
  std::vector<std::function<void()>> loops;
  const Loops widest = widest_loops();
  for (const int team : threads == 1 ? std::vector{1} : std::vector{1, threads}) {
    const int64_t short_steps = divide_up(longest, team * lines_per_short_step);
    loops.push_back(make_loop(widest.stream, streams, team, 1, non_temporal));
    loops.push_back(make_loop(widest.stream, streams, team, short_steps, non_temporal));
    loops.push_back(make_loop(widest.copy, streams, team, 1, non_temporal));
  }
  return loops;
}

}  // namespace bench
