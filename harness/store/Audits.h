// Spot checks of recognition. A large program may have one bug's trigger and
// cure, and fail by another, so some repeats are diagnosed in full.

#pragma once

#include "harness/store/Backlog.h"

namespace tilefuzz::harness {

/// Threads may share one. It lasts for one run, but for `resume`.
class Audits {
public:
  /// For a finding that earlier runs hit so often on this very build, and took
  /// their audits of.
  void resume(const std::string &findingId, int64_t hits);
  /// Takes a repeat of the finding if it has a trait that none of those taken
  /// so far had. After the first few, it takes ever fewer.
  void offer(const std::string &findingId, Job repeat);
  /// One that was stopped halfway.
  void putBack(Job repeat);
  std::optional<Job> take();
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
  std::deque<Job> jobs;
};

} // namespace tilefuzz::harness
