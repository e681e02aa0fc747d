// Shrinks Triton IR or TritonGPU IR on which the compiler fails.
//
// A failure to compile needs no oracle, so a candidate need not be defined, or
// even mean anything. It need only verify, and that is for Triton to say. So
// the reducers know little of any op, and work on all of them.

#pragma once

#include "harness/targets/triton/import/ir/Module.h"
#include "program/Program.h"

#include <functional>

namespace tilefuzz::harness::triton {

struct IrKernel {
  ir::Module module;
  program::Launch launch;
};

struct ReduceIrOptions {
  /// How many candidates are tested at once.
  int jobs = 1;
  /// Polled on the calling thread. Once true, the best so far is returned.
  std::function<bool()> shouldStop;
  /// Called on the calling thread after each accepted step.
  std::function<void(const IrKernel &best, std::string_view reducer, int tests)>
      onProgress;
};

struct ReducedIr {
  IrKernel kernel;
  int tests = 0;
  /// False if `shouldStop` ended the search.
  bool finished = false;
};

/// `stillFails` sees no kernel twice, and may see one that does not verify. It
/// is called from up to `jobs` threads, each with its own lane. If its answer
/// depends only on the kernel, the result does not depend on `jobs`.
ReducedIr
reduceIr(const IrKernel &failing,
         const std::function<bool(const IrKernel &, int lane)> &stillFails,
         const ReduceIrOptions &options);

/// As for a program: the ops but constants, ranges, splats, expands,
/// broadcasts, `addptr` and the ends of blocks. All arithmetic counts.
int countOps(const ir::Module &module);

} // namespace tilefuzz::harness::triton
