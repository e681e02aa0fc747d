// MLIR's generic form, to and from the tree.

#pragma once

#include "harness/ttir/ir/Module.h"

namespace tilefuzz::harness::ttir::ir {

/// Ops get the lines and columns that their locations name, and so does each
/// argument of a block in `places`. Throws EnvironmentError, since the text
/// comes from Triton and not from the user.
Module parseGeneric(llvm::StringRef text,
                    std::map<ValueId, program::Location> &places);

/// Without locations.
std::string printGeneric(const Module &module);

/// The length of the start of `text` that has none of `stops` outside brackets
/// and strings, and closes no bracket that it did not open.
size_t balancedLength(llvm::StringRef text, llvm::StringRef stops);

/// The items of `[a, b]` or `{a, b}`.
std::vector<llvm::StringRef> itemsOf(llvm::StringRef list);

} // namespace tilefuzz::harness::ttir::ir
