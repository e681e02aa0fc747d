// Whether a finding is fixed, and not just its repro.

#pragma once

#include "harness/run/Rig.h"
#include "harness/triage/Exemplar.h"

namespace tilefuzz::harness {

/// Whether the rig runs kernels where the finding could show.
bool canShow(const Rig &rig, const reports::Finding &finding);

/// Runs a program of the finding where that shows, and as often as a flaky one
/// needs. A kernel that fails on the emulator does not go on to a GPU.
Trial runFor(const reports::Finding &finding, Rig &rig,
             const program::Program &program);

struct SavedCase {
  std::string file;
  program::Program program;
};

/// Runs a finding's saved cases, and the changes of the first, its repro. It is
/// fixed if none shows the bug, and all but the changes pass. Throws
/// InputError, EnvironmentError and Interrupted.
reports::FixCheck checkFix(Rig &rig, const reports::Finding &finding,
                           llvm::ArrayRef<SavedCase> cases);

} // namespace tilefuzz::harness
