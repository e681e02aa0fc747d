// Confirms a failure, and runs the minimizer on it with a real rig.

#pragma once

#include "harness/triage/Rig.h"
#include "harness/triage/minimizer/Minimizer.h"

namespace tilefuzz::harness {

/// A program with the trial that it fails.
struct FailingCase {
  program::Program program;
  Trial trial;
};

struct Reduction {
  /// It has failed in a fresh worker, under the full deadline.
  FailingCase smallest;
  /// Whether the minimizer ran to its end.
  bool finished = false;
  int tests = 0;
  /// What the workers used.
  double cpuSeconds = 0;
};

/// `options.contract` is taken from the rig. A failure that harmed the GPU is
/// reduced on the emulator, and stays as it is if it does not show there. When
/// interrupted, it gives the best so far.
Reduction reduce(const Rig &rig, const FailingCase &original,
                 MinimizeOptions options);

} // namespace tilefuzz::harness
