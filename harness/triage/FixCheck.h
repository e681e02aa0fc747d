// Whether a finding is fixed, and not just its repro.

#pragma once

#include "harness/triage/FindingFolder.h"

namespace tilefuzz::harness {

/// Whether the rig runs kernels where the finding could show.
bool canShow(const Rig &rig, const reports::Finding &finding);

/// Runs a program of the finding where that shows, and as often as a flaky one
/// needs. A kernel that fails on the emulator does not go on to a GPU.
Trial runFor(const reports::Finding &finding, Rig &rig,
             const program::Program &program);

/// Runs the repro, the original, the duplicates, and the changes of the repro.
/// It is fixed if none shows the bug, and all but the changes pass. Throws
/// InputError, EnvironmentError and Interrupted.
reports::FixCheck checkFix(Rig &rig, const FindingFolder &folder);

} // namespace tilefuzz::harness
