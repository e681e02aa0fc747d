// The features that a program must have to hit a bug.

#pragma once

#include "program/Program.h"

#include <set>

namespace tilefuzz::harness {

/// Names from `program::features`.
using Features = std::set<std::string>;

/// Each clause is features joined by `|`, of which a program must have one.
using Trigger = std::vector<std::string>;

/// What `minimal` has and the bug cannot do without, given the features of the
/// nearby programs that still fail, and of those that pass.
Trigger triggerOf(const program::Program &minimal,
                  llvm::ArrayRef<Features> failing,
                  llvm::ArrayRef<Features> passing);

bool pulls(const Features &features, const Trigger &trigger);

/// In few words, such as `dot.f64 cast.f16.f64`.
std::string abridge(const Trigger &trigger);

} // namespace tilefuzz::harness
