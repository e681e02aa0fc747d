// Runs the minimizer on a failure with a real rig.

#pragma once

#include "harness/reduce/Minimizer.h"
#include "harness/triage/Symptom.h"

namespace tilefuzz::harness {

struct Reduction {
  /// If `finished`, it has failed in a fresh worker, under the full deadline.
  FailingCase smallest;
  /// Whether the minimizer ran to its end.
  bool finished = false;
  /// Whether `shouldStop` or Ctrl-C ended it, so that it is worth resuming.
  bool wasStopped = false;
  int tests = 0;
};

/// `start` must show the symptom. `options.contract` is taken from the rig,
/// which serves the first lane. When interrupted, it gives the best so far.
Reduction reduce(Rig &rig, const Symptom &symptom, const FailingCase &start,
                 MinimizeOptions options);

} // namespace tilefuzz::harness
