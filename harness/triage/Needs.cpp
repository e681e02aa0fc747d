// Runs the changes of a minimal program, and sorts them by what came of each.

#include "harness/triage/Needs.h"

#include "harness/triage/Changes.h"
#include "program/Analysis.h"
#include "program/Error.h"

namespace tilefuzz::harness {

using program::Verdict;

/// A change may make a loop endless, which the oracle refuses.
static Trial runChange(Rig &rig, const Change &change, const How &how) {
  try {
    return rig.run(change.program, how);
  } catch (const InputError &) {
    return {Verdict::Invalid};
  }
}

/// A pass may be luck, and a workaround is advice that someone will take.
static constexpr int workaroundTries = 3;

/// The texts of those `candidates`, by id, that make `original` pass. One that
/// does not apply to it, as when the reduction chose the warps that it changes,
/// is no cure.
static std::vector<std::string>
keepCures(Rig &rig, const How &how, int tries, const program::Program &original,
          llvm::ArrayRef<std::string> candidates) {
  std::vector<std::string> cures;
  if (candidates.empty())
    return cures;
  for (const Change &change : changesOf(original)) {
    if (!llvm::is_contained(candidates, change.id))
      continue;
    Trial trial = runChange(rig, change, how);
    for (int attempt = 1; trial.passed() && attempt < tries; ++attempt)
      trial = runChange(rig, change, how);
    if (trial.harmedGpu())
      break;
    if (trial.passed())
      cures.push_back(change.text);
  }
  return cures;
}

Needs findNeeds(Rig &rig, const Symptom &symptom,
                const program::Program &minimal,
                const program::Program &original) {
  How how = symptom.how;
  // A workaround must give the right result, and not only compile.
  if (how.where == How::Where::Nowhere && rig.setup().device != "none")
    how.where = rig.runsItself() ? How::Where::DeviceAfterEmulator
                                 : How::Where::Emulator;
  const How unhurried = how;
  if (symptom.trial.verdict == Verdict::Timeout && !symptom.trial.ran())
    how.timeout = std::max(rig.timeout() / 20, 0.5);

  Needs needs;
  std::vector<std::string> keepingMeaning;
  std::vector<Features> failing;
  std::vector<Features> passing;
  for (const Change &change : changesOf(minimal)) {
    Trial trial = runChange(rig, change, how);
    int tries =
        std::max(symptom.tries, change.keepsMeaning ? workaroundTries : 1);
    for (int attempt = 1; trial.passed() && attempt < tries; ++attempt) {
      trial = runChange(rig, change, how);
      needs.sawFlakiness |= symptom.matches(trial);
    }
    if (trial.harmedGpu()) {
      // The original is not risked on the GPU after that.
      keepingMeaning.clear();
      break;
    }
    if (symptom.matches(trial))
      failing.push_back(features(change.program));
    if (!trial.passed())
      continue;
    passing.push_back(features(change.program));
    needs.ids.push_back(change.id);
    needs.texts.push_back(change.text);
    if (change.keepsMeaning)
      keepingMeaning.push_back(change.id);
  }
  needs.workarounds =
      keepCures(rig, unhurried, std::max(symptom.tries, workaroundTries),
                original, keepingMeaning);
  needs.trigger = triggerOf(minimal, failing, passing);
  return needs;
}

bool sharesNeed(Rig &rig, const How &how, const program::Program &program,
                const std::vector<std::string> &needs) {
  static constexpr int mostTests = 3;
  auto withoutLaunch = [](program::Program copy) {
    copy.launch = {};
    return features(copy);
  };
  Features before = withoutLaunch(program);
  int tests = 0;
  for (const Change &change : changesOf(program)) {
    if (!llvm::is_contained(needs, change.id) ||
        withoutLaunch(change.program) == before)
      continue;
    Trial trial = runChange(rig, change, how);
    if (trial.passed())
      return true;
    if (trial.harmedGpu() ||
        (trial.verdict != Verdict::Invalid && ++tests == mostTests))
      break;
  }
  return false;
}

} // namespace tilefuzz::harness
