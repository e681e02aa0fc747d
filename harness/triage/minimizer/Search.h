// The engine: tries a reducer's edits and keeps the first that still fails.

#pragma once

#include "harness/triage/minimizer/Cleanups.h"
#include "harness/triage/minimizer/Minimizer.h"
#include "harness/triage/minimizer/Reducer.h"
#include "harness/triage/minimizer/Size.h"

#include <atomic>
#include <future>

namespace tilefuzz::harness::minimizer {

using Predicate = std::function<bool(const Program &, int lane)>;

class Search {
public:
  /// `stillFails` and `options` must outlive the search.
  Search(const Program &failing, const Predicate &stillFails,
         const MinimizeOptions &options);

  /// Takes edits from `reducer` until none keeps the failure, and says whether
  /// any did.
  bool exhaust(std::string_view name, Reducer reducer);

  /// Lets the edits be tried again that were rejected on a program with more
  /// ops than the best has now. Says whether there were any.
  bool forgetStaleRejections();

  Minimized result() const { return {shown, tests, !stopped}; }

private:
  /// What became of one edit. One that was never judged has neither field set.
  struct Outcome {
    bool lostTheFailure = false;
    std::optional<Program> accepted;
  };

  const Predicate &stillFails;
  const MinimizeOptions &options;
  /// On the oracle's work for a candidate.
  int64_t workLimit;
  Rejections rejections;
  /// The best program, whose ValueIds stay from one step to the next.
  std::optional<Subject> best;
  Size bestSize;
  /// The same, as the predicate saw it.
  Program shown;
  /// The cleanups that would not change the best program. The failure does not
  /// need what they remove, so they are applied to every candidate.
  std::vector<Cleanup> harmless;

  std::atomic<int> tests = 0;
  std::atomic<bool> stopped = false;
  std::mutex memoMutex;
  /// By a hash of the candidate's text.
  std::map<std::pair<uint64_t, uint64_t>, std::shared_future<bool>> memo;

  void adopt(Program program);
  bool takeFirstThatFails(const Edits &edits);
  std::vector<Outcome> judgeUntilOneFails(const Edits &edits);
  Outcome judge(const Edit &edit, int lane);
  std::optional<Program> makeCandidate(const Edit &edit) const;
};

} // namespace tilefuzz::harness::minimizer
