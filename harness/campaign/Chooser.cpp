// Keeps the pairs of features seen so far, and ranks candidates by them.

#include "harness/campaign/Chooser.h"

#include "harness/workers/ScopeExit.h"
#include "program/Analysis.h"
#include "program/Random.h"

namespace tilefuzz::harness {

uint64_t programSeed(uint64_t campaignSeed, uint64_t index) {
  return program::Random(campaignSeed, index).next() >> 11;
}

Chooser::Pairs Chooser::pairsOf(const std::set<std::string> &features) {
  std::vector<unsigned> ids;
  Pairs pairs;
  for (const std::string &feature : features) {
    unsigned id =
        featureIds.try_emplace(feature, featureIds.size()).first->second;
    for (unsigned earlier : ids)
      pairs.emplace_back(earlier, id);
    ids.push_back(id);
  }
  return pairs;
}

size_t
Chooser::takeNewest(const std::vector<std::set<std::string>> &candidates) {
  // By share and not by count, which would simply favour the longest.
  size_t best = 0;
  double bestShare = -1;
  Pairs bestPairs;
  for (auto [index, features] : llvm::enumerate(candidates)) {
    Pairs pairs = pairsOf(features);
    auto fresh =
        llvm::count_if(pairs, [&](auto pair) { return !tried.contains(pair); });
    double share = double(fresh) / double(pairs.size());
    if (share > bestShare)
      std::tie(best, bestShare, bestPairs) =
          std::tuple(index, share, std::move(pairs));
  }
  tried.insert_range(bestPairs);
  return best;
}

Chosen Chooser::choose(int64_t index) {
  std::unique_lock lock(mutex, std::defer_lock);
  auto awaitTurn = [&] {
    if (!lock.owns_lock())
      lock.lock();
    turnEnded.wait(lock, [&] { return turn == index; });
  };
  // The next in line must get its turn even if the generator throws.
  llvm::scope_exit endTurn([&] {
    awaitTurn();
    ++turn;
    turnEnded.notify_all();
  });

  std::vector<Chosen> candidates;
  std::vector<std::set<std::string>> featureSets;
  for (int draw = 0; draw < options.candidates; ++draw) {
    uint64_t position = uint64_t(start + index) * options.candidates + draw;
    uint64_t seed =
        programSeed(options.seed, position * options.shards + options.shard);
    candidates.push_back(
        {seed, generator::draw(seed, options.parents, options.generator)});
    featureSets.push_back(features(candidates.back().program));
  }
  awaitTurn();
  return std::move(candidates[takeNewest(featureSets)]);
}

int64_t Chooser::pairsTried() const {
  std::unique_lock lock(mutex);
  return tried.size();
}

} // namespace tilefuzz::harness
