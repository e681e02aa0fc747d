// Whether a kernel's failure has the cause of a known finding.

#pragma once

#include "harness/triage/Diagnosis.h"

namespace tilefuzz::harness {

/// The first of `known` whose trigger the program has, and whose cure works on
/// it. That takes a compile or a few, and no minimization. `failing` must have
/// been localized.
const reports::Finding *recognize(Rig &rig, const FailingCase &failing,
                                  llvm::ArrayRef<reports::Finding> known);

/// The same question once the failure is minimal too. `features` are those of
/// the known finding's repro.
bool hasSameCause(const reports::Finding &known, const Features &features,
                  const Diagnosis &diagnosis);

} // namespace tilefuzz::harness
