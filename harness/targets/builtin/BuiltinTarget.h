// The in-tree compiler as a target. docs/compiler.md describes it.

#pragma once

#include "harness/run/TargetTable.h"

namespace tilefuzz::harness::builtin {

inline constexpr auto archs = std::to_array<Arch>({90, 89, 80});

TargetKind kind();

} // namespace tilefuzz::harness::builtin
