// Changes to the tree that keep its meaning.

#pragma once

#include "harness/ttir/ir/Module.h"

namespace tilefuzz::harness::ttir::ir {

/// Leaves only the entry function, as one block: calls are inlined, and the
/// branches of early returns become `scf.if`. Nothing if calls or branches
/// form a cycle, or if the result would be vast.
std::optional<Module> flatten(const Module &module);

bool endsBlock(const Op &op);

/// Whether the op itself does nothing but give its results. Not so for any op
/// that is not known here.
bool isPure(const Op &op);

/// Removes the pure ops that nothing needs, with the values that `scf.for` and
/// `scf.if` pass on for them, and the functions that nothing calls.
void sweep(Module &module);

} // namespace tilefuzz::harness::ttir::ir
