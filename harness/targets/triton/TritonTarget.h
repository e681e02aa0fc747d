// Triton as a target, through either route. docs/triton.md describes it.

#pragma once

#include "harness/targets/Target.h"
#include "harness/targets/triton/Dialect.h"

namespace tilefuzz::harness::triton {

/// What runs the adapter in `python`, or in a default Python if that is empty.
Command adapterCommand(Route route, const std::string &python);

/// Starts the adapter in `python`, or in a default Python if that is empty, and
/// probes its Triton. Throws EnvironmentError.
std::unique_ptr<Target> openTriton(const TargetChoice &choice, Route route,
                                   const std::string &python);

/// The program as the form `triton` or `ttir`; nothing for any other form.
std::optional<std::string> printForm(std::string_view form,
                                     const program::Program &program, int arch,
                                     const Dialect &dialect = {});

/// The source, signature and launch that a target from `openTriton` would send
/// to its adapter.
llvm::json::Object requestFor(const Target &target,
                              const program::Program &program);

} // namespace tilefuzz::harness::triton
