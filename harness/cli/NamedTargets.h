// The Pythons that this user has fuzzed with. A finding may choose among them,
// and so runs again as it is, but it cannot bring a program of its own.

#pragma once

#include <string>

namespace tilefuzz::harness {

/// Notes a `--target` such as `triton:PYTHON` under XDG_STATE_HOME. Where that
/// cannot be written, its findings need `--target` again.
void noteNamedByUser(const std::string &target);

/// Never for an `exec:` command, whose meaning depends on where it is run.
bool wasNamedByUser(const std::string &target);

} // namespace tilefuzz::harness
