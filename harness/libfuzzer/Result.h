// What `fuzz-compiler` tells the supervisor of an input that it has run.

#pragma once

#include "harness/triage/Trial.h"

namespace tilefuzz::harness {

struct FuzzResult {
  /// Its verdict and counts, without evidence.
  Trial trial;
  /// The coverage features that no earlier input reached in this process.
  std::vector<int64_t> features;
};

llvm::json::Value toJSON(const FuzzResult &result);
bool fromJSON(const llvm::json::Value &value, FuzzResult &result,
              llvm::json::Path at);

} // namespace tilefuzz::harness
