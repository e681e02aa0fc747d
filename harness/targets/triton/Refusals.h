// Decides what an exception from Triton means.

#pragma once

#include "harness/workers/Failure.h"
#include "program/Program.h"

namespace tilefuzz::harness::triton {

inline constexpr std::string_view smallDotReason =
    "tl.dot has a least size for its operands";

/// A major and a minor number.
using Release = std::pair<int, int>;

/// Those at the start of a version such as `3.7.0+git1f`.
/// One that has none counts as newer than any other.
Release releaseNumber(llvm::StringRef version);

/// Whether a dot of `program` is under the least size of that release.
bool hasSmallDot(const program::Program &program, Release release);

/// Gives `failure`, which holds the exception's text and the log, its verdict,
/// cause and frames. It stays a finding, unless ptxas ran out of registers.
void diagnose(Failure &failure);

/// What the front end was asked to compile.
struct Attempt {
  const program::Program &program;
  Release release;
  int arch = 0;
};

/// Makes a diagnosed failure `unsupported` if that release is known to refuse
/// the program in those words. From any other they are a finding.
void excuseRefusal(Failure &failure, const Attempt &attempt);

/// Adds to the message of a fatal error the diagnostic that led to it.
void addDiagnostic(Failure &failure);

/// Whether the failure says that the architecture is unknown to the compiler.
bool rejectsArchitecture(const Failure &failure);

} // namespace tilefuzz::harness::triton
