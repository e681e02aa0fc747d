// Cuts a launch of any size down to a case that runs in seconds.

#pragma once

#include "harness/capture/GridCut.h"
#include "harness/capture/Record.h"
#include "program/Verifier.h"

namespace tilefuzz::harness::capture {

struct Fitted {
  /// It verifies, and the oracle can run it.
  program::Program program;
  /// What the case lacks of the launch, one line each.
  std::vector<std::string> notes;
  /// Why the kernel is undefined on these inputs, if it is.
  std::optional<program::Diagnostic> undefined;
  GridCut cut;
  /// What the arguments of the kernel's own IR get.
  std::vector<program::Argument> arguments;
};

/// `kernel` has a parameter for each argument of `record`. The case keeps at
/// most `programs` of the grid, or by default as many as are quick to judge,
/// and what they touch of each storage. Throws InputError if not even one
/// program fits the language's limits.
Fitted fit(program::Program kernel, const Record &record,
           std::optional<int64_t> programs = {});

} // namespace tilefuzz::harness::capture
