// Whether an earlier finding is still there in today's build.

#pragma once

#include "harness/run/Rig.h"
#include "harness/triage/Exemplar.h"

namespace tilefuzz::harness {

struct Retry {
  /// A pass only if the finding could have shown.
  Trial trial;
  /// Whether it fails by the finding's own bug, and not just by some bug.
  bool stillFails = false;
};

/// If it still fails, its record takes today's name of its pass. What harmed a
/// GPU is not run again.
Retry retryFinding(Rig &rig, Exemplar &earlier);

} // namespace tilefuzz::harness
