// `tilefuzz minimize`.

#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/workers/Interrupt.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Json.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

static Reduction reduceWithProgress(const Arguments &arguments, const Rig &rig,
                                    const FailingCase &original) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
  Progress progress;
  MinimizeOptions options{.jobs = arguments.jobs};
  options.shouldStop = [&] {
    std::chrono::duration<double> elapsed = Clock::now() - start;
    return interrupted() ||
           (arguments.seconds && elapsed.count() > *arguments.seconds);
  };
  options.onProgress = [&](const program::Program &best,
                           std::string_view reducer, int tests) {
    progress.update(fmt::format("{} ops after {} tests ({})", countOps(best),
                                tests, reducer));
  };
  Reduction reduction = reduce(rig, original, options);
  progress.announce(fmt::format(
      "{}: from {} ops to {}, in {} tests{}", name(original.trial.verdict),
      countOps(original.program), countOps(reduction.smallest.program),
      reduction.tests, reduction.finished ? "" : " (stopped early)"));
  return reduction;
}

ExitStatus minimizeCommand(const Arguments &arguments) {
  Case loaded = loadCase(arguments);
  Rig rig(loaded.rig);
  showNotices(rig.notices());
  FailingCase original{loaded.program, runCase(rig, loaded)};
  if (!isFinding(original.trial.verdict))
    throw InputError(fmt::format(
        "there is no failure to minimize: {} gets the verdict {}", loaded.path,
        llvm::StringRef(describe(original.trial, loaded.path)).rtrim().str()));

  Reduction reduction = reduceWithProgress(arguments, rig, original);
  const FailingCase &smallest = reduction.smallest;
  std::string text = print(smallest.program);
  bool toStdout = arguments.output.empty() || arguments.output == "-";
  try {
    if (!(arguments.json && toStdout))
      emitResult(text, arguments.output);
  } catch (const EnvironmentError &) {
    // The work is not lost for a mistyped path.
    emitResult(text);
    throw;
  }
  if (arguments.json) {
    llvm::json::Object fields =
        resultFields(smallest.trial, rig, smallest.program);
    fields["original_ops"] = countOps(original.program);
    fields["tests"] = reduction.tests;
    fields["minimized"] = reduction.finished;
    fields["program"] = text;
    if (!toStdout)
      fields["repro"] = reports::textToJSON(arguments.output);
    emitResult(reports::render(std::move(fields)));
  }
  return ExitStatus::Clean;
}

} // namespace tilefuzz::harness
