// Spares a campaign the whole deadline for each repeat of a compile hang.

#pragma once

#include "harness/run/Rig.h"
#include "harness/triage/Exemplar.h"

namespace tilefuzz::harness {

struct HurriedTrial {
  Trial trial;
  /// The id of the hang for which the compile was given up, if it was.
  std::string hang;
};

/// As `rig.run`, but a compile that outlasts a short deadline in the pass of
/// one of `hangs` is given up. It may only be slow, so that is
/// its verdict. A few programs, by `dice`, get the whole deadline all the same.
HurriedTrial
runPastKnownHangs(Rig &rig, const program::Program &program, const How &how,
                  llvm::ArrayRef<std::shared_ptr<const Exemplar>> hangs,
                  uint64_t dice);

} // namespace tilefuzz::harness
