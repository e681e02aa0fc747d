// Whether a program's outputs show a small error in one of its ops.
// docs/generator.md defines a try.

#pragma once

#include "program/Program.h"
#include "program/Random.h"

namespace tilefuzz::bench {

enum class Outcome : uint8_t {
  Caught,
  Missed,
  /// The error made the run undefined, so it has no outputs to judge.
  Undefined,
};

struct Try {
  program::OpKind kind;
  Outcome outcome;
};

/// Makes `count` tries in one random instance on one random input set, or none
/// if nothing is live there.
std::vector<Try> corrupt(const program::Program &program,
                         program::Random &random, int count);

/// A float moved by 2^-6 of itself and at least 2 ulps, or an integer by 1.
program::Bits nudge(program::DType dtype, program::Bits bits, bool upward);

} // namespace tilefuzz::bench
