// Runs a launch, and runs it again where only that can show a race, or a use of
// unwritten memory.

#pragma once

#include "emulator/machine/Launch.h"

namespace tilefuzz::emulator {

/// Throws `Stop` if the launch cannot start or is interrupted.
Outcome inquire(const Request &request);

} // namespace tilefuzz::emulator
