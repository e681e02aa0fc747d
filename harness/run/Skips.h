// Whether a target has the passes that the user asked it to skip.

#pragma once

#include "harness/run/Target.h"

namespace tilefuzz::harness {

/// Small kernels, which meet all of a target's passes between them.
std::vector<program::Program> passProbes();

/// All that `skip` may name: those that the target lists at its start, and for
/// the probes. Nothing if it lists none and compiles none.
std::optional<std::vector<std::string>>
skippablePasses(Target &target, const CompileOptions &options);

/// Throws InputError, which names the choices, unless all of `skip` are among
/// them. Where the choices are not known, it gives a notice for the user.
std::vector<std::string>
checkSkips(const std::set<std::string> &skip, std::string_view targetName,
           const std::optional<std::vector<std::string>> &choices);

} // namespace tilefuzz::harness
