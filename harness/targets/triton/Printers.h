// Prints a Program for either of the two routes into Triton.

#pragma once

#include "harness/targets/triton/Dialect.h"
#include "program/Program.h"

namespace tilefuzz::harness::triton {

/// A Python module with one `@triton.jit` function, `kernel`, whose parameters
/// are those of `signatureOf`. It relies on implicit promotion only where
/// advice asks for that.
std::string printPython(const program::Program &program,
                        const Dialect &dialect = {});

/// A module of Triton IR with one function, `kernel`, specialised as
/// `signatureOf` says. Each stated rounding mode is kept.
std::string printIr(const program::Program &program, Arch arch,
                    const Dialect &dialect = {});

/// Opens the line of a file of IR that holds its launch.
inline constexpr llvm::StringRef launchMark = "// tilefuzz: launch";
/// That line, whole.
std::string printLaunchComment(const program::Launch &launch, Arch arch);

} // namespace tilefuzz::harness::triton
