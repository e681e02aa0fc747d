// Runs the minimizer on a failure with a real rig.

#pragma once

#include "harness/reduce/Minimizer.h"
#include "harness/triage/Symptom.h"

namespace tilefuzz::harness {

/// What a hang's reduction has learnt and used, for the one that resumes it.
struct HangSearch {
  /// The tries whose short deadline led to a program that is merely slow.
  int slips = 0;
  /// The CPU time of all its tests.
  double seconds = 0;
};

struct Reduction {
  /// If `finished`, it has failed in a fresh worker, under the full deadline.
  FailingCase smallest;
  /// Whether the minimizer ran to its end.
  bool finished = false;
  /// Whether `shouldStop` or Ctrl-C ended it, so that it is worth resuming.
  bool wasStopped = false;
  int tests = 0;
  HangSearch search;
};

/// `start` must show the symptom. `options.contract` is taken from the rig,
/// which serves the first lane. When interrupted, it gives the best so far.
Reduction reduce(Rig &rig, const Symptom &symptom, const FailingCase &start,
                 MinimizeOptions options, HangSearch resumed = {});

} // namespace tilefuzz::harness
