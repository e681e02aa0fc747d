// What an older build makes of a program that the build under test did not
// pass.

#pragma once

#include "harness/campaign/Tally.h"
#include "harness/run/Rig.h"

namespace tilefuzz::harness {

/// Whether the baseline has the very failure that `failing` has on `tested`:
/// the same error in the same place, or the same elements wrong.
bool failsAlike(Rig &baseline, Rig &tested, const FailingCase &failing);

/// For a program that `tested` could not check. If the baseline passes it, that
/// is counted, and the first of its verdict is kept in `out`/regressions.
void noteIfBaselinePasses(Rig &baseline, const FailingCase &unchecked,
                          const std::filesystem::path &out, Tally &tally);

} // namespace tilefuzz::harness
