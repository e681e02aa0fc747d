// What every caller of the in-tree compiler needs, before and after the call.

#pragma once

#include "compiler/Compiler.h"
#include "harness/run/Toolkit.h"

#include <llvm/Support/VersionTuple.h>

namespace tilefuzz::harness {

/// The latest PTX that its ptxas reads, of those that matter to the compiler.
inline int ptxVersionOf(const Toolkit &toolkit) {
  // PTX ISA, release notes.
  static constexpr auto firstReaders =
      std::to_array<std::pair<llvm::VersionTuple, int>>(
          {{llvm::VersionTuple(13, 0), 90},
           {llvm::VersionTuple(12, 9), 88},
           {llvm::VersionTuple(12, 8), 87},
           {llvm::VersionTuple(12, 4), 84}});
  llvm::VersionTuple release;
  if (!release.tryParse(toolkit.version()))
    for (auto [first, ptx] : firstReaders)
      if (release >= first)
        return ptx;
  return 81;
}

constexpr program::Verdict verdictOf(compiler::Result::Status status) {
  using enum program::Verdict;
  // In the order of the statuses.
  constexpr std::array verdicts = {Pass, CompileError, Resources, Unsupported};
  return verdicts[static_cast<size_t>(status)];
}

} // namespace tilefuzz::harness
