// A Triton that compiles Pallas's IR in place of XLA, which needs a GPU and
// keeps its code.

#pragma once

#include "harness/targets/AdapterTarget.h"

namespace tilefuzz::harness::pallas {

class StandIn : public AdapterTarget {
public:
  /// Throws EnvironmentError if `python` has no Triton that takes IR.
  StandIn(const TargetChoice &choice, const std::string &python);

  /// `ir` is what JAX made of `program`. IR that this Triton cannot read is
  /// `unsupported`, since JAX's own has verified it.
  Compilation compileIr(const program::Program &program, std::string ir,
                        const CompileOptions &options);

  /// Triton's own exhibits for the charged program, whose IR is `ir`. They have
  /// a script if the compile fails.
  Exhibits documentIr(const Charge &charge, const std::string &ir,
                      double timeout);

private:
  std::string python;
  std::string source;
  /// Set while the adapter is to save evidence.
  const llvm::json::Object *wantedExhibits = nullptr;

  llvm::json::Object describe(const program::Program &program) const override;
  void reviewRefusal(Failure &failure) const override;
};

} // namespace tilefuzz::harness::pallas
