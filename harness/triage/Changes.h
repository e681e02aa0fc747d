// Single changes to a whole program, which show what a bug needs.

#pragma once

#include "program/Program.h"

namespace tilefuzz::harness {

struct Change {
  /// The same for every program and release: `bf16>f16`, `-load.mask`.
  std::string id;
  /// Fit to follow "it passes": "with f16 for bf16", "without hints".
  std::string text;
  /// Whether the outputs must stay as they were, which makes it a workaround.
  bool keepsMeaning = false;
  /// It verifies, but may be undefined on its inputs.
  program::Program program;
};

/// The nearby programs, the plainest first.
std::vector<Change> changesOf(const program::Program &program);

/// Those with a `wanted` id. One that changes a setting or the kind of an op
/// does so only in `ops`, which point into `program`.
std::vector<Change> changesAt(const program::Program &program,
                              llvm::ArrayRef<const program::Op *> ops,
                              llvm::function_ref<bool(llvm::StringRef)> wanted);

} // namespace tilefuzz::harness
