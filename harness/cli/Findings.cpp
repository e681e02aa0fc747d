// `tilefuzz findings`.

#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/triage/FixCheck.h"
#include "program/Error.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness {

ExitStatus listFindingsCommand(const Arguments &arguments) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(arguments.out, ignored))
    throw InputError(
        fmt::format("there is no campaign in {}; name its folder with --out",
                    arguments.out));
  std::vector<reports::Finding> findings;
  for (const FindingFolder &folder : FindingFolder::allIn(arguments.out))
    try {
      findings.push_back(folder.load().finding);
    } catch (const InputError &error) {
      showNotices({error.what()});
    }
  sortByHits(findings);
  std::vector<std::string> texts;
  texts.reserve(findings.size());
  for (const reports::Finding &finding : findings)
    texts.push_back(describe(finding));
  if (arguments.json)
    emitResult(reports::render(llvm::json::Object{{"findings", findings}}));
  else
    emitResult(texts.empty() ? "No findings.\n" : llvm::join(texts, "\n"));
  return ExitStatus::Clean;
}

ExitStatus showFindingCommand(const Arguments &arguments) {
  FindingFolder folder = requireFinding(arguments.paths.at(0), arguments);
  StoredFinding stored = folder.load();
  llvm::json::Value record = stored.finding;
  (*record.getAsObject())["setup"] = stored.setup;
  emitResult(arguments.json ? reports::render(record)
                            : readFile(folder.report()));
  return ExitStatus::Clean;
}

ExitStatus verifyFixCommand(const Arguments &arguments) {
  using Outcome = reports::FixCheck::Outcome;
  FindingFolder folder = requireFinding(arguments.paths.at(0), arguments);
  Rig rig(loadCase(arguments).rig);
  showNotices(rig.notices());
  showNotices({describe(rig.setup())});
  reports::FixCheck check = checkFix(rig, folder);
  emitResult(arguments.json ? reports::render(check) : summary(check));
  if (check.outcome == Outcome::Fixed)
    return ExitStatus::Clean;
  bool anyFails = llvm::any_of(
      check.trials, [](const auto &trial) { return isFinding(trial.verdict); });
  return anyFails ? ExitStatus::Finding : ExitStatus::BadEnvironment;
}

} // namespace tilefuzz::harness
