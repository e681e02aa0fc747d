// Follows a failure back from the GPU through ptxas and the PTX to a pass.

#include "harness/triage/Blame.h"

#include "program/Analysis.h"
#include "reports/BlameWords.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

Blame Blame::undetermined() { return {.isDetermined = false}; }

std::string Blame::str() const {
  if (guilty.stage.empty())
    return std::string(isDetermined ? reports::unknownBlame
                                    : reports::undeterminedBlame);
  return guilty.pass == guilty.stage ? guilty.stage : guilty.str();
}

static bool isCleanUp(llvm::StringRef pass) {
  return llvm::any_of(
      std::array{"canonicalize", "cse", "dce", "sccp", "inline"},
      [&](const char *part) { return pass.contains(part); });
}

static bool isLlvm(llvm::StringRef pass) {
  return pass == "optimize" || pass == "optimize_module";
}

/// Without such a pass, all later code sees other layouts.
static bool choosesLayouts(llvm::StringRef pass) {
  return pass.contains("coalesce") || pass.contains("layout");
}

bool isVague(std::string_view cure) {
  return cure.empty() || cure == ptxasCure || isCleanUp(cure) || isLlvm(cure) ||
         choosesLayouts(cure);
}

/// A pass that only prepares the ground for the guilty one is a cure too. So
/// the more particular pass is the suspect, and of two such the later.
static int suspicion(const Place &place) {
  if (place.stage == "frontend")
    return 0;
  if (isCleanUp(place.pass))
    return 1;
  if (isLlvm(place.pass))
    return 2;
  return choosesLayouts(place.pass) ? 3 : 4;
}

static void searchPasses(Rig &rig, const Symptom &symptom,
                         const FailingCase &failing, Blame &result) {
  // A target that is asked for its IR may list only the passes that change it.
  CompileOptions options = rig.options();
  options.assemble = false;
  options.emit = {"llvm"};
  std::vector<Place> passes =
      rig.target().compile(failing.program, options).optionalPasses;
  std::set<std::string> skipped =
      skippedOn(rig.target().info(), failing.program);
  std::erase_if(passes, [&](const Place &place) {
    return skipped.contains(place.pass) || options.skip.contains(place.pass);
  });
  std::multimap<int, Place, std::greater<>> bySuspicion;
  for (const Place &place : llvm::reverse(passes)) {
    bool passed = true;
    for (int attempt = 0; passed && attempt < symptom.tries; ++attempt)
      passed = rig.run(failing.program, symptom.how.with(place.pass)).passed();
    if (passed)
      bySuspicion.emplace(suspicion(place), place);
  }
  auto curing = llvm::to_vector(llvm::make_second_range(bySuspicion));
  for (const Place &place : curing)
    result.cures.push_back(place.pass);

  if (curing.empty()) {
    result.evidence.push_back(
        passes.empty() ? "The target lists no optional pass to leave out."
                       : "It still fails with any one optional pass left out.");
    return;
  }
  result.guilty = curing.front();
  result.evidence.push_back(
      result.guilty.stage == "frontend"
          ? "It is right when it enters as IR, below the front end, and "
            "still fails with any one optional pass left out."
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
  if (unoptimized.execution.usedDriverJit) {
    result.evidence.emplace_back("The driver compiled the PTX itself, and its "
                                 "optimisation cannot be switched off.");
    return result;
  }
  result.evidence.push_back(fmt::format(
      "On the GPU with ptxas optimisation off {}.", outcomeOf(unoptimized)));
  bool isPtxRight = plain.passed() && fused.passed();
  if (isPtxRight && unoptimized.passed())
    result.guilty = {"ptxas"};
  else if (isPtxRight)
    result.evidence.emplace_back(
        "So ptxas is wrong even without optimising, or the emulator reads this "
        "PTX differently from a GPU.");
  else if (plain.passed() && !failing.trial.harmedGpu())
    searchPasses(rig, symptom, failing, result);
  if (unoptimized.passed())
    result.cures.emplace_back(ptxasCure);
  return result;
}

/// With no PTX to look at, a stand-in's code clears the target's front end.
static Blame blameFromOwnRun(Rig &rig, const Symptom &symptom,
                             const FailingCase &failing) {
  Blame result;
  if (rig.canEmulate()) {
    Trial standIn = rig.run(failing.program,
                            {.where = How::Where::Emulator, .assemble = false});
    result.evidence.push_back(
        fmt::format("With another back end in place of the target's own, on "
                    "the emulator {}.",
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
    result.evidence.emplace_back(
        "The target keeps its PTX, so a race in that is not ruled out.");
    result.guilty = {"ptxas"};
    result.cures.emplace_back(ptxasCure);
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
          ? fmt::format("It stays in {} ({}) on a program of {} with small "
                        "tiles: a hang, and no matter of size.",
                        where, trial.message,
                        reports::counted(countOps(failing.program), "op"))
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
