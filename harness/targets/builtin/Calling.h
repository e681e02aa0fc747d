// What every caller of the in-tree compiler needs, before and after the call.

#pragma once

#include "compiler/Compiler.h"
#include "harness/run/Toolkit.h"

#include <llvm/Support/VersionTuple.h>

namespace tilefuzz::harness {

/// PTX 8.4 came with CUDA 12.4.
inline int ptxVersionOf(const Toolkit &toolkit) {
  llvm::VersionTuple release;
  return release.tryParse(toolkit.version()) ||
                 release < llvm::VersionTuple(12, 4)
             ? 81
             : 84;
}

constexpr program::Verdict verdictOf(compiler::Result::Status status) {
  using enum program::Verdict;
  // In the order of the statuses.
  constexpr std::array verdicts = {Pass, CompileError, Resources, Unsupported};
  return verdicts[static_cast<size_t>(status)];
}

} // namespace tilefuzz::harness
