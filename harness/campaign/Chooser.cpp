// Keeps the pairs of features seen so far, and ranks candidates by them.

#include "harness/campaign/Chooser.h"

#include "program/Analysis.h"
#include "program/Random.h"
#include <llvm/ADT/SetOperations.h>

namespace tilefuzz::harness {

uint64_t programSeed(uint64_t campaignSeed, uint64_t index) {
  return program::Random(campaignSeed, index).next() >> 11;
}

std::set<std::string> shunnedBy(const TargetInfo &target) {
  std::set<std::string> names(target.costly.begin(), target.costly.end());
  for (const std::string &feature : llvm::make_first_range(target.unsupported))
    names.insert(feature);
  return names;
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

Chosen drawCandidate(const Chooser::Options &options, uint64_t seed,
                     const Chosen *rival) {
  if (!options.parents.empty())
    return {seed, generator::draw(seed, options.parents, options.generator)};
  auto planOf = [&](uint64_t any) {
    return generator::plannedFeatures(any, options.generator);
  };
  auto isShunned = [&](const std::set<std::string> &names) {
    return llvm::any_of(
        names, [&](auto &name) { return options.shunned.contains(name); });
  };
  // Rivals have one plan. The short programs around a large dot have few new
  // pairs, and would otherwise lose their share.
  auto seek = [&] {
    constexpr int mostPlans = 200;
    for (int count = 0; count < mostPlans; ++count, seed = programSeed(seed, 0))
      if (rival ? planOf(seed) == planOf(rival->seed)
                : !isShunned(planOf(seed)))
        return;
  };
  constexpr int mostPrograms = 8;
  for (int count = 1;; ++count, seed = programSeed(seed, 0)) {
    seek();
    program::Program program = generator::generate(seed, options.generator);
    if (count == mostPrograms || options.shunned.empty() ||
        !isShunned(llvm::set_difference(features(program), planOf(seed))))
      return {seed, std::move(program)};
  }
}

void Chooser::addRound(int64_t index) {
  Round round;
  try {
    for (int draw = 0; draw < options.candidates; ++draw) {
      uint64_t position = uint64_t(start + index) * options.candidates + draw;
      uint64_t seed =
          programSeed(options.seed, position * options.shards + options.shard);
      round.candidates.push_back(drawCandidate(
          options, seed, draw == 0 ? nullptr : &round.candidates.front()));
      round.features.push_back(features(round.candidates.back().program));
    }
  } catch (...) {
    round = {.error = std::current_exception()};
  }
  std::unique_lock lock(mutex);
  rounds.emplace(index, std::move(round));
  roundAdded.notify_all();
}

Chosen Chooser::choose(int64_t index) {
  if (index < ahead)
    addRound(index);
  addRound(index + ahead);
  std::unique_lock lock(mutex);
  roundAdded.wait(lock, [&] {
    for (; turn <= index && rounds.contains(turn); ++turn)
      rounds[turn].winner = takeNewest(rounds[turn].features);
    return turn > index;
  });
  Round round = std::move(rounds.extract(index).mapped());
  if (round.error)
    std::rethrow_exception(round.error);
  return std::move(round.candidates[round.winner]);
}

void Chooser::note(const std::set<std::string> &features) {
  std::unique_lock lock(mutex);
  tried.insert_range(pairsOf(features));
}

int64_t Chooser::pairsTried() const {
  std::unique_lock lock(mutex);
  return tried.size();
}

} // namespace tilefuzz::harness
