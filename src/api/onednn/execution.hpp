// Running a plan on a stream, now or later, and printing its verbose line.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "api/onednn/stream.hpp"
#include "api/onednn/verbose.hpp"
#include "cpu/ops/pooling.hpp"

namespace pool::onednn {

struct Execution {
  // `AnyPlan` is a Plan or a ReorderPlan. Whatever it refuses is refused before this returns.
  template <class AnyPlan, class AnyBuffers>
  void run(const AnyPlan& plan, const AnyBuffers& buffers) const {
    if (stream.must_submit()) return run_later(plan, buffers);
    run_now(plan, buffers, Threads(0, &stream));
  }

  const Generation& generation;
  Stream stream;
  std::string fields;  // of the verbose line; empty for none

 private:
  template <class AnyPlan, class AnyBuffers>
  void run_now(const AnyPlan& plan, const AnyBuffers& buffers, const Threads& threads) const {
    if (fields.empty()) return plan.execute(buffers, threads);
    const double start = verbose_clock();
    plan.execute(buffers, threads);
    log_primitive(generation, Event::execution, fields, start, verbose_clock() - start, stream);
  }

  // Out of line, so that other streams do not pay for the copies in its stack frame.
  template <class AnyPlan, class AnyBuffers>
  [[gnu::noinline, gnu::cold]] void run_later(const AnyPlan& plan,
                                              const AnyBuffers& buffers) const {
    plan.check(buffers);
    std::vector<OperandBuffers> operands;
    if constexpr (std::is_same_v<AnyPlan, Plan>)
      operands.assign(buffers.operands, buffers.operands + plan.problem().post_ops.size());
    stream.submit([*this, plan, buffers, operands](const Threads& threads) {
      AnyBuffers own = buffers;
      if constexpr (std::is_same_v<AnyPlan, Plan>) own.operands = operands.data();
      run_now(plan, own, threads);
    });
  }
};

}  // namespace pool::onednn
