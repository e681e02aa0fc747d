// Triton IR as a program of the tile language. docs/import.md describes it.

#pragma once

#include "harness/ttir/ir/Module.h"
#include "program/Error.h"
#include "program/Program.h"

namespace tilefuzz::harness::ttir {

struct ImportOptions {
  /// `tt.get_num_programs` becomes its extents. Its limits are not checked.
  program::Launch launch;
  /// By argument, for any first few: the element type as the user has it. The
  /// IR's integers have no sign, and some of its i8 buffers hold i1.
  std::vector<std::optional<program::DType>> dtypes;
};

struct Imported {
  /// It has one parameter for each argument of the kernel, in order. Each has
  /// one element and one recipe, for the caller to replace. Scalars of i1
  /// become i8, and those of 16-bit floats f32.
  program::Program program;
  /// What was dropped or written in another way, one line each.
  std::vector<std::string> notes;
};

/// The message names an op, its line in the dump, and that in the user's
/// source.
struct OutsideLanguage : InputError {
  using InputError::InputError;
};

/// Throws OutsideLanguage.
Imported importKernel(const ir::Module &module, const ImportOptions &options);

} // namespace tilefuzz::harness::ttir
