// Assembles many kernels for the price of starting ptxas once.
//
// A fifth of a typical run of ptxas passes before it opens its input. So one
// process is stopped at that point, and each kernel goes to a fork of it. That
// is the toolkit's own program, in the state that it would be in anyway, and it
// writes the same cubin as a run of its own.
//
// nvJitLink sets itself up again for each kernel, and makes other machine code,
// which a finding's reader could not get from ptxas. Several kernels in one run
// save more than forks do, but a hang or a crash would then belong to none.

#pragma once

#include "harness/workers/Process.h"
#include "program/Artifact.h"

namespace tilefuzz::harness {

class WarmPtxas {
public:
  /// Optimises for `target`, such as `sm_90`. Where ptxas cannot be stopped, as
  /// when it is a script, this assembles nothing.
  WarmPtxas(const std::filesystem::path &ptxas, std::string target);
  WarmPtxas(const WarmPtxas &) = delete;
  WarmPtxas &operator=(const WarmPtxas &) = delete;
  ~WarmPtxas();

  /// Fills in the cubin, or says that it did not. Then `Toolkit::assemble`
  /// decides, so that every failure is that of an ordinary run.
  bool assemble(program::Artifact &artifact);

  /// Of all the forks so far.
  double cpuSeconds() const { return spent; }

private:
  std::string target;
  ScratchDirectory scratch;
  std::filesystem::path input = scratch.path() / "kernel.ptx";
  std::filesystem::path output = scratch.path() / "kernel.cubin";
  Descriptor socket;
  pid_t stopped = 0;
  double spent = 0;
};

} // namespace tilefuzz::harness
