// Runs an old repro, and checks that what it shows is the old bug.

#include "harness/triage/Retry.h"

#include "harness/triage/Blame.h"
#include "harness/triage/Cause.h"
#include "harness/triage/Changes.h"
#include "harness/triage/Diagnosis.h"
#include "harness/triage/FixCheck.h"
#include "harness/triage/Signature.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness {

using program::Verdict;

/// A new build may rename the pass. Another message is another bug.
static bool isOldError(const Trial &trial, const Exemplar &earlier) {
  const reports::Finding &finding = earlier.stored.finding;
  if (showsFinding(trial, finding))
    return true;
  Trial renamed = trial;
  auto [stage, pass] = llvm::StringRef(finding.blame).split('/');
  renamed.place = {stage.str(), pass.str()};
  return hasTellingSignature(finding) && showsFinding(renamed, finding);
}

/// Whether each change that made the repro pass still does.
static bool keepsItsNeeds(Rig &rig, const How &how, const Exemplar &earlier) {
  return llvm::all_of(changesOf(earlier.repro), [&](const Change &change) {
    return !llvm::is_contained(earlier.stored.finding.needIds, change.id) ||
           !isFinding(rig.run(change.program, how).verdict);
  });
}

/// A GPU and the emulator approximate in their own ways, so that between them a
/// wrong value may vary by the width of its bounds.
static bool givesOldValue(const Trial &trial, const StoredFinding &old) {
  llvm::StringRef one = trial.message;
  llvm::StringRef other = old.finding.message;
  static const llvm::Regex bounded(
      R"(^(.* is )([^ ]+)(, but should be \[([^,]+), ([^]]+)\].*)$)");
  llvm::SmallVector<llvm::StringRef> a, b;
  double first = 0, second = 0, least = 0, greatest = 0;
  return one == other ||
         (trial.onGpu != (old.setup.device == "gpu") &&
          bounded.match(one, &a) && bounded.match(other, &b) && a[1] == b[1] &&
          a[3] == b[3] && llvm::to_float(a[2], first) &&
          llvm::to_float(b[2], second) && llvm::to_float(a[4], least) &&
          llvm::to_float(a[5], greatest) &&
          std::abs(first - second) <= greatest - least);
}

/// Any bug may break a kernel. It is the old one if the same pass cures it, and
/// it writes the same wrong value or else needs what it needed.
static bool isSameWrongResult(Rig &rig, const Trial &trial, Exemplar &earlier) {
  reports::Finding &finding = earlier.stored.finding;
  if (!showsFinding(trial, finding))
    return false;
  if (trial.harmedGpu() || finding.isFlaky())
    return trial.isHarmful() == (finding.verdict == Verdict::Fault ||
                                 finding.verdict == Verdict::Timeout);
  Symptom symptom = Symptom::of(trial);
  bool isIdentical = trial.verdict == Verdict::Mismatch &&
                     (givesOldValue(trial, earlier.stored) ||
                      givesOldValue(localize(rig, {earlier.repro, trial}).trial,
                                    earlier.stored));
  // Only a layout, a schedule or a GPU leaves the wrong value to chance.
  if (!isIdentical && finding.minimized && !finding.gpuOnly &&
      Cause(earlier).isArithmetic())
    return false;
  bool isCured =
      finding.cure.empty() ||
      rig.run(earlier.repro, symptom.how.with(finding.cure)).passed();
  if (!isIdentical && !(isCured && keepsItsNeeds(rig, symptom.how, earlier)))
    return false;
  if (isIdentical && isCured && finding.depths)
    return true;

  Exemplar today = earlier;
  reports::Finding &measured = today.stored.finding;
  Blame found = blame(rig, symptom, {earlier.repro, trial});
  measured.blame = found.str();
  measured.cure = found.cure();
  measured.cures = found.cures;
  measured.roles = found.roles;
  measured.evidence = found.evidence;
  measured.verdict = trial.verdict;
  measured.message = trial.message;
  measured.kind = trial.kind;
  measured.depths = failingDepths(rig, symptom, earlier.repro);
  // A second bug may add depths of its own.
  if (finding.depths && !finding.depths->empty() &&
      std::ranges::includes(*measured.depths, *finding.depths))
    measured.depths = finding.depths;
  if (!isIdentical && !(finding.cure == measured.cure &&
                        (!finding.minimized || haveSameCause(earlier, today))))
    return false;
  // A second bug may spoil the cure, and the record must not take that on.
  if (!finding.depths && isCured) {
    finding.cures = measured.cures;
    finding.roles = measured.roles;
    finding.depths = measured.depths;
  } else if (!isCured && !measured.cure.empty() &&
             !llvm::is_contained(finding.cures, measured.cure)) {
    finding = measured;
  }
  return true;
}

Retry retryFinding(Rig &rig, Exemplar &earlier) {
  reports::Finding &finding = earlier.stored.finding;
  if (!canShow(rig, finding) ||
      (finding.gpuOnly && !isSameKind(finding.verdict, Verdict::Mismatch)))
    return {{Verdict::Inconclusive, {}, "it cannot be run here"}};
  Trial trial = runFor(finding, rig, earlier.repro);
  if (finding.ran) {
    bool isSame = isSameWrongResult(rig, trial, earlier);
    return {std::move(trial), isSame};
  }
  if (!isOldError(trial, earlier))
    return {std::move(trial)};
  if (finding.signature != unsteadySignature(trial)) {
    finding.signature = signatureOf(trial, earlier.repro);
    finding.blame = Blame{trial.place}.str();
    finding.message = trial.message;
    finding.kind = trial.kind;
    finding.admitsGap = admitsGap(trial);
    finding.frames = trial.frames;
  }
  return {std::move(trial), true};
}

} // namespace tilefuzz::harness
