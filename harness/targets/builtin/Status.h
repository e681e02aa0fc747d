// The verdict for what the in-tree compiler makes of a program.

#pragma once

#include "compiler/Compiler.h"

namespace tilefuzz::harness {

constexpr program::Verdict verdictOf(compiler::Result::Status status) {
  using enum program::Verdict;
  // In the order of the statuses.
  constexpr std::array verdicts = {Pass, CompileError, Resources, Unsupported};
  return verdicts[static_cast<size_t>(status)];
}

} // namespace tilefuzz::harness
