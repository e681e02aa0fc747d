// Follows a failure back from the GPU through ptxas and the PTX to a pass.

#include "harness/triage/Blame.h"

#include "program/Analysis.h"
#include "reports/BlameWords.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::PassRole;
using program::Verdict;

Blame Blame::undetermined() { return {.isDetermined = false}; }

std::string Blame::str() const {
  if (guilty.stage.empty())
    return std::string(isDetermined ? reports::unknownBlame
                                    : reports::undeterminedBlame);
  return guilty.pass == guilty.stage ? guilty.stage : guilty.str();
}

bool isVague(PassRole role) { return role < PassRole::Specific; }

bool hasVagueCure(const reports::Finding &finding) {
  return finding.cure.empty() || isVague(finding.roleOf(finding.cure));
}

static void searchPasses(Rig &rig, const Symptom &symptom,
                         const FailingCase &failing, Blame &result) {
  // A target that is asked for its IR may list only the passes that change it.
  CompileOptions options = rig.options();
  options.assemble = false;
  options.emit = {"llvm"};
  bool isOwnCode = failing.trial.onGpu && rig.runsItself();
  std::vector<OptionalPass> passes =
      (isOwnCode ? rig.target().load(failing.program, options)
                 : rig.target().compile(failing.program, options))
          .optionalPasses;
  std::set<std::string> skipped =
      skippedOn(rig.target().info(), failing.program);
  std::erase_if(passes, [&](const OptionalPass &place) {
    // A pass that is listed twice is still one cure.
    return !skipped.insert(place.pass).second ||
           options.skip.contains(place.pass);
  });
  // A pass that only prepares the ground for the guilty one is a cure too. So
  // the more specific pass is the suspect, and of two such the later.
  std::multimap<PassRole, OptionalPass, std::greater<>> bySuspicion;
  for (const OptionalPass &place : llvm::reverse(passes)) {
    bool passed = true;
    for (int attempt = 0; passed && attempt < symptom.tries; ++attempt)
      passed = rig.run(failing.program, symptom.how.with(place.pass)).passed();
    if (passed)
      bySuspicion.emplace(std::min(place.role, PassRole::Specific), place);
  }
  auto curing = llvm::to_vector(llvm::make_second_range(bySuspicion));
  for (const OptionalPass &place : curing)
    result.addCure(place.pass, place.role);

  if (curing.empty()) {
    result.evidence.push_back(
        passes.empty() ? "The target lists no optional pass to leave out."
                       : "It still fails with any one optional pass left out.");
    return;
  }
  result.guilty = {curing.front().stage, curing.front().pass};
  result.evidence.push_back(
      curing.front().role == PassRole::FrontEnd
          ? "The same kernel is right when given as IR, which bypasses the "
            "front end, and no optional pass is at fault."
          : fmt::format("It is right without the pass {}.", result.cure()));
  if (curing.size() > 1)
    result.evidence.push_back(
        fmt::format("It is also right without any one of: {}.",
                    fmt::join(llvm::drop_begin(result.cures), ", ")));
}

static std::string outcomeOf(const Trial &trial) {
  if (trial.passed())
    return "it is right";
  return fmt::format("the verdict is {} ({})", name(trial.verdict),
                     reports::oneLine(trial.message));
}

static Trial runUnoptimized(Rig &rig, const Symptom &symptom,
                            const FailingCase &failing) {
  Trial trial = rig.run(failing.program, symptom.how.with(ptxasCure));
  for (int attempt = 1; trial.passed() && attempt < symptom.tries; ++attempt)
    trial = rig.run(failing.program, symptom.how.with(ptxasCure));
  return trial;
}

