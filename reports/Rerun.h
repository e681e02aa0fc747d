// The shell commands that show a finding again.

#pragma once

#include "reports/Records.h"

namespace tilefuzz::reports {

struct Command {
  std::string purpose;
  std::string line;
};

/// The first reruns it. They work where the path of its repro does.
std::vector<Command> commandsFor(const Finding &finding, const Setup &setup);

} // namespace tilefuzz::reports
