// What `fuzz-compiler` tells the supervisor of an input that it has run.

#pragma once

#include "harness/run/Trial.h"

namespace tilefuzz::harness {

/// Its verdict, counts and coverage, without evidence. The coverage is only
/// what no earlier input reached in that process.
llvm::json::Value resultToJSON(const Trial &trial);
bool resultFromJSON(const llvm::json::Value &value, Trial &trial,
                    llvm::json::Path at);

} // namespace tilefuzz::harness