static Blame blameFromGpu(Rig &rig, const Symptom &symptom,
                          const FailingCase &failing) {
  const program::Artifact &artifact = *failing.trial.artifact;
  Trial plain = rig.emulate(failing.program, artifact);
  Trial fused = rig.emulate(failing.program, artifact, /*fuse=*/true);
  Blame result;
  result.evidence.push_back(
      plain.passed() && fused.passed()
          ? "On the emulator the same PTX has no race and is right, with and "
            "without fused multiply-adds."
          : fmt::format("On the emulator {}; with fused multiply-adds {}.",
                        outcomeOf(plain), outcomeOf(fused)));
  // Only the emulator's pass shows that a second launch should be harmless.
  if (failing.trial.harmedGpu() && !plain.passed())
    return result;

  Trial unoptimized = runUnoptimized(rig, symptom, failing);
  bool usesDriver = unoptimized.execution.usedDriverJit;
  result.evidence.push_back(
      usesDriver ? "The driver compiled the PTX itself, and its optimisation "
                   "cannot be switched off."
                 : fmt::format("On the GPU with ptxas optimisation off {}.",
                               outcomeOf(unoptimized)));
  bool isCured = !usesDriver && unoptimized.passed();
  bool isPtxRight = plain.passed() && fused.passed();
  if (isPtxRight && isCured)
    result.guilty = {"ptxas"};
  else if (isPtxRight && !usesDriver)
    result.evidence.emplace_back(
        "So ptxas is wrong even without optimising, or the emulator reads this "
        "PTX differently from a GPU.");
  // Where the emulator cannot run the PTX, the GPU alone judges each pass.
  else if (!isPtxRight && (plain.passed() || !isCured) &&
           !failing.trial.harmedGpu())
    searchPasses(rig, symptom, failing, result);
  if (isCured)
    result.addCure(ptxasCure, PassRole::BackEnd);
  return result;
}

/// The code that ran cannot be looked at. The PTX that the target gives instead
/// clears its front end.
static Blame blameFromOwnRun(Rig &rig, const Symptom &symptom,
                             const FailingCase &failing) {
  Blame result;
  if (rig.canEmulate()) {
    Trial standIn = rig.run(failing.program,
                            {.where = How::Where::Emulator, .assemble = false});
    result.evidence.push_back(
        fmt::format("With the PTX that the target gives for the emulator {}.",
                    outcomeOf(standIn)));
    if (standIn.passed())
      result.guilty = {"back-end"};
  }
  if (failing.trial.harmedGpu())
    return result;
  Trial unoptimized = runUnoptimized(rig, symptom, failing);
  result.evidence.push_back(fmt::format(
      "On the GPU with ptxas optimisation off {}.", outcomeOf(unoptimized)));
  if (unoptimized.passed()) {
    result.evidence.emplace_back("The target does not expose its PTX, so a "
                                 "race in it is not ruled out.");
    result.guilty = {"ptxas"};
    result.addCure(ptxasCure, PassRole::BackEnd);
  } else {
    searchPasses(rig, symptom, failing, result);
  }
  return result;
}

static Blame blameCompiler(const FailingCase &failing) {
  const Trial &trial = failing.trial;
  Blame result{trial.place};
  std::string where =
      trial.place.stage.empty() ? "the compiler" : trial.place.str();
  result.evidence.push_back(
      trial.verdict == Verdict::Timeout
          ? fmt::format(
                "It stays in {} ({}) on a program of {}{}.", where,
                trial.message,
                reports::counted(countOps(failing.program), "op"),
                failing.program.source
                    ? ""
                    : " with small tiles: a hang, not just a large program")
          : fmt::format("The compile fails in {}.", where));
  return result;
}

static Blame findGuilty(Rig &rig, const Symptom &symptom,
                        const FailingCase &failing) {
  if (!failing.trial.ran())
    return blameCompiler(failing);
  if (failing.trial.onGpu)
    return rig.runsItself() ? blameFromOwnRun(rig, symptom, failing)
                            : blameFromGpu(rig, symptom, failing);
  Blame result{{"lowering"},
               {"The PTX itself fails on the emulator, with no ptxas or GPU."}};
  searchPasses(rig, symptom, failing, result);
  return result;
}

Blame blame(Rig &rig, const Symptom &symptom, const FailingCase &failing) {
  Blame result = findGuilty(rig, symptom, failing);
  if (std::set<std::string> skipped =
          skippedOn(rig.target().info(), failing.program);
      !skipped.empty())
    result.evidence.push_back(
        fmt::format("The case is compiled without {}. A pass that does not run "
                    "may hide the bug, but cannot be its cause.",
                    fmt::join(skipped, ", ")));
  return result;
}

} // namespace tilefuzz::harness
