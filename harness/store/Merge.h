// Joins the folders of shards into one campaign.

#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace tilefuzz::harness {

struct MergeOptions {
  std::vector<std::string> sources;
  std::filesystem::path out;
  /// May be empty.
  std::filesystem::path knownFile;
  /// With a seed, each of its `shards` that has no run goes on record as
  /// missing.
  std::optional<uint64_t> seed;
  int64_t shards = 1;
};

/// The runs that `out` does not have yet become one night of it, and findings
/// with one cause become one. Merging again changes only what has changed in
/// the sources, which are only read. Throws InputError and EnvironmentError.
void mergeCampaigns(const MergeOptions &options);

} // namespace tilefuzz::harness
