// Rewrites what Triton cannot say into ops that it can, with the same meaning.
//
// Both printers start here, and then write one statement for each op. Since
// these rewrites go from Program to Program, the oracle can check them.

#pragma once

#include "harness/targets/triton/Dialect.h"
#include "program/Builder.h"

#include <set>

namespace tilefuzz::harness::triton {

/// The values that are stored as they are, and are computed from nothing or
/// straight from loads. Where a plain spelling is documented but kills the
/// compiler, these get it, so that the bug stays in sight. All others take a
/// detour, so that the rest of their program is still tested.
std::set<program::ValueId> standingAlone(const program::Program &program);

program::Program legalize(program::Program program, Route route,
                          const Dialect &dialect);

/// Part of `legalize`: replaces each block pointer, or each descriptor, by its
/// scalars, and each access through one by a masked load or store.
void lowerWindows(program::Program &program, program::Type::Kind kind);

/// Part of `legalize`: `value` cast to `to`, by casts that Triton has, unless
/// it `standsAlone`.
program::ValueId emitCast(program::Program &program, program::Builder &builder,
                          Route route, program::ValueId value,
                          program::DType to, program::Rounding rounding,
                          bool standsAlone);

} // namespace tilefuzz::harness::triton
