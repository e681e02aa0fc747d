// Which values reach a store so far, and the stores for those that do not.

#pragma once

#include "generator/Draft.h"

namespace tilefuzz::generator {

/// How well a value's uses pass a small error in it on.
enum class Visibility : uint8_t {
  Unused,
  /// Only through ops that drop most, such as a comparison or a narrowing.
  Faint,
  Clear,
};

/// Whether a small error in an operand of `op` mostly shows in its result.
bool passesErrors(const Program &program, const Op &op);

/// By ValueId. A value in a pool counts as a store for its operands.
std::vector<Visibility> visibilities(const Draft &draft);

/// Stores the innermost scope's values that are unused, and most that are
/// faint.
void storeLeftovers(Draft &draft);

} // namespace tilefuzz::generator
