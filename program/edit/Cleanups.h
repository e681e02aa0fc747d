// Rewrites that keep a program's meaning, and that a compiler does itself.

#pragma once

#include "program/edit/Graph.h"

namespace tilefuzz::program {

/// Folds integer arithmetic on constants and with 0 and 1, and constants that
/// are only given another shape.
void foldConstants(Program &program);

/// Keeps the first of the ops that compute the same from the same operands.
void mergeDuplicates(Program &program);

struct Cleanup {
  std::string_view name;
  /// May leave dead code.
  void (*apply)(Program &);
};

inline constexpr auto cleanups = std::to_array<Cleanup>(
    {{"fold", foldConstants}, {"merge", mergeDuplicates}});

} // namespace tilefuzz::program
