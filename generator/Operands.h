// Finds operands for rules: in the pools if they have any, else in memory.

#pragma once

#include "generator/Access.h"

namespace tilefuzz::generator {

/// A value from the pools whose type `fits`. Those that nothing uses yet and
/// those of the innermost loop come first.
std::optional<ValueId> pick(Draft &draft,
                            llvm::function_ref<bool(const Type &)> fits);

/// Loads a tile and offers it.
ValueId loadOperand(Draft &draft, const Type &type, Role role = Role::Element);

/// A value of a dtype that `kind` takes, with at least `leastRank` axes.
ValueId operandFor(Draft &draft, OpKind kind, int leastRank = 0,
                   Role role = Role::Element);

/// A second operand of the type of `first`.
ValueId partnerOf(Draft &draft, ValueId first, Role role = Role::Element);

/// An op that merges two values of `dtype` and keeps the errors of both.
OpKind drawMerge(Draft &draft, DType dtype);

} // namespace tilefuzz::generator
