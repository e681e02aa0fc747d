// The two parts of the CUDA Toolkit that tilefuzz uses: libdevice and ptxas.

#pragma once

#include "harness/workers/Failure.h"
#include "program/Artifact.h"

namespace tilefuzz::harness {

class Toolkit {
public:
  /// Searches the places that scripts/install-cuda does. Throws
  /// EnvironmentError.
  Toolkit();

  std::filesystem::path ptxas() const { return root / "bin/ptxas"; }
  std::filesystem::path libdevice() const {
    return root / "nvvm/libdevice/libdevice.10.bc";
  }

  /// Such as `13.0.88`. Throws EnvironmentError if ptxas does not run.
  std::string version() const;

  /// Fills in the artifact's cubin.
  std::optional<Failure> assemble(program::Artifact &artifact,
                                  bool optimize) const;

private:
  std::filesystem::path root;
};

} // namespace tilefuzz::harness
