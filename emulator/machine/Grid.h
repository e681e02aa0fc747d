// Runs the clusters of a launch, on one thread or many.

#pragma once

#include "emulator/machine/Launch.h"

namespace tilefuzz::emulator {

/// Says why it stopped early: of several clusters that stop, for the first.
/// With `isSerial`, clusters start in order, and one gives way only while it
/// waits for another.
std::optional<Stop> runGrid(Launch &launch, bool isSerial);

} // namespace tilefuzz::emulator
