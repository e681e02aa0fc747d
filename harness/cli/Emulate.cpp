// `tilefuzz emulate`.

#include "harness/cli/Capturing.h"
#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "program/Error.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

using capture::Incident;
using Status = reports::Outcome::Status;

static reports::Outcome outcomeOf(const Captured &run) {
  const capture::Events &events = run.events;
  reports::Outcome outcome{.passed = events.finished};
  for (const Incident &incident : events.incidents) {
    if (incident.isUnemulated()) {
      outcome.addUnchecked("not emulated: " + incident.message,
                           incident.launches);
    } else {
      outcome.failed += incident.launches;
      outcome.addNews(1);
    }
  }
  if (outcome.unchecked > 0)
    outcome.addProblem(Status::Incomplete,
                       "Not all that the command did could be emulated.");
  // A test may expect these, so they are neither clean nor a problem.
  if (events.assertions > 0)
    outcome.addUnchecked("stopped by a device assertion", events.assertions);
  for (const auto &[kind, text] : run.problems)
    if (kind == capture::Problem::Kind::Unsaved)
      outcome.addProblem(Status::Incomplete, text);
  if (!run.ending.isSuccess)
    outcome.addProblem(
        events.gaveUp || run.ending.wasStopped ? Status::Incomplete
                                               : Status::Failed,
        fmt::format("The command ended with {}.", run.ending.text));
  else if (outcome.total() == 0)
    outcome.addProblem(
        Status::Incomplete,
        "The command launched no Triton kernel, or did so from a Python "
        "that does not read PYTHONPATH (-I, -E or -S).");
  return outcome;
}

static std::string describe(const Captured &run,
                            const reports::Outcome &outcome) {
  std::string text;
  for (const Incident &incident : run.events.incidents) {
    text += fmt::format("\n{}\n", incident.text);
    if (!incident.test.empty())
      text += fmt::format("  in {}\n", incident.test);
    if (incident.launches > 1)
      text += fmt::format("  and in {} more\n", incident.launches - 1);
  }
  text += fmt::format("\nKernel launches on the emulated {}: {} clean, {} "
                      "failed, {} not emulated\n",
                      run.arch.name(), outcome.passed, outcome.failed,
                      outcome.unchecked - run.events.assertions);
  if (!run.arch->isMeasured)
    text += reports::unverifiedNotice(run.arch.name()) + '\n';
  if (run.events.assertions > 0)
    text += fmt::format("{} more stopped at a device assertion, which the "
                        "command was told of.\n",
                        run.events.assertions);
  for (const std::string &problem : outcome.problems)
    text += problem + '\n';
  return text;
}

ExitStatus emulateCommand(const Arguments &arguments) {
  capture::WatchOptions options = watchOptions(arguments);
  if (!options.arch->isEmulated)
    throw EnvironmentError(fmt::format("the emulator runs {}, and not {}",
                                       emulatedArchs(), options.arch.name()));
  ScratchDirectory spool;
  Captured run{.ending = watch(options, spool.path()),
               .problems = capture::problemsIn(spool.path()),
               .events = capture::eventsIn(spool.path()),
               .arch = options.arch};
  for (const auto &[kind, text] : run.problems)
    if (kind == capture::Problem::Kind::Choice)
      showNotices({text});
  if (run.events.onHost > 0)
    showNotices(
        {fmt::format("a GPU would refuse the CPU tensors in {} of the launches",
                     run.events.onHost)});
  reports::Outcome outcome = outcomeOf(run);
  if (arguments.json)
    emitResult(reports::render(
        json::Object{{"ending", run.ending.text},
                     {"arch", run.arch.name()},
                     {"unverified_emulator", !run.arch->isMeasured},
                     {"incidents", run.events.incidents},
                     {"outcome", outcome}}));
  else // Its stdout is the command's.
    fmt::print(stderr, "{}", describe(run, outcome));
  return statusOf(outcome);
}

} // namespace tilefuzz::harness
