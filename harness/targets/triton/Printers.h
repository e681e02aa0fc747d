// Prints a Program for either of the two routes into Triton.

#pragma once

#include "harness/targets/triton/Dialect.h"
#include "program/Program.h"

namespace tilefuzz::harness::triton {

/// A Python module with one `@triton.jit` function, `kernel`, whose parameters
/// are those of `signatureOf`. It relies on no implicit promotion.
std::string printPython(const program::Program &program,
                        const Dialect &dialect = {});

/// A module of Triton IR with one function, `kernel`, specialised as
/// `signatureOf` says. Each stated rounding mode is kept.
std::string printIr(const program::Program &program, int arch,
                    const Dialect &dialect = {});

} // namespace tilefuzz::harness::triton
