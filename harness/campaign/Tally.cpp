// Adds trials to the counts.

#include "harness/campaign/Tally.h"

#include "harness/triage/Signature.h"
#include "program/Analysis.h"
#include "reports/Judgement.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

static void countMessage(std::map<std::string, int64_t> &counts,
                         const Trial &trial) {
  static constexpr size_t mostKinds = 200;
  // Numbers vary from one program to the next, except where they name a dtype
  // or an instruction.
  bool keepsNumbers = trial.verdict == program::Verdict::Unsupported ||
                      trial.verdict == program::Verdict::Inconclusive;
  std::string text = fmt::format("{}: {}", name(trial.verdict),
                                 keepsNumbers ? reports::oneLine(trial.message)
                                              : normalize(trial.message));
  bool hasRoom = counts.size() < mostKinds || counts.contains(text);
  ++counts[hasRoom ? text : fmt::format("{}: others", name(trial.verdict))];
}

static void addTo(reports::Reach &reach, const Trial &trial,
                  reports::Mode mode) {
  if (isFinding(trial.verdict))
    ++reach.failed;
  else if (!trial.passed())
    countMessage(reach.unchecked, trial);
  else if (mode == reports::Mode::Unrun)
    ++reach.unchecked[reports::neverRun];
  else
    ++reach.passed;
}

void Tally::add(const program::Program &program, const reports::Setup &setup,
                const std::string &origin, const Trial &trial) {
  std::set<std::string> names = features(program);
  program::PassSet skipped = program.skippedPasses;
  std::unique_lock lock(mutex);
  ++counts.programs;
  addTo(byArch[setup.arch], trial, setup.mode());
  if (!origin.empty())
    ++counts.origins[origin];
  counts.skippingPrograms += !skipped.empty();
  for (const std::string &pass : skipped)
    ++counts.skippedPasses[pass];
  ++counts.verdicts[trial.verdict];
  if (trial.verdict != program::Verdict::Pass && !isFinding(trial.verdict))
    countMessage(counts.reasons, trial);
  for (const std::string &feature : names)
    ++counts.features[feature];
  counts.cpuSeconds += trial.cpu;
  for (const auto &[dtype, bins] : trial.errors)
    counts.errors[std::string(name(dtype))] += {bins};

  reports::OracleShares shares = trial.shares();
  withOutputs += trial.tightness.total() > 0;
  counts.oracle.exact += shares.exact;
  counts.oracle.bounded += shares.bounded;
  counts.oracle.undecided += shares.undecided;
}

void Tally::addVariant(const Trial &trial) {
  std::unique_lock lock(mutex);
  ++counts.variants[trial.verdict];
  counts.cpuSeconds += trial.cpu;
}

void Tally::addOnOtherTarget(const reports::Setup &setup, const Trial &trial) {
  addVariant(trial);
  std::unique_lock lock(mutex);
  addTo(counts.otherTargets[setup.target], trial, setup.mode());
}

void Tally::addReplayed(const reports::Setup &setup, const Trial &trial) {
  std::unique_lock lock(mutex);
  addTo(counts.replayed, trial, setup.mode());
}

void Tally::addUnconfirmed(const Trial &trial) {
  std::unique_lock lock(mutex);
  countMessage(counts.unconfirmed, trial);
}

void Tally::addRegression(const Trial &trial,
                          llvm::function_ref<std::string()> save) {
  std::unique_lock lock(mutex);
  auto [entry, isFirst] = counts.lostCapabilities.try_emplace(fmt::format(
      "programs that the baseline passes, now {}", name(trial.verdict)));
  if (isFirst)
    entry->second =
        fmt::format("{} ({})", save(), reports::oneLine(trial.message));
}

void Tally::addExcused(const Trial &trial) {
  std::unique_lock lock(mutex);
  ++counts.reasons[fmt::format("{}: the baseline fails in the same way",
                               name(trial.verdict))];
}

void Tally::addTriage(double cpuSeconds) {
  std::unique_lock lock(mutex);
  counts.cpuSeconds.triage += cpuSeconds;
}

void Tally::copyTo(reports::Campaign &campaign) const {
  std::unique_lock lock(mutex);
  campaign.programs = counts.programs;
  campaign.verdicts = counts.verdicts;
  campaign.variants = counts.variants;
  campaign.reasons = counts.reasons;
  campaign.unconfirmed = counts.unconfirmed;
  campaign.replayed = counts.replayed;
  campaign.otherTargets = counts.otherTargets;
  campaign.lostCapabilities.insert(counts.lostCapabilities.begin(),
                                   counts.lostCapabilities.end());
  for (reports::ArchShare &share : campaign.archs)
    if (auto found = byArch.find(share.setup.arch); found != byArch.end())
      share.reach = found->second;
  campaign.origins = counts.origins;
  campaign.features = counts.features;
  campaign.skippingPrograms = counts.skippingPrograms;
  campaign.skippedPasses = counts.skippedPasses;
  campaign.errors = counts.errors;
  campaign.cpuSeconds = counts.cpuSeconds;
  auto programs = double(std::max<int64_t>(withOutputs, 1));
  campaign.oracle = {counts.oracle.exact / programs,
                     counts.oracle.bounded / programs,
                     counts.oracle.undecided / programs};
}

} // namespace tilefuzz::harness
