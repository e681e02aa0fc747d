// Runs a script, to see whether it fails as it says.

#pragma once

#include "harness/run/Target.h"

namespace tilefuzz::harness::emit {

struct ScriptRun {
  std::string python;
  /// The compile deadline, in CPU seconds.
  double timeout = 0;
  std::map<std::string, std::string> environment;
  /// For a script that starts CUDA even to compile.
  bool startsGpu = false;
  /// What the target does to a failure, after the rules that all share.
  void (*amend)(Failure &) = nullptr;
};

/// Runs `exhibits.script`, unless it may not launch its kernel, and sets
/// `isConfirmed` and `confirmation`.
void confirm(Exhibits &exhibits, const Charge &charge, const ScriptRun &run);

} // namespace tilefuzz::harness::emit
