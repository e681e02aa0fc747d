// Shortens a printed kernel by writing values where they are used.

#pragma once

#include <string>

namespace tilefuzz::harness::triton {

/// `kernel` is as `printPython` gave it. Each value that is used once, in its
/// own suite, and that touches no memory, moves into its use while the line
/// stays readable. The meaning stays, but ops may reach Triton in another
/// order.
std::string foldStatements(const std::string &kernel);

} // namespace tilefuzz::harness::triton
