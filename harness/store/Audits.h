// Spot checks of recognition. A large program may have one bug's trigger and
// cure, and fail by another, so some repeats are diagnosed in full.

#pragma once

#include "harness/store/Backlog.h"

namespace tilefuzz::harness {

struct Audit {
  /// The finding that the repeat was taken for.
  std::string findingId;
  Job repeat;
};

/// Threads may share one. It lasts for one run, but for `resume`.
class Audits {
public:
  /// With the traits of the repeats that earlier runs audited on this build.
  void resume(const std::string &findingId, std::set<std::string> traits);
  /// Takes a repeat of the finding if it has a trait that none of those taken
  /// so far had. After the first few, it takes ever fewer.
  void offer(const std::string &findingId, Job repeat);
  /// One that was stopped halfway.
  void putBack(Audit audit);
  std::optional<Audit> take();
  bool empty() const;

private:
  struct Sample {
    int64_t offered = 0;
    int64_t taken = 0;
    std::set<std::string> traits;
  };

  mutable std::mutex mutex;
  /// By finding.
  std::map<std::string, Sample> samples;
  std::deque<Audit> jobs;
};

} // namespace tilefuzz::harness
