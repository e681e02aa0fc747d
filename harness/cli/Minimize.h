// What `minimize` does alike for a case and for raw Triton IR.

#pragma once

#include "harness/cli/Arguments.h"

namespace tilefuzz::harness {

/// Says yes after Ctrl-C, and once `--time` has passed from now.
std::function<bool()> stopperFor(const Arguments &arguments);

struct Shrunk {
  std::string text;
  int originalOps = 0;
  int ops = 0;
  int tests = 0;
  bool finished = false;
};

/// `fields` are those of `--json` that tell of the failure.
void emitShrunk(const Arguments &arguments, const Shrunk &result,
                llvm::json::Object fields);

} // namespace tilefuzz::harness
