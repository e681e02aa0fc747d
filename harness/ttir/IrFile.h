// A user's file of Triton IR or TritonGPU IR.

#pragma once

#include "harness/ttir/IrTool.h"

namespace tilefuzz::harness::ttir {

/// Goes by the file's extension, or else its text, such as that of an issue.
bool holdsIr(const std::filesystem::path &file);

/// Its functions throw InputError and EnvironmentError.
struct IrFile {
  /// What is zero in `launch`, and a target or an architecture that `choice`
  /// lacks, comes from the file, or from Triton's cache beside it, or is
  /// Triton's default. A `tool` spares it the start of a worker.
  static IrFile load(const std::string &path, TargetChoice choice,
                     const program::Launch &launch,
                     std::optional<IrTool> tool = {});

  /// The case without location marks, which pasting may have broken. But the
  /// passes that write line tables read whole ones, and may fail on them. So if
  /// it has such marks, a second case follows that keeps them.
  std::vector<program::Program> cases();

  TargetChoice choice;
  IrTool tool;
  ir::Module module;
  program::Launch launch;
  program::Settings settings;
  /// As it was read.
  std::string text;
  /// Empty if it has no marks.
  std::string marked;
};

} // namespace tilefuzz::harness::ttir
