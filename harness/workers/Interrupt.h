// Turns Ctrl-C, SIGTERM and SIGHUP into an orderly stop.

#pragma once

#include <stdexcept>

namespace tilefuzz::harness {

/// Thrown out of a wait for a worker once the user has asked to stop.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

/// After this, the first signal sets `interrupted()`, and a later Ctrl-C or
/// SIGTERM ends the process as usual.
void catchInterrupts();

bool interrupted();

/// Whether there was one. It is then forgotten, and the next counts as a first.
bool takeInterrupt();

} // namespace tilefuzz::harness
