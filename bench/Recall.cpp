// Watches a campaign's folder from outside, and attributes what appears there.

#include "bench/Recall.h"

#include "harness/run/ProbeCache.h"
#include "harness/store/FindingFolder.h"
#include "harness/triage/Cause.h"
#include "harness/triage/Diagnosis.h"
#include "harness/triage/Recognition.h"
#include "harness/workers/Files.h"
#include "harness/workers/Interrupt.h"
#include "harness/workers/Process.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <thread>

namespace fs = std::filesystem;

namespace tilefuzz::bench {

using namespace harness;

static std::optional<FailingCase> failureOf(Rig &rig,
                                            const program::Program &program) {
  Trial trial = rig.run(program);
  if (!isFinding(trial.verdict))
    return std::nullopt;
  return FailingCase{program, std::move(trial)};
}

static std::optional<Exemplar> study(Rig &rig, const FailingCase &failing) {
  std::optional<Diagnosis> found = diagnose(rig, failing, failing.program, {});
  if (interrupted())
    throw Interrupted();
  if (!found)
    return std::nullopt;
  return Exemplar{{found->record(), rig.setup()},
                  found->reduction.smallest.program};
}

std::optional<size_t> Causes::sameAs(const Exemplar &exemplar) const {
  for (auto [index, known] : llvm::enumerate(exemplars))
    if (haveSameCause(*known, exemplar))
      return index;
  return std::nullopt;
}

bool Causes::add(Rig &rig, const std::string &name,
                 const program::Program &program) {
  std::optional<FailingCase> failing = failureOf(rig, program);
  std::optional<Exemplar> exemplar;
  if (failing)
    exemplar = study(rig, *failing);
  if (!exemplar)
    return false;
  if (std::optional<size_t> index = sameAs(*exemplar)) {
    labels[*index] += " = " + name;
  } else {
    labels.push_back(name);
    exemplars.push_back(std::make_shared<Exemplar>(std::move(*exemplar)));
  }
  return true;
}

std::optional<size_t> Causes::of(Rig &rig,
                                 const program::Program &program) const {
  std::optional<FailingCase> failing = failureOf(rig, program);
  if (!failing)
    return std::nullopt;
  if (const Exemplar *known = recognize(rig, *failing, exemplars))
    return llvm::find_if(exemplars,
                         [&](auto &each) { return each.get() == known; }) -
           exemplars.begin();
  // A failure to compile goes by its message, which reduction keeps.
  if (!failing->trial.ran())
    return std::nullopt;
  std::optional<Exemplar> exemplar = study(rig, *failing);
  return exemplar ? sameAs(*exemplar) : std::nullopt;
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

std::vector<double> timesToFind(Rig &rig, const Causes &causes,
                                const fs::path &home) {
  std::vector<double> times(causes.names().size(), INFINITY);
  for (const fs::path &file : listDirectory(home / "seen")) {
    double seconds = secondsIn(
        llvm::StringRef(file.filename().native()).split('-').first, file);
    if (std::optional<size_t> index = causes.of(rig, readStoredCase(file)))
      times[*index] = std::min(times[*index], seconds);
  }
  return times;
}

double medianOf(std::vector<double> times) {
  llvm::sort(times);
  return times[times.size() / 2];
}

} // namespace tilefuzz::bench
