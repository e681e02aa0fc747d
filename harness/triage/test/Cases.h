// Small programs for the tests of triage.

#pragma once

#include "harness/triage/test/BuggyTarget.h"
#include "program/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

inline const Bug maxBug{"fold-max", program::OpKind::Max, program::OpKind::Min};
inline const Bug negBug{"fold-neg", program::OpKind::Neg, program::OpKind::Abs};

/// `ops` make `z` from the tiles `x` and `y`, which are positive.
inline program::Program kernelOf(std::string_view ops,
                                 std::string_view dtype = "f32") {
  return program::parse(fmt::format(R"(tile 1
launch grid(1) warps(2) stages(1)
buffer a : {1}[8] = whole(seed 1, 1, 5)
buffer b : {1}[8] = whole(seed 2, 6, 9)
buffer out : {1}[8]
lanes = range : i32[8]
a_all = splat a : ptr<{1}>[8]
a_at = addptr a_all, lanes
x = load a_at : {1}[8]
b_all = splat b : ptr<{1}>[8]
b_at = addptr b_all, lanes
y = load b_at : {1}[8]
{0}
out_all = splat out : ptr<{1}>[8]
out_at = addptr out_all, lanes
store out_at, z
)",
                                    ops, dtype));
}

inline FailingCase failingOn(Rig &rig, const program::Program &program) {
  return {program, rig.run(program)};
}

} // namespace tilefuzz::harness
