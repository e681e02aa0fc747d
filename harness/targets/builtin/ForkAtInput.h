// What WarmPtxas and the library that it preloads into ptxas say to each other.

#pragma once

#include <initializer_list>

namespace tilefuzz::harness {

/// Holds the path at whose opening ptxas waits.
inline constexpr const char *forkedInputVariable = "TILEFUZZ_FORK_AT";

/// The answer to each byte that is sent to the socket that is ptxas's stdin.
struct ForkOutcome {
  /// As `wait` gives it.
  int status = -1;
  double cpuSeconds = 0;
};

} // namespace tilefuzz::harness
