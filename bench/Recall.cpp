// Watches a campaign's folder from outside, and attributes what appears there.

#include "bench/Recall.h"

#include "harness/run/ProbeCache.h"
#include "harness/store/FindingFolder.h"
#include "harness/triage/Dossier.h"
#include "harness/triage/Signature.h"
#include "harness/workers/Files.h"
#include "harness/workers/Interrupt.h"
#include "harness/workers/Process.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <thread>

namespace fs = std::filesystem;

namespace tilefuzz::bench {

using namespace harness;

/// A failure to compile is taken as it stands, since the campaign's own
/// reduction of it is seen too.
static std::optional<Exemplar> study(Rig &rig, const FailingCase &failing) {
  if (!failing.trial.ran()) {
    Exemplar found =
        Dossier::waiting(rig, failing,
                         signatureOf(failing.trial, failing.program), "")
            .exemplar();
    found.stored.finding.minimized = true;
    return found;
  }
  std::optional<Diagnosis> found = diagnose(rig, failing, failing.program, {});
  if (interrupted())
    throw Interrupted();
  if (!found)
    return std::nullopt;
  return Dossier::of(rig, *found, "").exemplar();
}

/// The campaign renames and removes its findings as it goes.
static std::vector<std::string> reprosIn(const fs::path &campaign) {
  std::vector<std::string> texts;
  for (const FindingFolder &folder : FindingFolder::allIn(campaign))
    try {
      texts.push_back(readFile(folder.repro()));
    } catch (const InputError &) {
      continue;
    }
  return texts;
}

static Command commandOf(const WatchedCampaign &campaign) {
  Command command = {{"sh", "-c", R"(exec "$@" >>"$0" 2>&1)",
                      campaign.home / "log.txt", campaign.binary, "fuzz",
                      "--out", campaign.home / "campaign"},
                     {{"TILEFUZZ_BIN", campaign.binary.parent_path()}}};
  llvm::append_range(command.arguments, campaign.options);
  return command;
}

static double secondsIn(llvm::StringRef text, const fs::path &file) {
  double seconds = 0;
  if (text.getAsDouble(seconds))
    throw InputError(file.string() + " does not give a time");
  return seconds;
}

void watch(const WatchedCampaign &campaign) {
  static constexpr std::chrono::milliseconds pause(250);
  fs::path receipt = campaign.home / "progress.txt";
  std::string terms =
      fmt::format("{} fuzz {}\n", stampOfProgram(campaign.binary),
                  fmt::join(campaign.options, " "));
  double before = 0;
  if (!listDirectory(campaign.home).empty()) {
    std::string text = fs::exists(receipt) ? readFile(receipt) : "";
    if (!text.starts_with(terms))
      throw InputError(fmt::format("{} has a campaign with another binary or "
                                   "other options; remove it",
                                   campaign.home.string()));
    before = secondsIn(text.substr(terms.size()), receipt);
  }
  if (before >= campaign.budget)
    return;
  std::set<std::string> seen;
  for (const fs::path &file : listDirectory(campaign.home / "seen"))
    seen.insert(readFile(file));
  storeFile(receipt, fmt::format("{}{}", terms, before));

  Process process(commandOf(campaign));
  for (double spent = before, saved = before; spent < campaign.budget;) {
    std::this_thread::sleep_for(pause);
    if (interrupted())
      throw Interrupted();
    if (std::optional<Ending> ending = process.ending())
      throw EnvironmentError(fmt::format("{} ended early, with {}; see {}",
                                         campaign.binary.string(), ending->text,
                                         (campaign.home / "log.txt").string()));
    std::vector<std::string> texts = reprosIn(campaign.home / "campaign");
    process.findMembers();
    spent = std::max(spent, before + process.usage().cpuSeconds);
    if (spent >= std::min(saved + 1, campaign.budget)) {
      storeFile(receipt, fmt::format("{}{}", terms, spent));
      saved = spent;
    }
    for (const std::string &text : texts)
      if (seen.insert(text).second)
        writeFile(campaign.home / "seen" /
                      fmt::format("{:010.2f}-{}.tile", spent, seen.size()),
                  text);
  }
}

Recall recallOf(Rig &rig, UpstreamCauses &causes, const fs::path &home,
                double budget) {
  Recall recall;
  // Their names begin with the time, so the earliest comes first.
  for (const fs::path &file : listDirectory(home / "seen")) {
    double seconds = secondsIn(
        llvm::StringRef(file.filename().native()).split('-').first, file);
    if (seconds > budget)
      break;
    FailingCase failing{readStoredCase(file)};
    failing.trial = rig.run(failing.program);
    if (!isFinding(failing.trial.verdict))
      continue;
    std::optional<Exemplar> found = study(rig, failing);
    if (auto cause = found ? causes.identify(rig, *found) : std::nullopt)
      recall.times.emplace(cause->name, seconds);
    else
      recall.unlabelled.push_back(file);
  }
  return recall;
}

double medianOf(std::vector<double> times) {
  llvm::sort(times);
  return times[times.size() / 2];
}

} // namespace tilefuzz::bench
