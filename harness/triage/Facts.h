// What a program has, in the fine terms in which a bug's trigger is stated.
//
// Features say that a program has a cast and a dot somewhere. Facts also say
// that this cast feeds that dot, in which loop, and on what shapes:
//
//   cast.f16.f64 > dot#0      it makes the left factor
//   load ~> dot#1             it does so through elementwise ops
//   dot in for.specialize
//   dot M >= 64

#pragma once

#include "program/Program.h"

namespace tilefuzz::harness {

/// Each with the ops that make it true, which point into the program. A fact of
/// the launch has none. Every feature is a fact.
using Facts = std::map<std::string, std::vector<const program::Op *>>;

Facts factsOf(const program::Program &program);

} // namespace tilefuzz::harness
