// Rewrites a program into the ops that Gluon has, with the same meaning.

#pragma once

#include "harness/run/Architecture.h"
#include "harness/targets/gluon/Dialect.h"
#include "program/Program.h"

namespace tilefuzz::harness::gluon {

/// The result runs on one CTA, and has no advice but Gluon's. Throws InputError
/// if that is malformed.
program::Program prepare(program::Program program, Arch arch,
                         const Dialect &dialect);

} // namespace tilefuzz::harness::gluon
