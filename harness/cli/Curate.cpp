// `tilefuzz findings mark`, `join`, `split` and `promote`.

#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/store/Joins.h"
#include "harness/store/KnownFile.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

ExitStatus markCommand(const Arguments &arguments) {
  FindingFolder folder = requireFinding(arguments.paths.at(0), arguments);
  StoredFinding stored = folder.load();
  fs::path file = arguments.knownFile.empty()
                      ? KnownFile::placeToMark(campaignOf(folder))
                      : fs::path(arguments.knownFile);
  if (arguments.unmark)
    KnownFile::unmark(file, stored.finding);
  else
    KnownFile::mark(file, folder.loadWithRepro(), arguments.link);
  emitResult(fmt::format("{} is {} in {}\n", stored.finding.id,
                         arguments.unmark ? "no longer listed" : "known",
                         file.string()));
  return ExitStatus::Clean;
}

ExitStatus joinCommand(const Arguments &arguments) {
  if (arguments.paths.size() < 2)
    throw InputError("name the finding to keep, and then those to join to it");
  std::vector<FindingFolder> parts;
  parts.reserve(arguments.paths.size());
  for (const std::string &name : arguments.paths)
    parts.push_back(requireFinding(name, arguments));
  std::set<std::string> joined =
      joinFindings(parts[0], llvm::ArrayRef(parts).drop_front());
  emitResult(fmt::format("{} now includes {}\n", parts[0].load().finding.id,
                         fmt::join(joined, ", ")));
  return ExitStatus::Clean;
}

ExitStatus splitCommand(const Arguments &arguments) {
  if (arguments.paths.size() > 2)
    throw InputError("name one finding, and at most one of its duplicates");
  FindingFolder named = requireFinding(arguments.paths.at(0), arguments);
  if (arguments.paths.size() == 1) {
    for (const std::string &id : separateFindings(named))
      emitResult(id + " is a finding of its own again\n");
    return ExitStatus::Clean;
  }
  Case loaded = loadCase(arguments);
  loaded.path = arguments.paths[1];
  loaded.program = program::parseFile(loaded.path);
  Rig rig = openRig(loaded.rig);
  emitResult(describe(splitOff(named, loaded.path, rig,
                               {loaded.program, runCase(rig, loaded)},
                               arguments.jobs)));
  return ExitStatus::Clean;
}

ExitStatus promoteCommand(const Arguments &arguments) {
  FindingFolder folder = requireFinding(arguments.paths.at(0), arguments);
  auto [finding, setup] = folder.load();
  program::Program promoted = readStoredCase(folder.repro());
  promoted.description = fmt::format(
      "{}\n{}\nSeen with {}.", reports::oneLine(finding.signature),
      reports::oneLine(finding.message), reports::oneLine(describe(setup)));
  // `check` could not tell when to expect these.
  if (setup.faults.empty() && setup.skip.empty())
    promoted.expectations.push_back({finding.verdict, setup.name, setup.release,
                                     setup.arch, finding.gpuOnly ? "gpu" : "",
                                     finding.ran ? "" : finding.signature});
  else
    showNotices(
        {"it needs a planted fault or --skip, so the case expects a pass"});

  fs::path file = arguments.output.empty()
                      ? fs::path(arguments.corpus) / (finding.id + ".tile")
                      : fs::path(arguments.output);
  std::string text = print(promoted);
  program::parse(text, file.string());
  std::error_code ignored;
  if (fs::exists(file, ignored) && readFile(file) != text)
    throw InputError(fmt::format("{} is there already; name another with -o",
                                 file.string()));
  writeFile(file, text);
  emitResult(file.string() + "\n");
  return ExitStatus::Clean;
}

} // namespace tilefuzz::harness
