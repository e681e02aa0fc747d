// Tells a compiler that hangs from one that is slow on a large program.

#pragma once

#include "harness/workers/Failure.h"
#include "oracle/Contract.h"
#include "program/Program.h"

namespace tilefuzz::harness {

/// Whether a compiler may need far longer than usual for no other reason than
/// the program's size: compilers unroll each op over a thread's elements.
bool isLarge(const program::Program &program);

/// A program whose compile overruns, and how.
struct Hang {
  program::Program program;
  Failure failure;
};

/// Compiles a program under a deadline in CPU seconds, and gives the failure if
/// that is `timeout`.
using FindOverrun = llvm::function_ref<std::optional<Failure>(
    const program::Program &, double deadline)>;

/// Shrinks a large program that has overrun `deadline` to one that is not large
/// and overruns twice that. Gives nothing if it finds none in about ten
/// deadlines, or a minute if that is longer: then size explains the time.
std::optional<Hang> shrinkHang(const Hang &large, double deadline,
                               const oracle::Contract &contract,
                               FindOverrun findOverrun);

} // namespace tilefuzz::harness
