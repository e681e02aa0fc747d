// Records as text for a terminal.

#pragma once

#include "reports/Records.h"

namespace tilefuzz::reports {

/// Such as `builtin 0.1.0 for sm_90, on the emulator`.
std::string describe(const Setup &setup);

/// One line on a campaign that is still running.
std::string progressLine(const Campaign &campaign);

std::string summary(const Campaign &campaign);

/// The cases that did not pass, and a line of counts.
std::string summary(const Check &check);

/// The first line of a compiler's message, cut short and without control
/// characters.
std::string oneLine(std::string_view message);

} // namespace tilefuzz::reports
