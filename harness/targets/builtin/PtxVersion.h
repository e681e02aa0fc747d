// The PTX that the in-tree compiler writes for a toolkit.

#pragma once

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

} // namespace tilefuzz::harness
