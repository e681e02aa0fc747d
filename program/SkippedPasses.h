// The optional passes that a case is to be compiled without.
//
// They are a line of the comment that opens its file, since they say nothing of
// its meaning. So they travel with every copy of a case:
//
//   # skip-passes: cse, optimize

#pragma once

#include "program/Program.h"

#include <set>

namespace tilefuzz::program {

using PassSet = std::set<std::string>;

PassSet skippedPasses(const Program &program);

/// Leaves the rest of the opening comment as it is.
void setSkippedPasses(Program &program, const PassSet &passes);

/// None of `passes` for half of all seeds, one for a quarter, and for the rest
/// two or more.
PassSet drawSkippedPasses(uint64_t seed, llvm::ArrayRef<std::string> passes);

} // namespace tilefuzz::program
