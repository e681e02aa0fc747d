// What of the language Pallas's Triton back end cannot express.

#pragma once

#include "harness/run/Architecture.h"
#include "program/Program.h"

#include <map>

namespace tilefuzz::harness::pallas {

/// From the name of each gap on this architecture to its reason.
std::map<std::string, std::string> gapsOn(Arch arch);

/// The first gap that `program` falls into, as `name: reason`.
std::optional<std::string> findGap(const program::Program &program, Arch arch);

} // namespace tilefuzz::harness::pallas
