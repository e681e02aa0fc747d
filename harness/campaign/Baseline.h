// What an older build makes of a program that the build under test did not
// pass.

#pragma once

#include "harness/run/Rig.h"

namespace tilefuzz::harness {

/// Whether the baseline has the very failure that `failing` has on `tested`:
/// the same error in the same place, or the same elements wrong.
bool failsAlike(Rig &baseline, Rig &tested, const FailingCase &failing);

bool passesOn(Rig &baseline, const program::Program &program);

} // namespace tilefuzz::harness
