// Takes a known bug's trigger out of a program, and keeps the rest.

#pragma once

#include "harness/triage/Facts.h"
#include "oracle/Contract.h"

namespace tilefuzz::harness {

/// What a program has that leads to a known bug.
struct Hazard {
  /// The rarest first.
  std::vector<std::string> facts;
  /// The ids of the changes with which the bug's reproducer passes.
  std::vector<std::string> cures;
};

/// A valid and defined program like this one, that `isClear` accepts. It has
/// one of the cures in the ops of the hazard; or else such an op gives way to a
/// load of what it computed, and its operands are stored. Its description says
/// which.
std::optional<program::Program>
sidestep(const program::Program &program, const Hazard &hazard,
         const oracle::Contract &contract,
         llvm::function_ref<bool(const program::Program &)> isClear);

} // namespace tilefuzz::harness
