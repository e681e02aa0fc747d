// Builds `if`s, on conditions that differ between trips, instances or input
// sets.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// Fills a branch, and returns what it yields.
using Arm = llvm::function_ref<Values()>;

/// Adds an `if`, and returns its results. What an arm leaves unused is stored
/// inside it.
Values branch(Draft &draft, Arm thenArm, Arm elseArm);

/// What `compute` gives. In some programs it runs only under a condition, and
/// `otherwise` stands in for it.
ValueId perhapsGuarded(Draft &draft, double chance, ValueId otherwise,
                       llvm::function_ref<ValueId()> compute);

} // namespace tilefuzz::generator
