// The user's own adapter as a target. docs/protocol.md describes it.

#pragma once

#include "harness/run/TargetTable.h"

namespace tilefuzz::harness::exec {

TargetKind kind();

} // namespace tilefuzz::harness::exec
