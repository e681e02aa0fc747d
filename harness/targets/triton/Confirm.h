// Runs a script, to see whether it fails as it says.

#pragma once

#include "harness/targets/Target.h"

namespace tilefuzz::harness::triton {

/// Runs `exhibits.script` in `python`, unless it may not launch its kernel, and
/// sets `isConfirmed` and `confirmation`. `timeout` is the compile deadline.
/// `startsGpu` is for a script that starts CUDA even to compile.
void confirm(Exhibits &exhibits, const Charge &charge,
             const std::string &python, double timeout, bool startsGpu = false);

} // namespace tilefuzz::harness::triton
