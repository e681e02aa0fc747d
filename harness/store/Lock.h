// Locks on files, which the system drops when their process ends in any way.

#pragma once

#include "harness/workers/Process.h"

namespace tilefuzz::harness {

/// Makes the file if need be, and holds it for as long as the descriptor is
/// open. Unless it `waits`, that is closed if another process has the lock. The
/// holder may replace the file. Throws EnvironmentError.
Descriptor lockFile(const std::filesystem::path &path, bool waits);

} // namespace tilefuzz::harness
