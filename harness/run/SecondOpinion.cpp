// Tells ptxas's refusal of a kernel from its being too old for one.

#include "harness/run/SecondOpinion.h"

#include "harness/run/Toolkit.h"
#include "program/Error.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

bool needsPtxas(const Trial &trial) {
  return trial.verdict == Verdict::Inconclusive && !trial.onGpu &&
         trial.execution.failure && trial.artifact &&
         trial.artifact->cubin.empty();
}

void askPtxas(Trial &trial, bool optimize) {
  std::string hindrance;
  try {
    // If this throws, the next call looks again.
    static const Toolkit toolkit;
    std::optional<Failure> refusal =
        toolkit.assemble(trial.artifact.value(), optimize);
    if (!refusal)
      return;
    if (refusal->kind != program::FailureKind::AssemblerTooOld) {
      trial.fail(*refusal);
      return;
    }
    hindrance = refusal->message;
  } catch (const EnvironmentError &error) {
    hindrance = error.what();
  }
  trial.verdict = Verdict::Inconclusive;
  trial.message += fmt::format("{}no ptxas here can judge the PTX: {}",
                               trial.message.empty() ? "" : "; ", hindrance);
}

} // namespace tilefuzz::harness
