// Questions about a program that need no inputs: uses, size and features.

#pragma once

#include "program/Program.h"

#include <set>

namespace tilefuzz::program {

/// The op that defines each value, by ValueId. Null for parameters and block
/// arguments.
std::vector<const Op *> definitions(const Program &program);

/// Whether each value, by ValueId, reaches a store.
std::vector<bool> liveValues(const Program &program);

/// Removes the ops, carried values and parameters that reach no store.
void removeDeadCode(Program &program);

/// The size of a kernel in reports: its ops except constants, ranges, splats,
/// expands, broadcasts and address arithmetic. That is `addptr`, `block_ptr`,
/// `advance`, and whatever integer op serves only them.
int countOps(const Program &program);
/// The ops that it counts.
std::vector<const Op *> countedOps(const Program &program);

/// The names of what a program contains, which campaigns count and targets
/// declare unsupported. docs/language.md lists them.
std::set<std::string> features(const Program &program);

} // namespace tilefuzz::program
