// IR that tilefuzz did not print: its options, and the few edits of its text.

#pragma once

#include "harness/run/Architecture.h"
#include "program/Program.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::harness::triton {

/// Those that are not the default, by Triton's names.
llvm::json::Object optionsFor(const program::Settings &settings);
/// With what the advice on a launch adds to them.
llvm::json::Object optionsFor(program::Settings settings,
                              const program::Advice &advice);
/// The reverse, for an object that may hold any others too.
program::Settings settingsIn(const llvm::json::Object &options);

/// A program's source, after a comment with its launch and its settings.
std::string printIrFile(const program::Program &program, Arch arch);

/// Without `tl.multiple_of`, `max_contiguous`, `max_constancy` and `assume`.
std::string withoutHints(llvm::StringRef ir);

/// For a launch on `kept` of `grid`: the kernel still sees the size of `grid`,
/// and with `keepsEnds`, the last program on each axis has the id of its last.
std::string forCutGrid(llvm::StringRef ir, std::array<uint32_t, 3> grid,
                       std::array<uint32_t, 3> kept, bool keepsEnds);

} // namespace tilefuzz::harness::triton
