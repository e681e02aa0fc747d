// `tilefuzz findings list`, `show` and `verify-fix`, and `tilefuzz merge`.

#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/store/History.h"
#include "harness/store/Merge.h"
#include "harness/triage/FixCheck.h"
#include "reports/Json.h"
#include "reports/Text.h"

namespace tilefuzz::harness {

static reports::Outcome listFindings(const Arguments &arguments,
                                     const History &history) {
  showNotices(history.notices);
  std::vector<reports::Finding> findings;
  findings.reserve(history.findings.size());
  for (const StoredFinding &stored : history.findings)
    findings.push_back(stored.finding);
  int64_t programs = 0;
  std::set<std::string> caveats;
  for (const reports::Campaign &night : history.nights) {
    programs += night.programs;
    if (std::string caveat = caveatOf(night); !caveat.empty())
      caveats.insert(caveat);
  }
  showNotices({caveats.begin(), caveats.end()});
  reports::Outcome outcome = history.outcome();
  emitResult(arguments.json
                 ? reports::render(llvm::json::Object{{"programs", programs},
                                                      {"findings", findings},
                                                      {"outcome", outcome}})
                 : reports::counted(programs, "program") + " in all.\n" +
                       summary(findings, outcome) + summary(outcome));
  return outcome;
}

ExitStatus listFindingsCommand(const Arguments &arguments) {
  History history = readHistory(arguments.out);
  listFindings(arguments, history);
  return history.damage.empty() ? ExitStatus::Clean : ExitStatus::BadInput;
}

ExitStatus mergeCommand(const Arguments &arguments) {
  mergeCampaigns({.sources = arguments.paths,
                  .out = arguments.out,
                  .knownFile = arguments.knownFile,
                  .seed = arguments.seed,
                  .shards = arguments.shards});
  return statusOf(listFindings(arguments, readHistory(arguments.out)));
}

ExitStatus showFindingCommand(const Arguments &arguments) {
  FindingFolder folder = requireFinding(arguments.paths.at(0), arguments);
  StoredFinding stored = folder.load();
  if (!arguments.json) {
    refuseLink(folder.report());
    emitResult(readFile(folder.report()));
    return ExitStatus::Clean;
  }
  if (std::optional<std::filesystem::path> campaign = folder.campaign())
    for (StoredFinding &tracked : readHistory(*campaign).findings)
      if (tracked.finding.id == stored.finding.id)
        stored = std::move(tracked);
  llvm::json::Value record = stored.finding;
  (*record.getAsObject())["setup"] = stored.setup;
  emitResult(reports::render(record));
  return ExitStatus::Clean;
}

ExitStatus verifyFixCommand(const Arguments &arguments) {
  using Outcome = reports::FixCheck::Outcome;
  FindingFolder folder = requireFinding(arguments.paths.at(0), arguments);
  Rig rig = openRig(loadCase(arguments).rig);
  showNotices(rig.notices());
  showNotices({describe(rig.setup())});
  reports::FixCheck check =
      checkFix(rig, folder.load().finding, folder.cases());
  emitResult(arguments.json ? reports::render(check) : summary(check));
  if (check.outcome == Outcome::Fixed)
    return ExitStatus::Clean;
  bool anyFails = llvm::any_of(
      check.trials, [](const auto &trial) { return isFinding(trial.verdict); });
  return anyFails ? ExitStatus::Finding : ExitStatus::BadEnvironment;
}

} // namespace tilefuzz::harness
