// Decides what an exception from Triton means.

#pragma once

#include "harness/workers/Failure.h"

namespace tilefuzz::harness::triton {

inline constexpr std::string_view smallDotReason =
    "tl.dot has a least size for its operands";

/// Gives `failure`, which holds the exception's text and the log, its verdict,
/// cause and frames. A documented refusal is `unsupported` or `resources`; all
/// else stays a finding.
void diagnose(Failure &failure);

/// Adds to the message of a fatal error the diagnostic that led to it.
void addDiagnostic(Failure &failure);

/// Whether the failure says that the architecture is unknown to the compiler.
bool rejectsArchitecture(const Failure &failure);

} // namespace tilefuzz::harness::triton
