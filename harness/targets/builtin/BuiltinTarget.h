// The in-tree compiler as a target. docs/compiler.md describes it.

#pragma once

#include "harness/run/TargetTable.h"

namespace tilefuzz::harness::builtin {

TargetKind kind();

} // namespace tilefuzz::harness::builtin
