// Prints a Program as a Gluon kernel.

#pragma once

#include "harness/run/Architecture.h"
#include "harness/targets/gluon/Dialect.h"
#include "program/Program.h"

namespace tilefuzz::harness::gluon {

/// A Python module with one `@gluon.jit` function, `kernel`, whose parameters
/// are those of `triton::signatureOf`. `prepared` comes from `prepare`.
std::string printKernel(const program::Program &prepared, Arch arch,
                        const Dialect &dialect);

} // namespace tilefuzz::harness::gluon
