// The end of a script: it compares one buffer with what the oracle allows.

#pragma once

#include "harness/targets/Target.h"
#include "harness/targets/triton/Literals.h"

namespace tilefuzz::harness::triton {

/// What the script says, after their number, when elements are wrong.
inline constexpr std::string_view wrongResultMark = " wrong, of ";

struct ScriptCheck {
  /// The one to launch with.
  size_t inputSet = 0;
  /// Python that reads the dictionary `args`, and exits with status 1 if the
  /// buffer is wrong.
  std::string code;
};

/// Checks the first buffer that was wrong. Where none was, as after a fault or
/// a race, it checks the first that the kernel writes.
ScriptCheck printCheck(const Charge &charge, Library library = Library::Torch);

} // namespace tilefuzz::harness::triton
