// Compares failures by what cures them and what they need.

#include "harness/triage/Recognition.h"

#include "harness/triage/Signature.h"
#include "program/Analysis.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness {

/// Of the ops that reach the wrong store, where that is known.
static Features suspectFeatures(const FailingCase &failing) {
  program::Program slice = failing.program;
  if (int line = failing.trial.location.line; line != 0) {
    program::rewriteOps(slice.body, [&](program::Op &op, auto &) {
      return !writesMemory(op) || op.location.line == line;
    });
    removeDeadCode(slice);
  }
  return features(slice);
}

/// One bug in a pass may corrupt a value, an address or a loop's bound. With a
/// vague cure, the verdict is among the little that is known.
static bool couldBeOne(const reports::Finding &known, program::Verdict verdict,
                       bool isGpuOnly) {
  return known.ran && known.minimized && known.gpuOnly == isGpuOnly &&
         (isSameKind(known.verdict, verdict) || !isVague(known.cure));
}

/// Whether another program with the same bug may well have another cure.
static bool isIncidental(std::string_view cure) {
  return isVague(cure) && cure != ptxasCure;
}

/// Whether a trigger says enough to claim the programs that have more.
static bool isTelling(const Trigger &trigger, std::string_view cure) {
  return trigger.size() >= (isVague(cure) ? 2 : 1);
}

const reports::Finding *recognize(Rig &rig, const FailingCase &failing,
                                  llvm::ArrayRef<reports::Finding> known) {
  const Trial &trial = failing.trial;
  if (trial.harmedGpu())
    return nullptr;
  Features present = suspectFeatures(failing);
  How how = Symptom::of(trial).how;
  std::map<std::string, bool> cured;
  auto isRepeatOf = [&](const reports::Finding &finding) {
    if (!couldBeOne(finding, trial.verdict, trial.onGpu) ||
        !pulls(present, finding.trigger))
      return false;
    if (isIncidental(finding.cure))
      return sharesNeed(rig, how, failing.program, finding.needs);
    if (!isTelling(finding.trigger, finding.cure))
      return false;
    auto [entry, isNew] = cured.try_emplace(finding.cure);
    if (isNew)
      entry->second = rig.run(failing.program, how.with(finding.cure)).passed();
    return entry->second;
  };
  const auto *found = llvm::find_if(known, isRepeatOf);
  return found == known.end() ? nullptr : found;
}

static bool areAlike(const reports::Finding &one,
                     const reports::Finding &other) {
  return other.ran && other.minimized &&
         couldBeOne(one, other.verdict, other.gpuOnly) &&
         (one.cure == other.cure ||
          (isIncidental(one.cure) && isIncidental(other.cure)));
}

bool covers(const reports::Finding &known, const reports::Finding &other,
            const Features &features) {
  return areAlike(known, other) && isTelling(known.trigger, known.cure) &&
         pulls(features, known.trigger);
}

bool haveSameCause(const reports::Finding &one, const Features &itsFeatures,
                   const reports::Finding &other,
                   const Features &otherFeatures) {
  return one.signature == other.signature ||
         covers(one, other, otherFeatures) || covers(other, one, itsFeatures) ||
         (areAlike(one, other) && pulls(itsFeatures, other.trigger) &&
          pulls(otherFeatures, one.trigger));
}

bool hasSameCause(const reports::Finding &known, const Features &features,
                  const Diagnosis &diagnosis) {
  reports::Finding found = diagnosis.record();
  if (llvm::is_contained(diagnosis.blame.cures, known.cure))
    found.cure = known.cure;
  return haveSameCause(known, features, found,
                       program::features(diagnosis.reduction.smallest.program));
}

} // namespace tilefuzz::harness
