// The main loop: generate, compile, run, judge and triage, on many lanes.

#pragma once

#include "generator/Generator.h"
#include "harness/triage/Rig.h"

namespace tilefuzz::harness {

struct CampaignOptions {
  uint64_t seed = 0;
  /// It ends at whichever comes first. `count` is per shard.
  std::optional<double> seconds;
  std::optional<int64_t> count;
  int jobs = 1;
  /// Of the seed's programs, every `shards`-th from `shard` on.
  int64_t shard = 0;
  int64_t shards = 1;
  generator::Options generator;
  std::filesystem::path out;
  bool minimize = true;
  /// Whether to keep each Artifact in `out`/artifacts.
  bool saveArtifacts = false;

  /// Called a few times a second.
  std::function<void(const reports::Campaign &)> onProgress;
  /// Called from any lane.
  std::function<void(const reports::Finding &)> onFinding;
};

/// The generator's seed for a campaign's program. It stays below 2^53, so that
/// it survives any tool that reads numbers as doubles.
uint64_t programSeed(uint64_t campaignSeed, uint64_t index);

/// Also writes the result to `out`/summary.json. On Ctrl-C it returns what it
/// has. Throws InputError and EnvironmentError.
reports::Campaign runCampaign(Rig rig, const CampaignOptions &options);

} // namespace tilefuzz::harness
