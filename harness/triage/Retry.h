// Whether an earlier finding is still there in today's build.

#pragma once

#include "harness/triage/FindingFolder.h"

namespace tilefuzz::harness {

struct Retry {
  /// A pass only if the finding could have shown.
  Trial trial;
  bool stillFails = false;
};

/// A finding keeps its identity by its repro, since a new build may rename the
/// pass, reword the message or change the frames. So if it still fails, its
/// signature and its cure become today's. What harmed a GPU is not run again.
Retry retryFinding(Rig &rig, StoredFinding &stored,
                   const program::Program &repro);

} // namespace tilefuzz::harness
