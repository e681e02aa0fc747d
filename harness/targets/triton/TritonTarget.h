// Triton as a target, through either route. docs/triton.md describes it.

#pragma once

#include "harness/run/TargetTable.h"
#include "harness/targets/triton/Dialect.h"

namespace tilefuzz::harness::triton {

/// What runs the adapter in `python`, or in a default Python if that is empty.
Command adapterCommand(Route route, const std::string &python);

/// Its argument is a Python. Opening it probes that Python's Triton.
TargetKind kind(Route route);

/// The fields of a request to compile `program`, given as `source`.
llvm::json::Object requestFor(const program::Program &program,
                              const std::string &language,
                              const std::string &source,
                              const Dialect &dialect = {});

/// The source, signature and launch that such a target would send
/// to its adapter.
llvm::json::Object requestFor(const Target &target,
                              const program::Program &program);

} // namespace tilefuzz::harness::triton
