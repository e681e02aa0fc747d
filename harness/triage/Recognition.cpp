// Looks for a finding's traits in a program, and tries its cure.

#include "harness/triage/Recognition.h"

#include "harness/triage/Cause.h"
#include "harness/triage/Signature.h"
#include "program/Analysis.h"
#include "program/edit/Rewrite.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

/// The ops that reach the wrong store, where that is known.
static program::Program suspectPart(const FailingCase &failing) {
  program::Program slice = failing.program;
  if (int line = failing.trial.location.line; line != 0) {
    program::rewriteOps(slice.body, [&](program::Op &op, auto &) {
      return !writesMemory(op) || op.location.line == line;
    });
    removeDeadCode(slice);
  }
  return slice;
}

Features traitsOf(const FailingCase &failing) {
  program::Program slice = suspectPart(failing);
  Traits traits = Traits::of(slice);
  Features all = {std::string(name(failing.trial.verdict)),
                  fmt::format("depth {} {}", depthOf(slice), traits.hasAddend)};
  all.merge(traits.settings);
  all.merge(traits.subjects);
  all.merge(traits.frames);
  return all;
}

bool isSameError(const Exemplar &known, std::string_view signature,
                 const program::Program &program) {
  const reports::Finding &finding = known.stored.finding;
  return finding.signature == signature &&
         (hasTellingSignature(finding) || !finding.minimized ||
          Cause(known).isPossibleIn(Traits::of(program)));
}

/// One bug in a pass may corrupt a value, an address or a loop's bound. With a
/// vague cure, the verdict is among the little that is known.
static bool showsAlike(const reports::Finding &known, const Trial &trial) {
  return known.ran && known.minimized && known.gpuOnly == trial.onGpu &&
         (isSameKind(known.verdict, trial.verdict) || !hasVagueCure(known)) &&
         (known.verdict != trial.verdict ||
          kindOfFault(known.verdict, known.message) ==
              kindOfFault(trial.verdict, trial.message));
}

static const Exemplar *
recognizeKernel(Rig &rig, const FailingCase &failing,
                llvm::ArrayRef<std::shared_ptr<const Exemplar>> known) {
  program::Program slice = suspectPart(failing);
  Traits traits = Traits::of(slice);
  How how = Symptom::of(failing.trial).how;
  std::map<std::string, bool> cured;
  auto isRepeatOf = [&](const Exemplar &exemplar) {
    const reports::Finding &finding = exemplar.stored.finding;
    if (!showsAlike(finding, failing.trial) ||
        !Cause(exemplar).isPossibleIn(traits) ||
        (finding.depths && finding.depths->size() == 1 &&
         finding.depths->front() != depthOf(slice)))
      return false;
    // Such a cure changes most programs, so the rest must be closer.
    if (hasVagueCure(finding) &&
        (finding.trigger.empty() || !pulls(features(slice), finding.trigger)))
      return false;
    if (finding.cure.empty())
      return sharesNeed(rig, how, failing.program, finding.needIds);
    auto [entry, isNew] = cured.try_emplace(finding.cure);
    if (isNew)
      entry->second = rig.run(failing.program, how.with(finding.cure)).passed();
    return entry->second;
  };
  const auto *found =
      llvm::find_if(known, [&](const auto &each) { return isRepeatOf(*each); });
  return found == known.end() ? nullptr : found->get();
}

const Exemplar *
recognize(Rig &rig, const FailingCase &failing,
          llvm::ArrayRef<std::shared_ptr<const Exemplar>> known) {
  if (failing.trial.ran())
    return failing.trial.harmedGpu() ? nullptr
                                     : recognizeKernel(rig, failing, known);
  std::string signature = signatureOf(failing.trial, failing.program);
  const auto *found = llvm::find_if(known, [&](const auto &each) {
    return isSameError(*each, signature, failing.program);
  });
  return found == known.end() ? nullptr : found->get();
}

} // namespace tilefuzz::harness
