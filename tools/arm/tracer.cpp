// A plug-in for qemu-aarch64 7.2. For each marked call it writes a line: the count of instructions
// that ran, and the words of some stretches from across them. Its one argument is `out=FILE`.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>
#include <vector>

#include "marks.hpp"

// No package has qemu's header for these.
extern "C" {
using BlockCallback = void (*)(uint64_t plugin, void* block);
using RunCallback = void (*)(unsigned cpu, void* data);
using SystemCallback = void (*)(uint64_t plugin, unsigned cpu, int64_t number, uint64_t first,
                                uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                                uint64_t);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, BlockCallback callback);
void qemu_plugin_register_vcpu_tb_exec_cb(void* block, RunCallback callback, int flags, void* data);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin, SystemCallback callback);
size_t qemu_plugin_tb_n_insns(const void* block);
void* qemu_plugin_tb_get_insn(const void* block, size_t number);
const void* qemu_plugin_insn_data(const void* instruction);
}

namespace {

constexpr int64_t guest_getpid = 172;
constexpr size_t stretch_count = 12;
constexpr size_t stretch_length = 1200;

using Block = std::vector<uint32_t>;

struct Tracer {
  std::deque<Block> blocks;
  std::vector<const Block*> trace;
  bool is_on = false;
  std::FILE* file = nullptr;
};

Tracer& tracer() {
  static Tracer one;
  return one;
}

void write_trace() {
  std::FILE* const file = tracer().file;
  size_t total = 0;
  for (const Block* block : tracer().trace) total += block->size();
  std::fprintf(file, "%zu", total);
  // Each stretch lies in the middle of its share. A short call is written whole.
  const size_t share = std::max(total / stretch_count, stretch_length);
  const size_t margin = (share - stretch_length) / 2;
  size_t first = 0;
  for (const Block* block : tracer().trace) {
    const size_t start = first % share;
    const bool is_near = start + block->size() > margin &&
                         (start < margin + stretch_length || start + block->size() > share);
    for (size_t number = 0; is_near && number < block->size(); ++number) {
      const size_t place = (first + number) % share;
      if (place >= margin && place < margin + stretch_length)
        std::fprintf(file, "%c%08x", place == margin ? ' ' : ',', (*block)[number]);
    }
    first += block->size();
  }
  std::fputc('\n', file);
  std::fflush(file);
}

void on_translation(uint64_t /*plugin*/, void* translated) {
  Block& block = tracer().blocks.emplace_back(qemu_plugin_tb_n_insns(translated));
  for (size_t number = 0; number < block.size(); ++number) {
    std::memcpy(&block[number], qemu_plugin_insn_data(qemu_plugin_tb_get_insn(translated, number)),
                sizeof(uint32_t));
  }
  const RunCallback on_run = [](unsigned, void* data) {
    if (tracer().is_on) tracer().trace.push_back(static_cast<const Block*>(data));
  };
  qemu_plugin_register_vcpu_tb_exec_cb(translated, on_run, 0, &block);
}

void on_system_call(uint64_t /*plugin*/, unsigned /*cpu*/, int64_t number, uint64_t mark, uint64_t,
                    uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t) {
  if (number != guest_getpid || (mark != pool::begin_mark && mark != pool::end_mark)) return;
  if (mark == pool::end_mark) write_trace();
  tracer().trace.clear();
  tracer().is_on = mark == pool::begin_mark;
}

}  // namespace

extern "C" {

int qemu_plugin_version = 1;

int qemu_plugin_install(uint64_t plugin, const void* /*info*/, int count, char** arguments) {
  if (count != 1 || std::strncmp(arguments[0], "out=", 4) != 0) return 1;
  tracer().file = std::fopen(arguments[0] + 4, "w");
  if (tracer().file == nullptr) return 1;
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
  qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call);
  return 0;
}

}  // extern "C"
