// The main loop: generate, compile, run, judge and triage, on many lanes.

#pragma once

#include "harness/campaign/Pool.h"
#include "harness/campaign/Source.h"

namespace tilefuzz::harness {

struct CampaignOptions {
  Chooser::Options programs;
  /// Tried first, as they are.
  std::vector<program::Program> cases;
  /// In place of the generator, with the same `programs` for the record.
  ProgramSource *source = nullptr;
  /// Is offered each program that passes, with the coverage that it had.
  Pool *pool = nullptr;
  /// It ends at whichever comes first. `count` is per shard.
  std::optional<double> seconds;
  std::optional<int64_t> count;
  int jobs = 1;
  /// One program in this many is also tried with other warps and stages. With
  /// 0, none.
  uint64_t varyOneIn = 8;
  /// Whether each program leaves out the optional passes that its seed draws,
  /// where the first target lists them.
  bool variesPasses = true;
  std::filesystem::path out;
  /// Empty for the folder's own.
  std::filesystem::path knownFile;
  /// A failure that it has too is no finding.
  const Rig *baseline = nullptr;
  /// The most of the lanes' time that goes to diagnoses while programs remain.
  /// With 0 there are none, even afterwards.
  double triageShare = 0.5;
  /// Whether to steer away from the triggers of findings.
  bool avoidsFindings = true;
  /// Whether to keep each Artifact in `out`/artifacts.
  bool saveArtifacts = false;

  /// Called a few times a second.
  std::function<void(const reports::Campaign &)> onProgress;
  /// Once the folder has the run on record.
  std::function<void()> onBegun;
  std::function<void(const std::vector<std::string> &)> onNotices;
  /// Called from any lane.
  std::function<void(const reports::Finding &)> onFinding;
};

/// Each program goes to each of `rigs`; the first is the one that the counts
/// describe. Also records the result in `out`. On Ctrl-C it returns
/// what it has, and before it throws it saves that. Throws InputError and
/// EnvironmentError.
reports::Campaign runCampaign(std::vector<Rig> rigs,
                              const CampaignOptions &options);

} // namespace tilefuzz::harness
