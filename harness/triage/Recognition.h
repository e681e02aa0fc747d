// Whether a kernel's failure has the cause of a known finding.

#pragma once

#include "harness/triage/Diagnosis.h"

namespace tilefuzz::harness {

/// The first of `known` whose trigger the program has, and whose cure works on
/// it. That takes a compile or a few, and no minimization. `failing` must have
/// been localized.
const reports::Finding *recognize(Rig &rig, const FailingCase &failing,
                                  llvm::ArrayRef<reports::Finding> known);

/// Whether `known` has a trigger that says enough, and `other` has that and a
/// cure that fits. `features` are those of `other`'s repro.
bool covers(const reports::Finding &known, const reports::Finding &other,
            const Features &features);

/// Each comes with the features of its repro.
bool haveSameCause(const reports::Finding &one, const Features &itsFeatures,
                   const reports::Finding &other,
                   const Features &otherFeatures);

/// The same question once the failure is minimal too. `features` are those of
/// the known finding's repro.
bool hasSameCause(const reports::Finding &known, const Features &features,
                  const Diagnosis &diagnosis);

} // namespace tilefuzz::harness
