// The engine: tries a reducer's edits and keeps the first that still fails.
//
// It knows nothing of what is edited. Whoever does, for the tile language or
// for IR, keeps the best so far in a form of their own, and turns each edit of
// it into an Attempt.

#pragma once

#include "harness/reduce/Minimizer.h"

#include <atomic>
#include <future>

namespace tilefuzz::harness::minimizer {

/// The key of each edit that lost the failure, and `countOps` at that time.
using Rejections = std::map<std::string, int>;

class Search {
public:
  using Hash = std::pair<uint64_t, uint64_t>;
  static Hash hashOf(std::string_view text);

  struct Candidate {
    /// No two with one hash are tested.
    Hash hash;
    /// As the case to test, on that lane. Nothing if it is none after all.
    std::function<std::optional<program::Program>(int lane)> show;
    /// Makes it the best so far.
    std::function<void()> adopt;
  };

  struct Attempt {
    /// Names the edit in terms that outlast other edits, so that one that lost
    /// the failure is not tried again at once. Edits that have no such name
    /// keep their place: the search goes on from there in the next list.
    std::string key;
    /// Nothing unless it is valid and smaller. May run on any thread.
    std::function<std::optional<Candidate>()> make;
  };
  /// In the order in which to try them. The first that keeps the failure is
  /// taken, so each may assume that those before it did not.
  using Attempts = std::vector<Attempt>;

  struct Step {
    std::string_view name;
    /// For the best so far.
    std::function<Attempts()> propose;
  };

  /// `stillFails` and `options` must outlive the search. `hash` is that of
  /// `failing`, which is never tested.
  Search(program::Program failing, Hash hash, const Predicate &stillFails,
         const MinimizeOptions &options);

  /// Goes through the steps until none finds anything smaller that fails.
  Minimized run(llvm::ArrayRef<Step> steps);

  const Rejections &rejections() const { return rejected; }

private:
  /// What became of one attempt. One that was never judged has no field set.
  struct Outcome {
    bool lostTheFailure = false;
    std::optional<program::Program> accepted;
    std::function<void()> adopt;
  };

  const Predicate &stillFails;
  const MinimizeOptions &options;
  program::Program best;
  Rejections rejected;
  std::atomic<int> tests = 0;
  std::atomic<bool> stopped = false;
  std::mutex memoMutex;
  std::map<Hash, std::shared_future<bool>> memo;

  bool exhaust(const Step &step);
  bool forgetStaleRejections();
  std::optional<size_t> takeFirstThatFails(llvm::ArrayRef<Attempt> attempts);
  std::vector<Outcome> judgeUntilOneFails(llvm::ArrayRef<Attempt> attempts);
  Outcome judge(const Attempt &attempt, int lane);
};

} // namespace tilefuzz::harness::minimizer
