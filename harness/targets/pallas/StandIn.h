// A Triton that compiles Pallas's IR in place of XLA, which needs a GPU and
// keeps its code.

#pragma once

#include "harness/run/TargetTable.h"

namespace tilefuzz::harness::pallas {

/// Opens another target.
using Opener = std::unique_ptr<Target> (*)(const TargetChoice &);

class StandIn {
public:
  /// Throws EnvironmentError if `python` has no Triton that takes IR.
  StandIn(Opener open, Arch arch, const std::string &python)
      : compiler(open({.spec = "triton-ir:" + python,
                       .arch = arch,
                       .onlySources = true})) {}
  StandIn(const StandIn &other) : compiler(other.compiler->clone()) {}

  const std::string &release() const { return compiler->info().release; }
  void refresh() { compiler->refresh(); }

  /// `ir` is what JAX made of `program`. IR that this Triton cannot read is
  /// `unsupported`, since JAX's own has verified it.
  Compilation compileIr(const program::Program &program, std::string ir,
                        const CompileOptions &options);

  /// Triton's own exhibits for the charged program, whose IR is `ir`. They have
  /// a script if the compile fails.
  Exhibits documentIr(const Charge &charge, const std::string &ir);

private:
  std::unique_ptr<Target> compiler;
};

} // namespace tilefuzz::harness::pallas
