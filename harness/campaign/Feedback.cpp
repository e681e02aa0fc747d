// Joins the line table, the tally of lines and the pool.

#include "harness/campaign/Feedback.h"

#include "harness/run/Skips.h"
#include "harness/workers/ScopeExit.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness {

/// What the numbers of features hold for. The same lines at the same places are
/// the same build, wherever it is installed and however it is entered.
static std::string buildOf(const LineTable &table, const TargetInfo &info) {
  std::string text =
      table.sites.empty()
          ? info.name + info.release +
                reports::render(reports::objectOf(info.identity))
          : std::string(reinterpret_cast<const char *>(table.sites.data()),
                        table.sites.size() * sizeof(LineTable::Site));
  return fmt::format("{:016x}", llvm::xxh3_64bits(text));
}

Feedback::Feedback(const Options &options, std::span<Rig> rigs, uint64_t seed,
                   std::function<void(const std::vector<std::string> &)> notify)
    : options(options), notify(std::move(notify)) {
  const TargetInfo &info = rigs[0].target().info();
  if (options.pool && !info.code.library.empty()) {
    code = info.code;
    table = LineTable::read(code);
  }
  build = buildOf(table, info);
  exactBuild = fmt::format(
      "{} {:016x}", build,
      llvm::xxh3_64bits(reports::render(reports::objectOf(info.identity))));
  if (table.lines.empty() && !options.foci.empty())
    throw InputError(fmt::format("--focus needs a compiler with a line table, "
                                 "and {} has none",
                                 reports::nameAndRelease(rigs[0].setup())));
  if (table.lines.empty() && !code.library.empty())
    this->notify({fmt::format(
        "{} has no line table for x86-64, so line coverage is not measured",
        code.library)});
  lines = std::make_unique<LineTally>(table, findFoci(rigs));
  if (!options.pool || !options.resumesPool)
    return;
  this->notify(options.pool->readCases({}, seed, SIZE_MAX));
  try {
    options.pool->restore(exactBuild);
  } catch (const InputError &error) {
    this->notify({fmt::format("{}; so the corpus is run again", error.what())});
  }
}

std::vector<Focus> Feedback::findFoci(std::span<Rig> rigs) {
  std::optional<PassFiles> passes;
  auto survey = [&]() -> const PassFiles & {
    if (passes)
      return *passes;
    passes.emplace(table);
    const Watchlist all{table, std::vector(table.lines.size(), true)};
    for (Rig &rig : rigs)
      for (const program::Program &probe : passProbes())
        if (isWatchable(rig))
          passes->add(rig.run(probe, {.where = How::Where::Nowhere,
                                      .assemble = false,
                                      .watched = &all})
                          .lines);
    return *passes;
  };
  std::vector<Focus> foci;
  for (const std::string &name : options.foci) {
    std::vector<std::string> notices;
    llvm::scope_exit tell([&] { notify(notices); });
    foci.push_back(findFocus(name, table, survey, notices));
    for (uint32_t line : foci.back().lines)
      options.pool->favour(Pool::featureOfLine(line));
  }
  return foci;
}

bool Feedback::isWatchable(const Rig &rig) const {
  return !code.library.empty() && rig.target().info().code == code;
}

std::optional<Watchlist> Feedback::watchlistFor(const Rig &rig) const {
  if (!isWatchable(rig))
    return std::nullopt;
  return lines->watchlist();
}

std::optional<double> Feedback::learn(const Rig &rig, const FailingCase &tried,
                                      double seconds, bool isStored) {
  const Trial &trial = tried.trial;
  if (!trial.lines.obstacle.empty() && !isObstructed.exchange(true))
    notify({fmt::format("no breakpoint can be set in {} ({}), so line coverage "
                        "is not measured",
                        code.library, trial.lines.obstacle)});
  // Another compiler's numbers would mean other things.
  if (!options.pool || (!code.library.empty() && !isWatchable(rig)))
    return std::nullopt;
  std::vector<int64_t> features = trial.coverage;
  for (LinesReached::Hit hit : trial.lines.hits)
    features.push_back(Pool::featureOfLine(hit.line));
  if (features.empty() && code.library.empty())
    return std::nullopt;
  if (!trial.passed() && !isFinding(trial.verdict))
    return 0;
  lines->add(trial.lines, seconds, trial.passed());
  double rarity = options.pool->count(features);
  // The mutants of a program that fails would mostly fail as it does.
  if (trial.passed()) {
    program::Program program = tried.program;
    if (!isStored)
      program.description += "\n" + archLine(rig.targetChoice().arch);
    options.pool->offer(print(program), features);
  }
  return rarity;
}

reports::LineCoverage Feedback::coverage() const {
  if (table.lines.empty())
    return {};
  reports::LineCoverage coverage{.build = build,
                                 .reachedEver = options.pool->linesReached()};
  lines->copyTo(coverage);
  if (isObstructed)
    coverage.files.clear();
  return coverage;
}

void Feedback::save() const {
  if (options.pool && options.resumesPool)
    options.pool->save(exactBuild);
}

} // namespace tilefuzz::harness
