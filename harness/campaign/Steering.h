// Keeps a campaign from spending itself on a bug that it knows.

#pragma once

#include "harness/triage/Trigger.h"
#include "reports/Records.h"

#include <mutex>

namespace tilefuzz::harness {

/// It avoids a trigger only while most programs that have it do hit the
/// finding, and lets some through to keep measuring that. So a trigger that is
/// too wide costs nothing, and neither does a bug that has been fixed. Threads
/// may share one.
class Steering {
public:
  /// Takes the triggers of these.
  void learn(llvm::ArrayRef<reports::Finding> findings);

  /// Whether to leave out the program with this seed and these features.
  bool avoids(const Features &features, uint64_t seed) const;

  /// A program was tried, and hit the finding `id`, or none if that is empty.
  void observe(const Features &features, std::string_view id);

private:
  struct Known {
    Trigger trigger;
    /// Of the programs with the trigger since it has been known.
    int64_t tried = 0;
    int64_t hits = 0;
  };

  mutable std::mutex mutex;
  /// By id.
  std::map<std::string, Known> known;
};

} // namespace tilefuzz::harness
