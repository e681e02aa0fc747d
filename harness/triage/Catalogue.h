// The findings that a campaign knows of for one target, in memory and on disk.

#pragma once

#include "harness/triage/Dossier.h"

namespace tilefuzz::harness {

/// Threads may share one.
class Catalogue {
public:
  explicit Catalogue(std::filesystem::path out) : out(std::move(out)) {}

  /// An earlier run's finding. If its repro `stillFails`, that is its first hit
  /// in this one.
  void adopt(const StoredFinding &stored, const program::Program &repro,
             bool stillFails);

  struct Filed {
    reports::Finding finding;
    /// Whether this was its first hit in this campaign.
    bool isFirst = false;
  };
  /// Counts a hit of the finding, and keeps some of the programs.
  Filed addHit(const std::string &id, const program::Program &program);
  /// Counts `hits` of the finding that `isSame`, whose repro gives way to a
  /// better one or if it no longer fails, or else of a new finding.
  Filed
  file(const Rig &rig, Dossier dossier, int64_t hits,
       llvm::function_ref<bool(const reports::Finding &, const Features &)>
           isSame);

  /// Among those with a hit.
  std::optional<std::string> findSignature(std::string_view signature) const;

  /// Those with a hit, the most first.
  std::vector<reports::Finding> findings() const;

  /// Brings the number of hits in each saved record up to date.
  void saveHits() const;

private:
  struct Entry {
    /// With the hits of this campaign.
    StoredFinding stored;
    int64_t earlierHits = 0;
    Features features;
  };

  std::filesystem::path out;
  mutable std::mutex mutex;
  /// By id.
  std::map<std::string, Entry> entries;

  void saveRecord(const Entry &entry) const;
};

} // namespace tilefuzz::harness
