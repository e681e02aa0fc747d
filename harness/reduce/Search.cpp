// Memoises and tests candidates, several at once.

#include "harness/reduce/Search.h"

#include "program/Analysis.h"

#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness::minimizer {

Search::Hash Search::hashOf(std::string_view text) {
  llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return {hash.low64, hash.high64};
}

Search::Search(program::Program failing, Hash hash, const Predicate &stillFails,
               const MinimizeOptions &options)
    : stillFails(stillFails), options(options), best(std::move(failing)) {
  // A smaller candidate may well be printed as the original is.
  std::promise<bool> known;
  known.set_value(true);
  memo.emplace(hash, known.get_future());
}

Minimized Search::run(llvm::ArrayRef<Step> steps) {
  for (bool again = true; again;) {
    again = false;
    for (const Step &step : steps)
      again |= exhaust(step);
    // Second chances wait until nothing else is left, so that most edits need
    // only one.
    again = again || forgetStaleRejections();
  }
  return {best, tests, !stopped};
}

/// Says whether any edit kept the failure.
bool Search::exhaust(const Step &step) {
  bool progressed = false;
  for (size_t first = 0; !stopped;) {
    Attempts all = step.propose();
    std::erase_if(
        all, [&](const Attempt &each) { return rejected.contains(each.key); });
    llvm::ArrayRef<Attempt> rest =
        llvm::ArrayRef(all).drop_front(std::min(first, all.size()));
    std::optional<size_t> taken = takeFirstThatFails(rest);
    if (!taken)
      break;
    first = rest[*taken].key.empty() ? first + *taken : 0;
    progressed = true;
    if (options.onProgress)
      options.onProgress(best, step.name, tests);
  }
  return progressed;
}

/// Those from when the best had more ops than now. Says whether there were any.
bool Search::forgetStaleRejections() {
  return std::erase_if(rejected, [ops = countOps(best)](const auto &rejection) {
           return rejection.second > ops;
         }) > 0;
}

std::optional<size_t>
Search::takeFirstThatFails(llvm::ArrayRef<Attempt> attempts) {
  // What other lanes learned beyond the first accepted edit stays in the memo
  // alone, so the search takes the same path with any number of them.
  std::vector<Outcome> outcomes = judgeUntilOneFails(attempts);
  int ops = countOps(best);
  for (auto [index, attempt, outcome] : llvm::enumerate(attempts, outcomes)) {
    if (outcome.lostTheFailure && !attempt.key.empty())
      rejected.emplace(attempt.key, ops);
    if (outcome.accepted) {
      best = std::move(*outcome.accepted);
      outcome.adopt();
      return index;
    }
  }
  return std::nullopt;
}

std::vector<Search::Outcome>
Search::judgeUntilOneFails(llvm::ArrayRef<Attempt> attempts) {
  std::vector<Outcome> outcomes(attempts.size());
  std::atomic<size_t> next = 0;
  auto work = [&](int lane) {
    try {
      while (next < attempts.size()) {
        if (lane == 0 && options.shouldStop && options.shouldStop())
          stopped = true;
        size_t index = next++;
        if (stopped || index >= attempts.size())
          return;
        outcomes[index] = judge(attempts[index], lane);
        if (outcomes[index].accepted)
          next = attempts.size();
      }
    } catch (...) {
      next = attempts.size();
      throw;
    }
  };
  // Their destructors wait, should the first lane throw.
  std::vector<std::future<void>> others;
  for (int lane = 1; lane < options.jobs && lane < attempts.size(); ++lane)
    others.push_back(std::async(std::launch::async, work, lane));
  work(0);
  for (std::future<void> &other : others)
    other.get();
  return outcomes;
}

Search::Outcome Search::judge(const Attempt &attempt, int lane) {
  std::optional<Candidate> candidate = attempt.make();
  if (!candidate)
    return {};
  std::optional<program::Program> shown;
  std::packaged_task<bool()> test([&] {
    shown = candidate->show(lane);
    tests += shown.has_value();
    return shown && stillFails(*shown, lane);
  });
  std::unique_lock lock(memoMutex);
  auto [entry, isNew] = memo.try_emplace(candidate->hash, test.get_future());
  std::shared_future<bool> answer = entry->second;
  lock.unlock();
  if (isNew)
    test();
  if (!answer.get())
    return {.lostTheFailure = true};
  return {.accepted = isNew ? std::move(shown) : candidate->show(lane),
          .adopt = std::move(candidate->adopt)};
}

} // namespace tilefuzz::harness::minimizer
