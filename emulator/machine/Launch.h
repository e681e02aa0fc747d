// What all the blocks of one run of a launch share.

#pragma once

#include "emulator/machine/GlobalMemory.h"
#include "emulator/machine/GlobalRaces.h"

namespace tilefuzz::emulator {

/// What stays the same when a launch is replayed.
struct Request {
  const Code &code;
  /// For its name and the shape of its blocks.
  const program::Artifact &artifact;
  const Call &call;
  const Options &options;
};

class Launch : public Request {
public:
  /// `globalRaces` may be null.
  Launch(const Request &request, GlobalMemory &memory,
         const Variation &variation, GlobalRaces *globalRaces);

  GlobalMemory &memory;
  const Variation &variation;
  GlobalRaces *const globalRaces;
  Region parameters;
  Region constants;

  /// Of the blocks that have ended or paused.
  std::atomic<uint64_t> steps = 0;
  Observations seen;

private:
  void checkShape() const;

  program::Bytes parameterBytes;
  program::Bytes constantBytes;
};

} // namespace tilefuzz::emulator
