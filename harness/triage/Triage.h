// Turns a campaign's failures into findings: confirmed, grouped, minimized and
// saved.

#pragma once

#include "harness/triage/FindingFolder.h"

namespace tilefuzz::harness {

/// Threads may share one.
class Triage {
public:
  struct Options {
    /// The campaign's folder.
    std::filesystem::path out;
    bool minimize = true;
    /// Polled while minimizing.
    std::function<bool()> shouldStop;
    /// Called for each finding, once it is saved.
    std::function<void(const reports::Finding &)> onFinding;
  };

  struct Result {
    /// What a fresh worker made of the program, when that was something else
    /// than the failure. It is then no finding.
    std::optional<Trial> overturned;
    /// What the workers used.
    double cpuSeconds = 0;
  };

  explicit Triage(Options options) : options(std::move(options)) {}

  /// `failing` must have a verdict that is a finding.
  Result submit(Rig &rig, const FailingCase &failing, const std::string &seed);

  /// Those that are saved, by falling number of hits.
  std::vector<reports::Finding> findings() const;

  /// Brings the number of hits in each saved record up to date.
  void saveHits() const;

private:
  struct Entry {
    int64_t hits = 0;
    /// Absent while the first hit is being minimized.
    std::optional<StoredFinding> stored;
  };

  Options options;
  mutable std::mutex mutex;
  /// By id.
  std::map<std::string, Entry> entries;

  /// Counts a hit if the finding is known, or if it is not and `claim` is
  /// set. Says whether it was known.
  bool countHit(const std::string &id, bool claim);
  void save(const Rig &rig, const std::string &signature,
            const program::Program &original, const Reduction &reduction,
            const std::string &seed);
};

} // namespace tilefuzz::harness
