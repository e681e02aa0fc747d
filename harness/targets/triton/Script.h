// `repro.py`: a failure as one script that needs nothing of tilefuzz.

#pragma once

#include "harness/targets/Target.h"
#include "harness/targets/triton/Dialect.h"

namespace tilefuzz::harness::triton {

struct ScriptParts {
  /// The compiler and the architecture, as in `Triton 3.6.0 for sm_90`.
  std::string subject;
  Route route = Route::Python;
  /// As the route's printer gave it.
  std::string kernel;
  /// From the adapter: Python that makes `compiled` from `kernel`.
  std::string call;
};

/// Whether the script must launch the kernel, and so needs PyTorch and a GPU.
inline bool needsLaunch(const Failure &failure) {
  return failure.place.stage == "run";
}

/// The comment that opens a script: what was expected, and what was observed.
/// `compiles` says what is expected of a compile.
std::string
printSummary(const Charge &charge, std::string_view subject,
             std::string_view compiles = "compiles, which needs no GPU");

/// The script exits with status 0 once the bug is fixed.
std::string printScript(const Charge &charge, const ScriptParts &parts);

} // namespace tilefuzz::harness::triton
