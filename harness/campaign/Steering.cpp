// Keeps the rules of each finding up to date, and applies them.

#include "harness/campaign/Steering.h"

#include "harness/store/FindingFolder.h"
#include "program/Random.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

/// Passes that no rule holds for bear on the rules too.
static constexpr int64_t programsPerLesson = 100;
static constexpr size_t mostExamples = 40;

/// One program in so many is let through: fewer for each example of the rule,
/// and more for each program that passed in spite of it. Bugs come in clusters,
/// and a compile that fails costs less than one that passes. So a run goes on
/// testing around those that it has just found.
static int64_t oneInFor(const Rule &rule, const reports::Finding &finding,
                        bool isNew) {
  bool isCheap = !finding.ran && finding.verdict != program::Verdict::Timeout;
  int64_t tries = rule.precedents.passes + 1;
  if (isNew && isCheap)
    return 1 + rule.examples / (4 * tries);
  int64_t hits = std::max(rule.examples, rule.precedents.hits);
  return std::min<int64_t>({8 * rule.examples, 1 + 16 * hits / tries, 50});
}

Steering::Steering(std::filesystem::path folder, const Rig &rig)
    : out(std::move(folder)),
      file(out / fmt::format("steering-{}.json", rig.setup().arch)),
      contract(rig.contract()), unsupported(rig.target().info().unsupported) {
  precedents.load(file);
}

void Steering::readSaved(Known &each) {
  FindingFolder folder(out, each.exemplar->stored.finding.id);
  std::vector<std::filesystem::path> files = folder.duplicates();
  files.push_back(folder.original());
  for (const std::filesystem::path &path : files)
    if (auto [entry, isNew] = each.saved.try_emplace(path); isNew)
      try {
        entry->second = precedents.number(factsOf(readStoredCase(path)));
        each.isStale = true;
      } catch (const InputError &) {
        // It stays empty, and the rules do without it.
        continue;
      }
}

void Steering::learn(llvm::ArrayRef<std::shared_ptr<const Exemplar>> findings) {
  std::unique_lock lock(mutex);
  std::map<std::string, Known> before = std::exchange(known, {});
  for (const std::shared_ptr<const Exemplar> &exemplar : findings) {
    // IR as it stands has no ops to tell it by.
    if (exemplar->repro.source || originalOf(exemplar->repro))
      continue;
    const std::string &id = exemplar->stored.finding.id;
    Known &each = known[id] = std::move(before[id]);
    each.isNew |= hasLearnt && !each.exemplar;
    each.isStale |= std::exchange(each.exemplar, exemplar) != exemplar;
    readSaved(each);
  }
  hasLearnt = true;
  precedents.forget([&](const std::string &id) { return !known.contains(id); });
}

void Steering::relearn(Known &each) {
  const reports::Finding &finding = each.exemplar->stored.finding;
  Examples examples{.ids = {finding.id}, .hits = precedents.hitsOf(finding.id)};
  // Some wrong results are recognised only once they have been reduced.
  if (finding.ran) {
    examples.ids.emplace_back(Precedents::awaitsTriage);
    examples.suspects = precedents.hitsOf(Precedents::awaitsTriage);
    examples.suspects.resize(std::min(examples.suspects.size(), mostExamples));
  }
  if (finding.minimized)
    examples.reproducer = precedents.number(factsOf(each.exemplar->repro));
  Facts trigger;
  for (llvm::StringRef clause : finding.trigger)
    for (llvm::StringRef feature : llvm::split(clause, '|'))
      trigger[feature.str()];
  examples.trigger = precedents.number(trigger);
  examples.hits.resize(std::min(examples.hits.size(), mostExamples));
  for (const FactSet &saved : llvm::make_second_range(each.saved))
    if (!saved.empty() && !llvm::is_contained(examples.hits, saved))
      examples.hits.push_back(saved);
  each.rules = learnRules(examples, precedents);
  each.isStale = false;
}

Steering::Match Steering::match(const Facts &facts) {
  FactSet numbered = precedents.number(facts);
  Match best;
  for (Known &each : llvm::make_second_range(known)) {
    if (each.isStale)
      relearn(each);
    for (const Rule &rule : each.rules)
      if (int64_t oneIn =
              oneInFor(rule, each.exemplar->stored.finding, each.isNew);
          oneIn > std::max<int64_t>(best.oneIn, 1) &&
          std::ranges::includes(numbered, rule.facts))
        best = {&each, &rule, oneIn};
  }
  return best;
}

bool Steering::avoids(const program::Program &program, uint64_t seed) {
  if (std::unique_lock lock(mutex); known.empty())
    return false;
  Facts facts = factsOf(program);
  std::unique_lock lock(mutex);
  Match found = match(facts);
  return found.rule &&
         program::Random(seed, /*stream=*/3).below(found.oneIn) != 0;
}

std::optional<program::Program>
Steering::sidestep(const program::Program &program) {
  Facts facts = factsOf(program);
  std::unique_lock lock(mutex);
  Match found = match(facts);
  if (!found.rule)
    return std::nullopt;
  Hazard hazard{.cures = found.known->exemplar->stored.finding.needIds};
  FactSet rarestFirst = found.rule->facts;
  std::ranges::sort(rarestFirst, {}, [&](uint32_t fact) {
    return precedents.count(fact).passes;
  });
  for (uint32_t fact : rarestFirst)
    hazard.facts.push_back(precedents.nameOf(fact));
  lock.unlock();

  return harness::sidestep(
      program, hazard, contract, [&](const program::Program &candidate) {
        Facts now = factsOf(candidate);
        std::unique_lock again(mutex);
        return !match(now).rule &&
               llvm::none_of(unsupported, [&](const auto &row) {
                 return now.contains(row.first);
               });
      });
}

void Steering::observe(const program::Program &program, const Trial &trial,
                       const std::string &id) {
  bool waits = id.empty() && trial.ran() && isFinding(trial.verdict);
  if (program.source || (!trial.passed() && id.empty() && !waits))
    return;
  Facts facts = factsOf(program);
  std::unique_lock lock(mutex);
  FactSet numbered = precedents.number(facts);
  bool isLesson = ++observed % programsPerLesson == 0;
  for (auto &[knownId, each] : known)
    each.isStale |= isLesson || knownId == id ||
                    llvm::any_of(each.rules, [&](const Rule &rule) {
                      return std::ranges::includes(numbered, rule.facts);
                    });
  precedents.add(std::move(numbered), waits ? Precedents::awaitsTriage : id);
}

void Steering::save() const {
  std::unique_lock lock(mutex);
  if (observed > 0 && !known.empty())
    precedents.save(file);
}

} // namespace tilefuzz::harness
