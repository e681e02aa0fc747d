// The two ends of any repro script: a comment on what was observed, and a
// comparison of one buffer with what the oracle allows.

#pragma once

#include "harness/emit/Literals.h"
#include "harness/run/Target.h"

namespace tilefuzz::harness::emit {

/// Whether the script must launch the kernel, and so needs a GPU.
inline bool needsLaunch(const Failure &failure) {
  return failure.place.stage == "run";
}

/// The comment that opens a script: what was expected, and what was observed.
/// `compiles` says what is expected of a compile.
std::string
printSummary(const Charge &charge, std::string_view subject,
             std::string_view compiles = "compiles, which needs no GPU");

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

} // namespace tilefuzz::harness::emit
