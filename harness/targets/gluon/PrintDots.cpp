// Prints a dot for each of the four units, with the synchronisation that it
// needs.

#include "harness/targets/gluon/Writer.h"

namespace tilefuzz::harness::gluon {

using namespace program;

void Writer::printDot(const Op &op, const Plan &plan) {
  const auto [accumulator, dtype, buffers] =
      planDot(program, op, plan, machine.arch);
  bool isFma = accumulator.kind == Layout::Kind::Blocked;
  std::string widening = dtype == subjectDType(program, op)
                             ? ""
                             : fmt::format(".to({})", pythonOf(dtype));
  std::string factors;
  for (int side : {0, 1}) {
    ValueId factor = op.operands[side];
    if (buffers[side]) {
      std::string buffer = allocate(*buffers[side], typeOf(factor));
      line("{}.store({})", buffer, names[factor]);
      factors += buffer;
    } else {
      int width = isFma ? 0 : 32 / bitWidth(dtype);
      factors +=
          in(factor, place(operandOf(accumulator, side, width))) + widening;
    }
    factors += side == 0 ? ", " : "";
  }
  if (accumulator.kind == Layout::Kind::TensorMemory)
    return printTensorMemoryDot(op, accumulator, factors);

  const std::string &result = names[op.result()];
  placements[op.result()] = place(accumulator);
  std::string addend = in(op.operands[2], placements[op.result()]);
  if (isFma && typeOf(op.result()).dtype == DType::I32)
    return line("{} = gl.dot_fma({}, {}{}).to(gl.int64).to(gl.int32)", result,
                factors, addend, widening);
  if (isFma)
    return line("{} = gl.dot_fma({}, {})", result, factors, addend);
  if (accumulator.isMma(2))
    return line("{} = ampere.mma_v2({}, {}{})", result, factors, addend,
                dtype == DType::F32 ? ", \"tf32\"" : "");

  // PTX ISA, async proxy: each writer fences, before any thread's unit reads.
  line("hopper.fence_async_shared()");
  printBarrier();
  // The default precision is tf32, and release 3.6 fails on a stated one.
  std::string call = fmt::format("hopper.warpgroup_mma({}, {}{})", factors,
                                 addend, plan.isAsync ? ", is_async=True" : "");
  if (plan.isAsync)
    call = fmt::format("hopper.warpgroup_mma_wait(0, deps=[{}])", call);
  line("{} = {}", result, call);
}

void Writer::printTensorMemoryDot(const Op &op, const Layout &accumulator,
                                  const std::string &factors) {
  std::string shape = listOf(typeOf(op.result()).shape);
  std::string layout = constant(toPython(accumulator));
  std::string sums = freshName("tmem");
  std::string done = freshName("done");
  line("{} = blackwell.allocate_tensor_memory(gl.float32, {}, {})", sums, shape,
       layout);
  Placement registers = {
      gluon.registerLayoutMethod
          ? sums + ".get_reg_layout()"
          : fmt::format("blackwell.get_tmem_reg_layout(gl.float32, {}, {}, {})",
                        shape, layout, machine.warps)};
  line("{}.store({})", sums, in(op.operands[2], registers));
  line("{} = gl.allocate_shared_memory(gl.int64, [1], "
       "blackwell.mbarrier.MBarrierLayout())",
       done);
  line("blackwell.mbarrier.init({}, 1)", done);
  line("blackwell.fence_async_shared()");
  printBarrier();
  line("blackwell.tcgen05_mma({}, {})", factors, sums);
  line("blackwell.tcgen05_commit({})", done);
  line("blackwell.mbarrier.wait({}, 0, deps=[{}])", done, factors);
  // No thread may still be waiting on a barrier that is invalidated.
  printBarrier();
  line("blackwell.mbarrier.invalidate({})", done);
  line("{} = {}.load({})", names[op.result()], sums, registers.python);
  placements[op.result()] = inferredFor(op.result());
}

} // namespace tilefuzz::harness::gluon
