// Shrinks Triton IR or TritonGPU IR on which the compiler fails.
//
// A failure to compile needs no oracle, so a candidate need not be defined, or
// even mean anything. It need only verify, and that is for Triton to say. So
// the reducers know little of any op, and work on all of them.

#pragma once

#include "harness/reduce/Minimizer.h"
#include "harness/run/Target.h"

namespace tilefuzz::harness {

/// As `minimize`, for a case with a `source` or an `original`, which the
/// compiler of `reader` parses and prints. A kernel that is run keeps its
/// arguments, and an original is translated anew, so that the oracle still
/// judges it. What it cannot parse stays as it is. Throws EnvironmentError and
/// Interrupted.
Minimized minimizeSource(const TargetChoice &reader,
                         const program::Program &failing,
                         const Predicate &stillFails,
                         const MinimizeOptions &options);

} // namespace tilefuzz::harness
