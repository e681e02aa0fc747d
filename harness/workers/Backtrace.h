// The stack of a crash: printed by the worker, and read from its log.
//
// The worker prints only addresses, which needs no allocation and no
// symbolizer. The supervisor looks up the few that it wants in the symbol
// tables of the files that they name.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace tilefuzz::harness {

/// From now on, a fatal signal first prints the stack to stderr.
void printStackOnCrash();

/// The top three frames in `log`, innermost first, without those that only
/// report a failure, those that are generic, and a function's calls of itself.
/// A native frame is a function's name, or else `library+0xoffset`. Without a
/// native stack, they are those of `findException`, or of the log's first cause
/// if no exception has the type of `message`.
std::vector<std::string> findFrames(llvm::StringRef log,
                                    llvm::StringRef ignoredFolder = {},
                                    llvm::StringRef message = {});

/// Whether the function is one that unrelated bugs die in or pass through: a
/// container, a cast, an accessor of MLIR's IR, a walk, a driver of patterns.
bool isGenericFrame(llvm::StringRef function);

} // namespace tilefuzz::harness
