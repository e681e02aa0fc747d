// Whether a failure, as it was found, repeats a finding.

#pragma once

#include "harness/triage/Diagnosis.h"
#include "harness/triage/Exemplar.h"

namespace tilefuzz::harness {

/// The first of `known` that has the failure's error; or, for a kernel, whose
/// traits the program has and whose cure works on it. That takes a compile or a
/// few, and no reduction. `failing` must have been localized.
const Exemplar *
recognize(Rig &rig, const FailingCase &failing,
          llvm::ArrayRef<std::shared_ptr<const Exemplar>> known);

/// Whether `program`, which fails to compile with `signature`, repeats `known`.
bool isSameError(const Exemplar &known, std::string_view signature,
                 const program::Program &program);

/// All in which a kernel's failure could differ from a finding that takes it.
Features traitsOf(const FailingCase &failing);

} // namespace tilefuzz::harness
