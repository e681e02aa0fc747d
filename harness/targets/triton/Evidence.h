// Has the adapter save the IR of a failing compile, and reads it back.

#pragma once

#include "harness/run/Target.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace tilefuzz::harness::triton {

struct Evidence {
  /// The IR after each stage, and before the guilty pass.
  std::map<std::string, std::string> files;
  std::string passCommand;
  /// Python that compiles the kernel as the adapter did. Empty if the program
  /// never reached the adapter.
  std::string call;
};

/// Compiles the charged program with this as the request's `exhibits`.
using CompileSaving = llvm::function_ref<Compilation(
    const CompileOptions &, const llvm::json::Object &exhibits)>;

/// `timeout` is the compile deadline.
Evidence gatherEvidence(const Charge &charge, double timeout,
                        CompileSaving compile);

} // namespace tilefuzz::harness::triton
