// Makes up the inputs that a dump lacks.

#pragma once

#include "harness/ttir/ir/Module.h"
#include "program/Verifier.h"

namespace tilefuzz::harness::ttir {

struct MadeInputs {
  std::vector<std::string> notes;
  /// Set if the program is undefined on all the inputs that were tried.
  std::optional<program::Diagnostic> undefined;
};

/// Gives each scalar of the program that was imported from `module` a value,
/// and each buffer the length that the kernel reaches, with contents if it is
/// read. `scalars` are the user's, each as `NAME=VALUE`. Throws InputError.
MadeInputs makeInputs(program::Program &program, const ir::Module &module,
                      const std::vector<std::string> &scalars);

} // namespace tilefuzz::harness::ttir
