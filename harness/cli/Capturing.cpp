// Chooses the GPU, watches the command, and saves and checks its launches.

#include "harness/cli/Capturing.h"

#include "harness/campaign/Corpus.h"
#include "harness/cli/Console.h"
#include "harness/ttir/Dump.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <fmt/format.h>

#include <unistd.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

using capture::Saved;

/// A long run must not be lost to a mistyped folder.
static void requireWritable(const fs::path &folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0)
    error.assign(errno, std::generic_category());
  if (error)
    throw InputError(fmt::format("cannot write to {}: {}", folder.string(),
                                 error.message()));
}

capture::WatchOptions watchOptions(const Arguments &arguments) {
  return {.command = arguments.paths,
          .seconds = arguments.seconds,
          .arch = arguments.arch ? arguments.arch : usualArch,
          .emulates = true,
          .threads = arguments.jobs,
          .configs = arguments.capture.configs,
          .outlastsFailures = arguments.capture.outlastsFailures,
          .keepStdoutClean = arguments.json};
}

static void preferRealGpu(capture::WatchOptions &options) {
  try {
    options.arch = Device(Device::Kind::Gpu).arch();
    options.emulates = false;
  } catch (const EnvironmentError &error) {
    // One that is there and fails is for the user's program to meet.
    options.emulates = error.meansNoGpu();
  }
  if (options.emulates)
    showNotices(
        {fmt::format("there is no GPU, so the command runs on an emulated {}",
                     options.arch.name())});
}

Captured runCapture(const Arguments &arguments,
                    llvm::function_ref<void(const Saved &)> onSaved) {
  static constexpr int usualShapes = 16;
  requireWritable(arguments.output);
  // A wrong target should show now, and not after the command has run.
  if (!arguments.target.empty()) {
    RigChoice choice = arguments.rigChoice();
    choice.device = "none";
    Rig checked = openRig(choice);
  }
  capture::WatchOptions options = watchOptions(arguments);
  options.captures = true;
  options.shapes =
      arguments.capture.shapes ? arguments.capture.shapes : usualShapes;
  options.kernels = arguments.capture.kernels;
  preferRealGpu(options);

  ScratchDirectory spool;
  Captured captured{.ending = watch(options, spool.path()),
                    .problems = capture::problemsIn(spool.path()),
                    .events = capture::eventsIn(spool.path()),
                    .arch = options.arch};
  showNotices({"the command ended with " + captured.ending.text});
  capture::CaseFolder folder(arguments.output, arguments.capture.python,
                             arguments.capture.programs);
  for (const fs::path &file : capture::filesIn(spool.path(), ".json"))
    if (capture::Record record = capture::readRecord(file);
        !record.onlyCompiles || !record.failure.empty())
      onSaved(captured.launches.emplace_back(folder.save(record)));
  for (const capture::Problem &problem : captured.problems)
    showNotices({problem.text});
  return captured;
}

const fs::path &caseFileOf(const Saved &saved) {
  return saved.tile.empty() ? saved.ttir : saved.tile;
}

static NamedCase caseOf(const Saved &saved) {
  if (!saved.tile.empty())
    return {saved.tile, program::parseFile(saved.tile)};
  // Each target says for itself whether it reads this.
  std::string text = readFile(saved.ttir);
  auto [launch, arch, settings] =
      ttir::readLaunchComment(text, saved.ttir.string());
  bool isLaidOut = text.find("ttg.num-warps") != std::string::npos;
  return {saved.ttir,
          {.launch = launch,
           .source = {{.language = isLaidOut ? "ttgir" : "ttir",
                       .text = text,
                       .settings = settings}}},
          saved.obstacle};
}

reports::Check checkCaptured(const Arguments &arguments,
                             const Captured &captured) {
  Rig rig = openRig(arguments.rigChoice());
  showNotices(rig.notices());
  showNotices({describe(rig.setup())});
  std::vector<NamedCase> cases;
  for (const Saved &saved : captured.launches)
    if (!caseFileOf(saved).empty())
      cases.push_back(caseOf(saved));
  reports::Check check = checkCorpus(rig, cases, arguments.jobs);
  using Kind = capture::Problem::Kind;
  for (const auto &[kind, text] : captured.problems)
    if (kind == Kind::Unsaved ||
        (kind == Kind::Limit && arguments.capture.shapes == 0))
      check.problems.emplace_back(reports::Outcome::Status::Incomplete, text);
  return check;
}

} // namespace tilefuzz::harness
