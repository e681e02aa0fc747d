// Tiny programs that show what a Triton can do. Version numbers alone cannot:
// source builds share them, and removed functions stay behind to raise errors.

#pragma once

#include "harness/targets/triton/Dialect.h"
#include "program/Program.h"

namespace tilefuzz::harness::triton {

struct Probe {
  /// Its key in `TargetInfo::unsupported`. Programs with a feature of this name
  /// are skipped once the probe has been refused.
  std::string_view capability;
  /// Statements that make the 32 by 32 tile `y` from `x`, which was loaded from
  /// the buffer `in`, and the dtypes of `x` and `y`.
  std::string_view statements;
  std::string_view from = "f32";
  std::string_view to = from;
  /// The spelling that it tries, if the printers have another to fall back on.
  bool Dialect::*spelling = nullptr;
  /// What Triton's IR for it must hold, where compiling proves too little.
  std::string_view evidence;
  /// The reason to give when it does not.
  std::string_view withoutEvidence;
  /// The one route that it concerns. Other probes serve both, and go through
  /// the front end, which says what the back end is meant to support.
  std::optional<Route> route;

  program::Program program() const;
};

/// The capability of the probe that only copies a tile.
inline constexpr std::string_view copyCapability = "copy";
/// The capability of the probe for the language's treatment of NaN.
inline constexpr std::string_view nanCapability = "max that ignores NaN";

/// In the order to try them: each may use the spellings of those before it.
llvm::ArrayRef<Probe> probes();

} // namespace tilefuzz::harness::triton
