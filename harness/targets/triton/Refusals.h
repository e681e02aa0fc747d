// Decides what an exception from Triton means.

#pragma once

#include "harness/run/Architecture.h"
#include "harness/workers/Failure.h"
#include "program/Program.h"

namespace tilefuzz::harness::triton {

/// The package of the adapter, whose frames say nothing of a bug.
inline constexpr llvm::StringRef adapterPackage = "tilefuzz_triton";

/// A major and a minor number.
using Release = std::pair<int, int>;

/// Those at the start of a version such as `3.7.0+git1f`.
/// One that has none counts as newer than any other.
Release releaseNumber(llvm::StringRef version);

/// Whether a dot of `program` is under the least size of that release.
bool hasSmallDot(const program::Program &program, Release release);

/// What the front end was asked to compile.
struct Attempt {
  const program::Program &program;
  Release release;
  Arch arch;
};

/// Makes what `readException` gave `unsupported` if that release is known to
/// refuse the program in those words. From any other they are a finding.
void excuseRefusal(Failure &failure, const Attempt &attempt);

/// That of the `ttg.target` of TritonGPU IR, if it has one.
Arch statedArch(llvm::StringRef text);

/// Why no verdict on this source would be the compiler's doing, if so.
std::optional<std::string> findMisuse(const program::Source &source, Arch arch);

/// Adds to the message of a fatal error the diagnostic that led to it.
void addDiagnostic(Failure &failure);

/// Whether the failure says that the architecture is unknown to the compiler.
bool rejectsArchitecture(const Failure &failure);

} // namespace tilefuzz::harness::triton
