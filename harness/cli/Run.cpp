// `tilefuzz run`.

#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/cli/Explain.h"
#include "harness/triage/SavedArtifact.h"
#include "harness/triage/Signature.h"
#include "program/Error.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

static std::optional<reports::Finding>
expectedFinding(const Arguments &arguments) {
  if (arguments.expect.empty())
    return std::nullopt;
  std::optional<FindingFolder> folder =
      findFinding(arguments.expect, arguments);
  if (!folder)
    throw InputError(
        fmt::format("'{}' is neither a finding's folder nor the id "
                    "of one in {}",
                    arguments.expect, arguments.out));
  return folder->load().finding;
}

static ExitStatus bisectionStatus(const reports::Finding &expected,
                                  const Trial &trial,
                                  const program::Program &program) {
  if (trial.verdict == program::Verdict::Pass)
    return ExitStatus::Clean;
  bool isSame =
      trial.verdict == expected.verdict &&
      (trial.ran() || signatureOf(trial, program) == expected.signature);
  return isSame ? ExitStatus::Finding : ExitStatus::Skip;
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
  std::optional<reports::Finding> expected = expectedFinding(arguments);
  Rig rig(loaded.rig);
  showNotices(rig.notices());
  Trial trial = runCase(rig, loaded);
  PrecisionReport precision =
      arguments.explain ? precisionOf(loaded, rig, trial) : PrecisionReport();

  if (arguments.json) {
    llvm::json::Object fields = resultFields(trial, rig, loaded.program);
    if (arguments.explain)
      fields["explain"] = std::move(precision.outputs);
    emitResult(reports::render(std::move(fields)));
  } else {
    showNotices({describe(rig.setup())});
    emitResult(describe(trial, loaded.path) + precision.text);
  }
  return expected ? bisectionStatus(*expected, trial, loaded.program)
                  : statusOf(trial.verdict);
}

} // namespace tilefuzz::harness
