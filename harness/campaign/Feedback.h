// Measures what a campaign's programs reach in the compiler, and keeps those
// that reach something new.

#pragma once

#include "harness/campaign/LineTally.h"
#include "harness/campaign/Pool.h"
#include "harness/run/Rig.h"

namespace tilefuzz::harness {

/// It follows the build of the first rig. Threads may share one.
class Feedback {
public:
  struct Options {
    /// Without one, nothing is measured.
    Pool *pool = nullptr;
    /// Whether the pool goes on from earlier runs in its folder.
    bool resumesPool = false;
    /// As given to `--focus`.
    std::vector<std::string> foci;
  };

  /// Throws InputError and EnvironmentError.
  Feedback(const Options &options, std::span<Rig> rigs, uint64_t seed,
           std::function<void(const std::vector<std::string> &)> notify);

  /// For a compile on `rig`, if its target can be watched.
  std::optional<Watchlist> watchlistFor(const Rig &rig) const;

  /// Gives how rare the things that the program reached were, if its target
  /// says what they were. Only a program that was checked counts. Unless it
  /// `isStored` already, the pool gets it with its architecture.
  std::optional<double> learn(const Rig &rig, const FailingCase &tried,
                              double seconds, bool isStored);

  reports::LineCoverage coverage() const;
  /// Stores what the next run needs to resume the pool.
  void save() const;

private:
  Options options;
  std::function<void(const std::vector<std::string> &)> notify;
  CodeBase code;
  LineTable table;
  std::string build;
  /// The same, and also all else that tells two builds apart.
  std::string exactBuild;
  std::unique_ptr<LineTally> lines;
  /// Once a worker has been unable to watch them.
  std::atomic<bool> isObstructed = false;

  bool isWatchable(const Rig &rig) const;
  std::vector<Focus> findFoci(std::span<Rig> rigs);
};

} // namespace tilefuzz::harness
