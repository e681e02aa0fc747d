// `tilefuzz capture`.

#include "harness/campaign/Corpus.h"
#include "harness/capture/CaseFolder.h"
#include "harness/capture/Watch.h"
#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "program/Error.h"
#include "reports/Json.h"
#include "reports/Judgement.h"
#include "reports/Text.h"

#include <fmt/format.h>

#include <unistd.h>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {

using capture::Saved;
using reports::textToJSON;

static std::string describe(const Saved &saved) {
  std::string text = fmt::format(
      "{}: {} at {}\n", (saved.tile.empty() ? saved.ttir : saved.tile).string(),
      saved.kernel, saved.caller);
  for (const std::string &note : saved.notes)
    text += fmt::format("  {}\n", note);
  if (!saved.obstacle.empty())
    text += fmt::format("  saved as Triton IR: {}\n", saved.obstacle);
  if (saved.undefined) {
    text +=
        fmt::format("  {} {}\n", whoseFault(saved.undefined->dependsOnRounding),
                    saved.undefined->message);
    if (const auto &origin = saved.undefined->location.origin)
      text += fmt::format("  {}\n", toString(*origin));
  }
  if (!saved.failure.empty())
    text += fmt::format("  FAILED: {}\n", saved.failure);
  if (!saved.failure.empty() && !saved.tile.empty())
    text += fmt::format("  its Triton IR is {}\n", saved.ttir.string());
  return text;
}

static json::Value fieldsOf(const Saved &saved) {
  json::Object fields{
      {"notes", json::Array(llvm::map_range(saved.notes, textToJSON))}};
  auto add = [&](const char *name, const std::string &text) {
    fields[name] = text.empty() ? nullptr : textToJSON(text);
  };
  add("kernel", saved.kernel);
  add("caller", saved.caller);
  add("case", saved.tile);
  add("ttir", saved.ttir);
  add("obstacle", saved.obstacle);
  add("failure", saved.failure);
  add("undefined", saved.undefined ? saved.undefined->message : "");
  return fields;
}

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

static std::vector<Saved> saveAll(const Arguments &arguments,
                                  const fs::path &spool, const fs::path &out) {
  capture::CaseFolder folder(out, arguments.capture.python,
                             arguments.capture.programs);
  std::vector<Saved> all;
  bool allRan = true;
  for (const fs::path &file : capture::recordsIn(spool)) {
    capture::Record record = capture::readRecord(file);
    if (record.onlyCompiles && record.failure.empty())
      continue;
    allRan &= record.runs;
    all.push_back(folder.save(record));
    if (!arguments.json)
      emitResult(describe(all.back()));
  }
  if (!allRan)
    showNotices({"there is no GPU, so the command went on without the results "
                 "of its launches"});
  return all;
}

/// Only a Triton can compile a launch that is no case.
static reports::CaseResult checkIr(Arguments arguments, const fs::path &file) {
  bool onlyCompiles = arguments.device == "none";
  Trial trial{.verdict = program::Verdict::Unsupported,
              .message =
                  "it is Triton IR, which only a Triton target compiles"};
  if (arguments.target.starts_with("triton")) {
    arguments.paths = {file};
    arguments.device = "none";
    Case loaded = loadCase(arguments);
    Rig rig = openRig(loaded.rig);
    trial = runCase(rig, loaded);
  }
  return {.file = file,
          .verdict = trial.verdict,
          .message = trial.message,
          .mode =
              onlyCompiles ? reports::Mode::CompileOnly : reports::Mode::Unrun};
}

static reports::Check checkAll(const Arguments &arguments,
                               const std::vector<Saved> &all) {
  std::vector<fs::path> cases;
  for (const Saved &saved : all)
    if (!saved.tile.empty())
      cases.push_back(saved.tile);
  Rig rig = openRig(arguments.rigChoice());
  showNotices(rig.notices());
  showNotices({describe(rig.setup())});
  reports::Check check = checkCorpus(rig, cases, arguments.jobs);
  for (const Saved &saved : all)
    if (saved.tile.empty())
      check.cases.push_back(checkIr(arguments, saved.ttir));
  return check;
}

/// The cases may all pass although the command's own launches did not.
static void addCommandsProblems(reports::Check &check,
                                const Arguments &arguments,
                                const capture::Ending &ending,
                                const std::vector<Saved> &all,
                                const std::vector<capture::Problem> &problems) {
  using Status = reports::Outcome::Status;
  using Kind = capture::Problem::Kind;
  for (const Saved &saved : all)
    if (!saved.failure.empty())
      check.problems.emplace_back(
          Status::Failed,
          fmt::format("The launch of {} at {} failed: {}", saved.kernel,
                      saved.caller, saved.failure));
  for (const auto &[kind, text] : problems)
    if (kind != Kind::Limit || arguments.capture.shapes == 0)
      check.problems.emplace_back(
          kind == Kind::Failure ? Status::Failed : Status::Incomplete, text);
  if (!ending.isSuccess)
    check.problems.emplace_back(
        Status::Incomplete, fmt::format("The command ended with {}, so it may "
                                        "not have reached all of its launches.",
                                        ending.text));
}

ExitStatus captureCommand(const Arguments &arguments) {
  static constexpr int usualShapes = 16;
  fs::path out =
      arguments.output.empty() ? "tilefuzz-capture" : arguments.output;
  requireWritable(out);
  // A wrong target should show now, and not after the command has run.
  if (!arguments.target.empty()) {
    RigChoice choice = arguments.rigChoice();
    choice.device = "none";
    Rig checked = openRig(choice);
  }
  ScratchDirectory spool;
  capture::Ending ending = capture::watch(
      {.command = arguments.paths,
       .seconds = arguments.seconds,
       .arch = arguments.arch ? arguments.arch : usualArch,
       .shapes =
           arguments.capture.shapes ? arguments.capture.shapes : usualShapes,
       .keepStdoutClean = arguments.json},
      spool.path());
  showNotices({"the command ended with " + ending.text});
  std::vector<Saved> all = saveAll(arguments, spool.path(), out);
  std::vector<capture::Problem> problems = capture::problemsIn(spool.path());
  json::Array texts;
  for (const capture::Problem &problem : problems) {
    showNotices({problem.text});
    texts.push_back(textToJSON(problem.text));
  }

  std::optional<reports::Check> check;
  if (!arguments.target.empty() && (!all.empty() || !problems.empty())) {
    check = checkAll(arguments, all);
    addCommandsProblems(*check, arguments, ending, all, problems);
  }
  if (arguments.json)
    emitResult(reports::render(
        json::Object{{"ending", ending.text},
                     {"launches", json::Array(llvm::map_range(all, fieldsOf))},
                     {"problems", std::move(texts)},
                     {"check", check}}));
  else if (check)
    emitResult(summary(*check));
  if (check)
    return statusOf(judge(*check));
  if (all.empty())
    throw EnvironmentError(
        ending.isSuccess
            ? "no launch was captured; the command must launch a kernel from a "
              "Python that reads PYTHONPATH, so without -I, -E or -S"
            : "no launch was captured before the command failed; without a "
              "GPU, it must use CPU tensors");
  return ExitStatus::Clean;
}

} // namespace tilefuzz::harness
