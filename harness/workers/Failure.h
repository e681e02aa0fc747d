// Why a program did not get through a target or a device.

#pragma once

#include "harness/workers/Worker.h"
#include "program/FailureKind.h"
#include "program/Verdict.h"

namespace tilefuzz::harness {

struct Failure {
  program::Verdict verdict = program::Verdict::Crash;
  Place place;
  /// The assertion, error or symptom, in a line where possible.
  std::string message;
  std::string log;
  /// The top of the compiler's stack, innermost first, without the frames that
  /// only report a failure. Empty when the log shows none.
  std::vector<std::string> frames;
  program::FailureKind kind = program::FailureKind::Other;
};

/// The failure that a reply with no answer stands for: a death with a failed
/// assertion in its log is `assert`, any other death or a memory overrun is
/// `crash`, and a time overrun is `timeout`. An exit after a traceback has the
/// exception as its message.
Failure failureOf(const Reply &reply);

/// The line of `log` that reports a failed assertion, if there is one.
std::optional<std::string> findAssertion(llvm::StringRef log);

/// The summary of a sanitizer's report in `log`, unless that is only of a
/// signal, which any build would die of.
std::optional<std::string> findSanitizerReport(llvm::StringRef log);

/// The line of `log` in which a dying compiler says why, if it does.
std::optional<std::string> findFatalError(llvm::StringRef log);

/// For the exception of a compiler that is built on MLIR and driven from
/// Python. Gives `failure`, a `compile-error` with the exception's text and the
/// log, its verdict, cause and frames, less those in the folder `adapter`. It
/// stays a finding, unless ptxas ran out of registers.
void readException(Failure &failure, llvm::StringRef adapter = {});

/// What follows `mark` on the first line of `log` that has it.
std::optional<std::string> findAfter(llvm::StringRef log, llvm::StringRef mark);

/// Whether someone else's message names only a signal or an exit status.
bool namesOnlyAnEnding(llvm::StringRef message);

} // namespace tilefuzz::harness
