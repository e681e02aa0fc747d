// The commands on a file of Triton IR or TritonGPU IR.

#pragma once

#include "harness/cli/Arguments.h"
#include "harness/targets/triton/import/IrTool.h"

namespace tilefuzz::harness {

/// The FILE argument, as Triton has parsed it.
struct RawIr {
  /// Throws InputError and EnvironmentError.
  static RawIr load(const Arguments &arguments);

  TargetChoice choice;
  triton::IrTool tool;
  triton::ir::Module module;
  /// From the flags, or else from its launch line.
  program::Launch launch;
  /// The IR with its location marks. Empty if it has none.
  std::string marked;
};

/// Goes by the file's extension, or else its text. Throws InputError if it is
/// not, and yet has flags that only such a file takes.
bool isRawIr(const Arguments &arguments);

/// Throws InputError and EnvironmentError.
Trial compileRawIr(const Arguments &arguments);

ExitStatus runRawIr(const Arguments &arguments);
ExitStatus minimizeRawIr(const Arguments &arguments);

} // namespace tilefuzz::harness
