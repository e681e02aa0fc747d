// `tilefuzz findings mark`, `join`, `split` and `promote`.

#include "harness/campaign/KnownFile.h"
#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/triage/Catalogue.h"
#include "program/Error.h"
#include "program/SkippedPasses.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

static fs::path campaignOf(const FindingFolder &folder) {
  if (std::optional<fs::path> campaign = folder.campaign())
    return *campaign;
  throw InputError(fmt::format("{} is in no campaign's folder",
                               folder.repro().parent_path().string()));
}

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

static void setWhole(const FindingFolder &part, const std::string &whole) {
  StoredFinding stored = part.load();
  stored.finding.joinedTo = whole;
  part.saveRecord(stored);
}

ExitStatus joinCommand(const Arguments &arguments) {
  if (arguments.paths.size() < 2)
    throw InputError("name the finding to keep, and then those to join to it");
  FindingFolder first = requireFinding(arguments.paths[0], arguments);
  fs::path campaign = campaignOf(first);
  Database lock = Database::forWriting(campaign);
  std::string whole = first.load().finding.id;
  std::set<std::string> parts;
  for (const std::string &name : llvm::drop_begin(arguments.paths)) {
    FindingFolder part = requireFinding(name, arguments);
    std::string id = part.load().finding.id;
    if (id == whole || !fs::equivalent(campaignOf(part), campaign))
      throw InputError(
          fmt::format("{} is not another finding of the same campaign", name));
    parts.insert(id);
  }
  setWhole(first, "");
  for (const FindingFolder &folder : FindingFolder::allIn(campaign))
    if (reports::Finding each = folder.load().finding;
        parts.contains(each.id) || parts.contains(each.joinedTo))
      setWhole(folder, whole);
  emitResult(
      fmt::format("{} now includes {}\n", whole, fmt::join(parts, ", ")));
  return ExitStatus::Clean;
}

/// Undoes the joins that the finding has a part in.
static void separate(const FindingFolder &named, const fs::path &campaign) {
  std::string id = named.load().finding.id;
  std::string text;
  for (const FindingFolder &folder : FindingFolder::allIn(campaign))
    if (reports::Finding each = folder.load().finding;
        each.joinedTo == id || (each.id == id && !each.joinedTo.empty())) {
      setWhole(folder, "");
      text += each.id + " is a finding of its own again\n";
    }
  if (text.empty())
    throw InputError(fmt::format("nothing is joined to {}; to split off one of "
                                 "its duplicates, name that file too",
                                 id));
  emitResult(text);
}

static void splitOff(const Arguments &arguments, const FindingFolder &named,
                     const fs::path &campaign) {
  Case loaded = loadCase(arguments);
  loaded.path = arguments.paths[1];
  loaded.program = program::parseFile(loaded.path);
  Rig rig(loaded.rig);
  FailingCase failing{loaded.program, runCase(rig, loaded)};
  std::optional<Diagnosis> diagnosis;
  if (isFinding(failing.trial.verdict))
    diagnosis =
        diagnose(rig, failing, failing.program, {.jobs = arguments.jobs});
  if (!diagnosis || diagnosis->reduction.wasStopped)
    throw InputError(fmt::format("{} gave no failure to file", loaded.path));
  Dossier dossier = Dossier::of(rig, *diagnosis, "");
  dossier.addExhibits(rig, diagnosis->blame.guilty);
  Catalogue::Filed filed =
      Catalogue(campaign).addNew(rig, std::move(dossier), 1);
  // The new finding keeps it as its original.
  for (const fs::path &duplicate : named.duplicates())
    if (fs::equivalent(duplicate, loaded.path)) {
      fs::remove(duplicate);
      break;
    }
  emitResult(describe(filed.finding));
}

ExitStatus splitCommand(const Arguments &arguments) {
  if (arguments.paths.size() > 2)
    throw InputError("name one finding, and at most one of its duplicates");
  FindingFolder named = requireFinding(arguments.paths.at(0), arguments);
  fs::path campaign = campaignOf(named);
  Database lock = Database::forWriting(campaign);
  if (arguments.paths.size() == 1)
    separate(named, campaign);
  else
    splitOff(arguments, named, campaign);
  return ExitStatus::Clean;
}

ExitStatus promoteCommand(const Arguments &arguments) {
  FindingFolder folder = requireFinding(arguments.paths.at(0), arguments);
  auto [finding, setup] = folder.load();
  program::Program promoted = readStoredCase(folder.repro());
  program::PassSet skipped = skippedPasses(promoted);
  promoted.description = fmt::format(
      "{}\n{}\nSeen with {}.", reports::oneLine(finding.signature),
      reports::oneLine(finding.message), reports::oneLine(describe(setup)));
  setSkippedPasses(promoted, skipped);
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
