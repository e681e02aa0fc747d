// Pallas's Triton back end as a target. docs/pallas.md describes it.

#pragma once

#include "harness/targets/pallas/StandIn.h"

namespace tilefuzz::harness::pallas {

/// Its argument is a Python. `open` is for the stand-in.
TargetKind kind(Opener open);

} // namespace tilefuzz::harness::pallas
