// The optional passes that a case is to be compiled without.
//
// In a file they are a line of the opening comment, since they say nothing of
// the case's meaning:
//
//   # skip-passes: cse, optimize

#pragma once

#include "program/Program.h"

namespace tilefuzz::program {

/// Splits that comment into the program's description and skipped passes.
void readOpeningComment(std::string_view comment, Program &program);
/// The reverse, without `#` marks.
std::string openingComment(const Program &program);

/// None of `passes` for half of all seeds, one for a quarter, and for the rest
/// two or more.
PassSet drawSkippedPasses(uint64_t seed, llvm::ArrayRef<std::string> passes);

} // namespace tilefuzz::program
