// Builds `if`s, on conditions that differ between trips, instances or input
// sets.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// Fills a branch, and returns what it yields.
using Arm = llvm::function_ref<Values()>;

/// A scalar i1 that no rounding can change, and often one that was used before.
ValueId drawCondition(Draft &draft);

/// A scalar i1 that depends on the integers of a tile in the pool, if it has
/// any. Only an op that the preview evaluates may decide by it.
std::optional<ValueId> testData(Draft &draft);

/// Adds an `if`, and returns its results. What an arm leaves unused is stored
/// inside it.
Values branch(Draft &draft, Arm thenArm, Arm elseArm,
              std::optional<ValueId> condition = {});

/// `x` if the scalar `condition` is 1 and else `y`, by a `where` or an `if`.
ValueId choose(Draft &draft, ValueId condition, ValueId x, ValueId y);

/// What `compute` gives. In some programs it runs only under a condition, and
/// `otherwise` stands in for it.
ValueId perhapsGuarded(Draft &draft, double chance, ValueId otherwise,
                       llvm::function_ref<ValueId()> compute);

} // namespace tilefuzz::generator
