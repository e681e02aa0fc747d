// Brings a finding that an earlier release stored up to today's record.

#pragma once

#include "harness/triage/Exemplar.h"

namespace tilefuzz::harness {

/// Fills in what such a record has only in words. Leaves any other as it is.
Exemplar upgraded(Exemplar exemplar);

} // namespace tilefuzz::harness
