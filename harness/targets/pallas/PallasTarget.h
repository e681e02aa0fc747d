// Pallas's Triton back end as a target. docs/pallas.md describes it.

#pragma once

#include "harness/targets/Target.h"

namespace tilefuzz::harness::pallas {

/// Starts the adapter in `python`, or in a default Python if that is empty.
/// Throws EnvironmentError.
std::unique_ptr<Target> openPallas(const TargetChoice &choice,
                                   const std::string &python);

/// The program as the form `pallas`. Throws EnvironmentError if Pallas cannot
/// express it.
std::string printForm(const program::Program &program);

} // namespace tilefuzz::harness::pallas
