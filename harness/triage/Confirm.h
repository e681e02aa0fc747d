// Whether a failure that a campaign has met shows again in a fresh worker.

#pragma once

#include "harness/triage/Symptom.h"

namespace tilefuzz::harness {

/// A compile that overran gets twice the time. If it then ends well, its trial
/// is `slow`.
Reruns confirm(Rig &rig, const FailingCase &failing);

/// For a failure that was not confirmed: whether what came `instead` may be the
/// same thing.
bool explains(const Trial &instead, const Trial &failure);

} // namespace tilefuzz::harness
