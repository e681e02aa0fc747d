// `tilefuzz run`.

#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/cli/Explain.h"
#include "harness/run/SavedArtifact.h"
#include "harness/triage/FixCheck.h"
#include "harness/triage/Signature.h"
#include "program/Error.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

static ExitStatus bisectionStatus(const reports::Finding &expected,
                                  const Rig &rig, const Trial &trial) {
  if (trial.passed() && canShow(rig, expected))
    return ExitStatus::Clean;
  return showsFinding(trial, expected) ? ExitStatus::Finding : ExitStatus::Skip;
}

/// A kernel without a reference still gets its verdict.
static PrecisionReport precisionOf(const Case &loaded, const Rig &rig,
                                   const Trial &trial) {
  if (trial.verdict == program::Verdict::Invalid)
    return {};
  try {
    return explainPrecision(loaded.program, rig.contract(), trial);
  } catch (const InputError &error) {
    showNotices(
        {fmt::format("cannot explain {}: {}", loaded.path, error.what())});
    return {};
  }
}

ExitStatus runCommand(const Arguments &arguments) {
  if (arguments.paths.at(0).ends_with(artifactSuffix))
    throw InputError("a saved artifact is run with 'tilefuzz replay'");
  Case loaded = loadCase(arguments);
  std::optional<reports::Finding> expected;
  if (!arguments.expect.empty())
    expected = requireFinding(arguments.expect, arguments).load().finding;
  reports::Finding known =
      expected.value_or(loaded.finding.value_or(reports::Finding()));
  Rig rig = openRig(loaded.rig);
  showNotices(rig.notices());
  if (!canShow(rig, known))
    showNotices({known.gpuOnly
                     ? "the finding shows only on a GPU"
                     : "the finding shows only when the kernel runs"});
  Trial trial = runCase(rig, loaded);
  for (int runs = 1; known.isFlaky() && runs < known.reruns && trial.passed();
       ++runs)
    trial = runCase(rig, loaded);
  PrecisionReport precision =
      arguments.explain ? precisionOf(loaded, rig, trial) : PrecisionReport();

  if (arguments.json) {
    llvm::json::Object fields = resultFields(trial, rig, loaded.program);
    if (arguments.explain)
      fields["explain"] = std::move(precision.outputs);
    emitResult(reports::render(std::move(fields)));
  } else {
    showNotices({describe(rig.setupOf(trial))});
    emitResult(describe(trial, loaded.path, rig.setup().mode()) +
               precision.text);
  }
  return expected ? bisectionStatus(*expected, rig, trial)
                  : statusOf(trial.verdict, rig.setup().mode());
}

} // namespace tilefuzz::harness
