// Groups the examples by what they share, and drops the facts that do no work.

#include "harness/campaign/Rules.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness {

static constexpr int64_t mostPassesPerHit = 2;
/// However often a bug strikes, a rule costs at most one passing program in
/// this many.
static constexpr int64_t passesPerLoss = 20;
/// Fewer programs of full size share too much by chance.
static constexpr int64_t leastHits = 2;
/// With fewer, a fact that matters may seem not to.
static constexpr int64_t leastPasses = 100;

/// The precedents may be too few or too new to have a hit, but the rule came
/// from one.
static bool isSure(const FactSet &facts, llvm::ArrayRef<std::string> ids,
                   const Precedents &precedents) {
  auto [passes, hits] = precedents.count(facts, ids);
  return passes <= mostPassesPerHit * std::max<int64_t>(hits, 1) &&
         passes <= 1 + precedents.count({}).passes / passesPerLoss;
}

/// Widens the group that then lets in the fewest passes, so that it holds for
/// the example. Null if none would still be sure.
static Rule *widen(std::vector<Rule> &groups, const FactSet &example,
                   llvm::ArrayRef<std::string> ids,
                   const Precedents &precedents) {
  Rule *best = nullptr;
  FactSet bestFacts;
  int64_t fewest = INT64_MAX;
  for (Rule &group : groups) {
    FactSet shared;
    std::ranges::set_intersection(group.facts, example,
                                  std::back_inserter(shared));
    int64_t added =
        precedents.count(shared).passes - precedents.count(group.facts).passes;
    if (added < fewest && isSure(shared, ids, precedents)) {
      best = &group;
      bestFacts = std::move(shared);
      fewest = added;
    }
  }
  if (best)
    best->facts = std::move(bestFacts);
  return best;
}

/// Keeps the trigger, and then each fact that does most to keep out passes.
static FactSet prune(const FactSet &shared, const Examples &examples,
                     const Precedents &precedents) {
  FactSet kept;
  std::ranges::set_intersection(shared, examples.trigger,
                                std::back_inserter(kept));
  int64_t unavoidable = precedents.count(shared).passes;
  while (precedents.count(kept).passes > unavoidable) {
    auto scoreWith = [&](uint32_t fact) {
      kept.push_back(fact);
      auto [passes, hits] = precedents.count(kept, examples.ids);
      kept.pop_back();
      // Of equals, the commonest fact is the least likely to be there by
      // chance.
      return std::tuple(passes, -hits, -precedents.count(fact).passes);
    };
    kept.push_back(std::ranges::min(shared, {}, scoreWith));
  }
  llvm::sort(kept);
  return kept;
}

std::vector<Rule> learnRules(const Examples &examples,
                             const Precedents &precedents) {
  bool hasEnough = precedents.count({}).passes >= leastPasses;
  std::vector<Rule> groups;
  if (examples.reproducer)
    groups.push_back({*examples.reproducer, 1});
  for (const FactSet &hit : examples.hits)
    if (Rule *group = widen(groups, hit, examples.ids, precedents))
      ++group->examples;
    else
      groups.push_back({hit, 1});

  std::vector<Rule> rules;
  for (auto [index, group] : llvm::enumerate(groups))
    if (((index == 0 && examples.reproducer) ||
         (hasEnough && group.examples >= leastHits)) &&
        isSure(group.facts, examples.ids, precedents))
      rules.push_back(std::move(group));
  if (hasEnough)
    for (const FactSet &suspect : examples.suspects)
      widen(rules, suspect, examples.ids, precedents);
  for (Rule &rule : rules) {
    if (hasEnough)
      rule.facts = prune(rule.facts, examples, precedents);
    rule.precedents = precedents.count(rule.facts, examples.ids);
  }
  return rules;
}

} // namespace tilefuzz::harness
