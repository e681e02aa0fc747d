// The user's own test of whether a program still fails.

#pragma once

#include "program/Program.h"

namespace tilefuzz::harness {

/// Runs `command` through the shell, with a `.tile` file of the program as
/// `$1`, or as a further argument if it does not mention that. True for exit
/// status 0 within `seconds`. Throws EnvironmentError and Interrupted.
bool passesTest(const std::string &command, const program::Program &program,
                double seconds);

} // namespace tilefuzz::harness
