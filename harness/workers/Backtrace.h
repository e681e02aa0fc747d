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
/// report a failure. A native frame is a function's name, or else
/// `library+0xoffset`. Without a native stack, they are the `file:function` of
/// Python's first traceback, but for files in a folder named `ignoredFolder`.
std::vector<std::string> findFrames(llvm::StringRef log,
                                    llvm::StringRef ignoredFolder = {});

} // namespace tilefuzz::harness
