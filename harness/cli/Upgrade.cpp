// `tilefuzz upgrade`: one script under two Tritons.

#include "harness/cli/Capturing.h"
#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/workers/Interrupt.h"
#include "reports/Json.h"
#include "reports/Judgement.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {
namespace {

using capture::Incident;
using capture::Saved;
using reports::CaseState;
using reports::textToJSON;
using Status = reports::Outcome::Status;

/// What became of one launch under one Triton.
struct Fate {
  CaseState state = CaseState::Passed;
  /// A verdict or an exception's type. Failures are alike if these are.
  std::string kind;
  std::string message;
  std::string file;
  bool isRefused = false;
};

struct Side {
  Captured captured;
  /// By a description of the launch.
  std::map<std::string, Fate> fates;
  std::vector<std::pair<Status, std::string>> problems;
};

/// The command is given as the user would type it, or as Python's arguments.
std::vector<std::string> commandFor(const std::string &python,
                                    std::vector<std::string> words) {
  std::string first = fs::path(words.front()).filename();
  if (first == "pytest")
    words.insert(words.begin(), "-m")[1] = first;
  else if (first.starts_with("python") && !first.ends_with(".py"))
    words.erase(words.begin());
  words.insert(words.begin(), python);
  return words;
}

Fate fateOf(const Saved &saved, const reports::CaseResult *row) {
  std::string file = saved.script.empty() ? caseFileOf(saved) : saved.script;
  auto [headline, report] = llvm::StringRef(saved.incident).split("; ");
  if (!headline.empty() && row && stateOf(*row) != CaseState::Failed)
    return {CaseState::Failed, headline.str(), report.str(), file};
  if (row && (stateOf(*row) == CaseState::Failed || saved.failure.empty()))
    return {stateOf(*row), std::string(name(row->verdict)), row->message, file};
  auto [type, message] = llvm::StringRef(saved.failure).split(": ");
  return {CaseState::Failed, type.str(), message.str(), file, saved.isRefused};
}

Side runSide(Arguments arguments, const std::string &python,
             const char *folder) {
  arguments.paths = commandFor(python, arguments.paths);
  arguments.target = "triton:" + python;
  arguments.output = fs::path(arguments.output.empty() ? "tilefuzz-upgrade"
                                                       : arguments.output) /
                     folder;
  arguments.capture.outlastsFailures = true;
  Side side{runCapture(arguments, [](const Saved &) {})};
  if (side.captured.ending.wasStopped && !arguments.seconds)
    throw Interrupted();
  reports::Check check = checkCaptured(arguments, side.captured);
  side.problems = check.problems;
  auto row = check.cases.begin();
  for (const Saved &saved : side.captured.launches) {
    Fate fate = fateOf(saved, caseFileOf(saved).empty() ? nullptr : &*row++);
    auto [entry, isNew] = side.fates.try_emplace(
        fmt::format("{} at {}, with {}", saved.kernel,
                    capture::inAnyPython(saved.caller).str(), saved.label),
        fate);
    if (!isNew && entry->second.state != CaseState::Failed &&
        fate.state != CaseState::Passed)
      entry->second = fate;
  }
  return side;
}

class Comparison {
public:
  Comparison(const Side &before, const Side &after) {
    for (const auto &[launch, fate] : after.fates) {
      auto old = before.fates.find(launch);
      compare(launch, old == before.fates.end() ? nullptr : &old->second, fate);
    }
    for (const auto &[launch, fate] : before.fates)
      if (!after.fates.contains(launch))
        outcome.addUnchecked("the new Triton did not get to this launch");
    compareRuns(before.captured, after.captured);
    for (const auto &[status, text] : after.problems)
      outcome.addProblem(status, text);
    if (outcome.unchecked > 0 || outcome.passed == 0)
      outcome.addProblem(Status::Incomplete,
                         outcome.total() == 0
                             ? "No launch was captured."
                             : "Not every launch was seen to be right.");
  }

  reports::Outcome outcome;
  std::string text;
  json::Array changes;

private:
  void list(const char *change, const std::string &launch, const Fate &fate) {
    text += fmt::format("{}: {}\n  {}: {}\n", change, reports::oneLine(launch),
                        fate.kind, reports::oneLine(fate.message));
    if (!fate.file.empty())
      text += fmt::format("  {}\n", fate.file);
    changes.push_back(json::Object{{"change", change},
                                   {"launch", textToJSON(launch)},
                                   {"kind", textToJSON(fate.kind)},
                                   {"message", textToJSON(fate.message)},
                                   {"file", textToJSON(fate.file)}});
  }

  void compare(const std::string &launch, const Fate *old, const Fate &fate) {
    bool failedBefore = old && old->state == CaseState::Failed;
    if (fate.state == CaseState::Skipped) {
      outcome.addUnchecked(fate.kind + ": " + reports::oneLine(fate.message));
    } else if (fate.state == CaseState::Passed) {
      ++outcome.passed;
      if (failedBefore)
        list("fixed", launch, *old);
    } else if (!failedBefore || old->kind != fate.kind) {
      ++outcome.failed;
      outcome.addNews(1);
      list("newly fails", launch, fate);
    } else if (!fate.isRefused) {
      ++outcome.failed;
      list("still fails", launch, fate);
    }
  }

  void compareRuns(const Captured &before, const Captured &after) {
    for (const Incident &incident : after.events.incidents)
      if (incident.isUnemulated())
        outcome.addProblem(Status::Incomplete, incident.sentence());
      else if (llvm::none_of(before.events.incidents, [&](const Incident &old) {
                 return old.isLike(incident);
               }))
        outcome.addProblem(Status::Failed,
                           "Only with the new Triton: " + incident.sentence());
    if (!after.ending.isSuccess)
      outcome.addProblem(before.ending.isSuccess ? Status::Failed
                                                 : Status::Incomplete,
                         fmt::format("The command ended with {} on the old "
                                     "Triton, and with {} on the new.",
                                     before.ending.text, after.ending.text));
  }
};

} // namespace

ExitStatus upgradeCommand(const Arguments &arguments) {
  // A mistyped Python should show before the first run, and not after it.
  for (const std::string &python :
       {arguments.capture.oldPython, arguments.capture.newPython})
    Rig checked = openRig({.target = {.spec = "triton:" + python,
                                      .arch = arguments.arch,
                                      .onlySources = true},
                           .device = "none"});
  Side before = runSide(arguments, arguments.capture.oldPython, "old");
  Side after = runSide(arguments, arguments.capture.newPython, "new");
  auto [outcome, text, changes] = Comparison(before, after);
  if (arguments.json)
    emitResult(reports::render(
        json::Object{{"changes", std::move(changes)}, {"outcome", outcome}}));
  else
    emitResult(fmt::format("{}{}\nWith the new Triton: {}; {} newly failing\n",
                           text, caveatsOf(outcome), countsOf(outcome),
                           outcome.news));
  return statusOf(outcome);
}

} // namespace tilefuzz::harness
