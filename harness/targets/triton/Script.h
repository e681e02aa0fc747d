// `repro.py`: a failure as one script that needs nothing of tilefuzz.

#pragma once

#include "harness/emit/Confirm.h"
#include "harness/targets/triton/Dialect.h"
#include "harness/targets/triton/Signature.h"

namespace tilefuzz::harness::triton {

struct ScriptParts {
  /// The compiler and the architecture, as in `Triton 3.6.0 for sm_90`.
  std::string subject;
  Route route = Route::Python;
  /// As the route's printer gave it.
  std::string kernel;
  /// From the adapter: Python that makes `compiled` from `kernel`.
  std::string call;
  /// Of a kernel whose arguments are not simply the parameters.
  std::vector<program::Argument> arguments;
  std::vector<KernelDescriptor> descriptors;
};

/// The script exits with status 0 once the bug is fixed.
std::string printScript(const Charge &charge, const ScriptParts &parts);

/// Adds the script that the charge asks for, and runs it to confirm it. Its
/// kernel is folded, unless that hides the failure.
Exhibits withScript(Exhibits exhibits, const Charge &charge,
                    const ScriptParts &parts, emit::ScriptRun run);

} // namespace tilefuzz::harness::triton
