// Opens the rigs, and tries a failure on them in turn.

#include "harness/libfuzzer/Rigs.h"

#include "harness/libfuzzer/Breeder.h"
#include "harness/targets/Registry.h"
#include "program/Error.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

static constexpr std::array builds = {"builtin", "builtin:sanitized"};

static std::filesystem::path fuzzerPath() {
  return binaryDirectory() / "fuzz-compiler";
}

std::vector<Rig> openGuidedRigs(RigChoice choice) {
  if (!choice.target.spec.empty() &&
      !llvm::is_contained(builds, choice.target.spec))
    throw InputError(fmt::format(
        "--engine libfuzzer has coverage of the target builtin alone; run it "
        "there, and give its corpus to {} with --from DIR/corpus",
        choice.target.spec));
  if (choice.device != "auto" && choice.device != "emulator")
    throw InputError("--engine libfuzzer runs on the emulator alone; to run "
                     "its corpus on a GPU, use 'tilefuzz check DIR/corpus'");
  if (choice.target.arch &&
      !llvm::is_contained(fuzzedArchs, choice.target.arch))
    throw InputError("--engine libfuzzer has sm_80, sm_89 and sm_90 alone");
  if (!exists(fuzzerPath()))
    throw EnvironmentError(fmt::format(
        "--engine libfuzzer needs {}, which is not built; run 'make fuzzers' "
        "in a checkout of tilefuzz, and use the tilefuzz in its build/bin",
        fuzzerPath().string()));

  choice.device = "emulator";
  std::vector<Arch> archs(fuzzedArchs.begin(), fuzzedArchs.end());
  if (choice.target.arch)
    archs = {choice.target.arch};
  std::vector<Rig> rigs;
  for (const char *spec : builds)
    for (Arch arch : archs) {
      choice.target.spec = spec;
      choice.target.arch = arch;
      rigs.push_back(openRig(choice));
    }
  return rigs;
}

Command fuzzerCommand(const RigChoice &choice,
                      const generator::Options &generator, bool variesPasses) {
  std::vector<std::string> words = {fuzzerPath(), "--worker",
                                    "--profile=" + generator.profile};
  for (const std::string &feature : generator.without)
    words.push_back("--without=" + feature);
  for (const std::string &fault : choice.target.faults)
    words.push_back("--fault=" + fault);
  for (const std::string &pass : choice.compile.skip)
    words.push_back("--skip=" + pass);
  if (choice.target.arch)
    words.push_back("--arch=" + choice.target.arch.name());
  if (!variesPasses)
    words.emplace_back("--all-passes");
  return {std::move(words)};
}

size_t ownRig(std::span<Rig> rigs, const program::Program &program) {
  bool hasEachArch = rigs.size() == 2 * fuzzedArchs.size();
  return hasEachArch
             ? llvm::find(fuzzedArchs, archOf(program)) - fuzzedArchs.begin()
             : 0;
}

/// Among the rigs of one build, from `first` up to the program's `own`. An
/// earlier one must fail in the same place, or it would hide another bug.
static std::optional<size_t> findRepeat(std::span<Rig> rigs, size_t first,
                                        size_t own, FailingCase &failing) {
  for (size_t index = first; index <= own; ++index) {
    Trial trial = rigs[index].run(failing.program, {.assemble = false});
    bool isAlike = trial.verdict == failing.trial.verdict &&
                   trial.place == failing.trial.place;
    if (isAlike || (index == own && !trial.passed())) {
      trial.cpu += failing.trial.cpu;
      failing.trial = std::move(trial);
      return index;
    }
  }
  return std::nullopt;
}

size_t attribute(std::span<Rig> rigs, FailingCase &failing) {
  size_t own = ownRig(rigs, failing.program);
  Trial &trial = failing.trial;
  if (!findSanitizerReport(trial.log))
    if (std::optional<size_t> index = findRepeat(rigs, 0, own, failing))
      return *index;
  if (trial.verdict == Verdict::Timeout) {
    trial.fail(
        {Verdict::Slow, trial.place, "over the deadline only with sanitizers"});
    return own;
  }
  // What no fresh worker repeats is saved by triage as unconfirmed.
  size_t sanitized = rigs.size() / 2;
  return findRepeat(rigs, sanitized, sanitized + own, failing)
      .value_or(sanitized + own);
}

} // namespace tilefuzz::harness
