// Takes one failure to its minimal program, its blame and its needs.

#pragma once

#include "harness/triage/Blame.h"
#include "harness/triage/Needs.h"
#include "harness/triage/Reduction.h"

namespace tilefuzz::harness {

/// When the reduction was stopped, nothing else has been learnt of a kernel.
inline constexpr const char *onlyOriginalFails =
    "Only the kernel's own IR fails, and not its translation, so the IR was "
    "reduced.";

struct Diagnosis {
  /// As it was found, but for skipped passes that did not matter.
  program::Program original;
  Reduction reduction;
  Blame blame = Blame::undetermined();
  Needs needs;
  /// Whether a GPU shows it and the emulator does not.
  bool isGpuOnly = false;
  bool isUnsteady = false;
  int reruns = 0;
  int failedReruns = 0;

  std::string signature() const;
  /// Without an id, hits, a seed or what a target adds.
  reports::Finding record() const;
};

/// A kernel's failure on the GPU becomes the emulator's, where that shows one.
/// The emulator is cheaper, repeats itself and comes to no harm.
FailingCase localize(Rig &rig, FailingCase failing);

/// `start` is `original`'s program, or what an earlier reduction left of it.
/// Gives nothing if the failure does not show again.
std::optional<Diagnosis> diagnose(Rig &rig, const FailingCase &original,
                                  const program::Program &start,
                                  const MinimizeOptions &options,
                                  HangSearch resumed = {});

} // namespace tilefuzz::harness
