// Draws a campaign's programs, and steers them away from its findings.

#pragma once

#include "harness/campaign/Source.h"
#include "harness/campaign/Steering.h"

namespace tilefuzz::harness {

/// The draw's program, with the advice of the rig's target.
program::Program programFor(const Rig &rig, const Draw &draw);

/// All lanes share one. It steers for the first target alone.
class SteeredDraws {
public:
  /// `rigs` are the first target's, one for each architecture. Unless it
  /// `steers`, it only learns.
  SteeredDraws(ProgramSource &source, const std::filesystem::path &out,
               llvm::ArrayRef<Rig> rigs, bool steers);

  /// As `ProgramSource::next`.
  Draw next(int lane, std::span<Rig> rigs);
  /// Whether it is likely to hit a known finding, and is not to be let through.
  bool isAvoided(std::span<const Rig> rigs, const Draw &draw);

  std::deque<Steering> &byArch() { return steerings; }
  /// The programs that were changed or passed over.
  int64_t steeredAway() const { return steered; }

private:
  ProgramSource &source;
  bool steers;
  std::deque<Steering> steerings;
  std::atomic<int64_t> steered = 0;

  /// Changes a program that is to be avoided. False if it still is.
  bool steer(std::span<const Rig> rigs, Draw &draw);
};

} // namespace tilefuzz::harness
