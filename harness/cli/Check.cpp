// `tilefuzz check` and `tilefuzz replay`: batches of files, each with a
// verdict.

#include "harness/campaign/Corpus.h"
#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/cli/ImportedCases.h"
#include "harness/run/Replay.h"
#include "harness/ttir/Cache.h"
#include "program/Error.h"
#include "reports/JUnit.h"
#include "reports/Json.h"
#include "reports/Judgement.h"
#include "reports/Text.h"

#include <fmt/format.h>

#include <atomic>
#include <set>

namespace tilefuzz::harness {

using reports::CaseResult;

static ExitStatus conclude(const Arguments &arguments,
                           const reports::Check &check) {
  emitResult(arguments.json ? reports::render(check) : summary(check));
  if (!arguments.junit.empty())
    writeOutput(arguments.junit, junit(check));
  return statusOf(judge(check));
}

static bool holdsCases(const std::string &folder) {
  return llvm::any_of(
      std::filesystem::recursive_directory_iterator(folder),
      [](const std::filesystem::path &file) {
        return llvm::StringRef(file.native()).ends_with_insensitive(".tile");
      });
}

static void addCheck(reports::Check &all, const Arguments &arguments,
                     const std::vector<NamedCase> &cases) {
  Rig rig = openRig(arguments.rigChoice());
  showNotices(rig.notices());
  showNotices({describe(rig.setup())});
  reports::Check check = checkCorpus(rig, cases, arguments.jobs);
  all.device = check.device;
  llvm::append_range(all.cases, check.cases);
}

/// Each kernel is checked for its own architecture, unless the user names one.
static void addCached(reports::Check &all, Arguments arguments,
                      const std::vector<std::filesystem::path> &files) {
  if (arguments.target.empty())
    arguments.target = "triton";
  std::map<Arch, std::vector<std::filesystem::path>> groups;
  for (const std::filesystem::path &file : files)
    groups[arguments.arch ? arguments.arch
                          : ttir::readCachedLaunch(file)
                                .value_or(ttir::LaunchComment())
                                .arch]
        .push_back(file);
  for (const auto &[arch, group] : groups) {
    arguments.arch = arch;
    Arguments reading = arguments;
    if (!arguments.target.starts_with("triton"))
      reading.target.clear();
    addCheck(all, arguments, importCache(group, reading));
  }
}

ExitStatus checkCommand(const Arguments &arguments) {
  std::vector<std::string> others;
  std::vector<std::filesystem::path> cached;
  for (const std::string &path : arguments.paths) {
    std::error_code ignored;
    size_t before = cached.size();
    if (std::filesystem::is_directory(path, ignored))
      llvm::append_range(cached, ttir::findCached(path));
    if (cached.size() == before || holdsCases(path))
      others.push_back(path);
  }
  reports::Check check;
  if (!others.empty())
    addCheck(check, arguments, readCorpus(findFiles(others, ".tile")));
  addCached(check, arguments, cached);
  return conclude(arguments, check);
}

static CaseResult replayFile(const Arguments &arguments,
                             const std::filesystem::path &file,
                             SavedArtifact saved, Device &device) {
  Replay result = replay(saved, device, arguments.compile.optimizePtx);
  const Trial &trial = result.trial;
  if (arguments.record && !trial.hasAllOutputs())
    throw InputError(file.string() + ": its outputs are too large to record");
  if (arguments.record && !trial.execution.outputs.empty()) {
    saved.recording = {device.model(), trial.execution.outputs};
    writeFile(file, saved.render());
  }
  CaseResult row{.file = file,
                 .verdict = trial.verdict,
                 .message = result.difference.value_or(trial.message)};
  if (result.wasCompared || result.difference)
    row.matchesRecording = !result.difference;
  return row;
}

ExitStatus replayCommand(const Arguments &arguments) {
  if (arguments.device == "none" ||
      (arguments.record && arguments.device == "emulator"))
    throw InputError(arguments.record ? "--record needs a GPU"
                                      : "replay needs a device");
  std::vector<std::filesystem::path> files =
      findFiles(arguments.paths, artifactSuffix);
  std::vector<std::string> notices;
  std::vector<std::shared_ptr<Device>> devices = {
      openDevice(arguments.record ? "gpu" : arguments.device, Arch(), notices)};
  while (devices.size() < arguments.jobs)
    devices.push_back(devices[0]->isGpu()
                          ? devices[0]
                          : std::make_shared<Device>(Device::Kind::Emulator));
  notices.push_back("replaying on " + devices[0]->model());
  showNotices(notices);

  reports::Check check{std::string(devices[0]->kindName())};
  std::vector<Arch> archs(files.size());
  {
    Progress progress;
    std::atomic<size_t> done = 0;
    check.cases =
        checkEach(files.size(), arguments.jobs, [&](size_t index, int lane) {
          SavedArtifact saved = SavedArtifact::load(files[index]);
          archs[index] = saved.artifact.arch;
          CaseResult row = replayFile(arguments, files[index], std::move(saved),
                                      *devices[lane]);
          progress.update(fmt::format("{} of {}", ++done, files.size()));
          return row;
        });
  }
  for (Arch arch : std::set(archs.begin(), archs.end()))
    if (arch && !arch->isMeasured && !devices[0]->isGpu())
      showNotices({reports::unverifiedNotice(arch.name())});
  return conclude(arguments, check);
}

} // namespace tilefuzz::harness
