// Generates and predicts each program once, and compiles it with each fault
// that is still sought.

#include "bench/FaultSearch.h"

#include "harness/campaign/Chooser.h"
#include "harness/campaign/Lanes.h"
#include "harness/run/Rig.h"
#include "harness/targets/Registry.h"
#include "harness/workers/Interrupt.h"
#include "program/SkippedPasses.h"
#include "program/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::bench {
namespace {

using namespace harness;
using program::Verdict;

/// One thread's workers.
struct Lane {
  std::unique_ptr<Target> sound;
  /// By fault, each from its first use until the fault is no longer sought.
  std::map<std::string, std::unique_ptr<Target>> faulty;
  Device emulator{Device::Kind::Emulator};
};

/// A fault that changed what a program compiles to.
struct Struck {
  SoughtFault *fault;
  Compilation compilation;
};

/// Judges as a test with a reference and a tolerance does: it looks at the
/// buffers that the program writes, and at no other.
class ToleranceJudge {
public:
  ToleranceJudge(const program::Program &program,
                 const oracle::Contract &contract, Tolerance tolerance)
      : program(program), tolerance(tolerance), inputs(inputsOf(program)) {
    for (size_t set = 0; set < program.inputSets(); ++set)
      references.push_back(
          oracle::Prediction(program, set, contract).representative());
  }

  /// Whether it rejects an element of `faulty` that it accepts in `sound`.
  bool tellsApart(const std::vector<program::Memory> &sound,
                  const std::vector<program::Memory> &faulty) const {
    for (auto [input, reference, right, suspect] :
         llvm::zip(inputs, references, sound, faulty))
      for (auto [index, parameter] : llvm::enumerate(program.parameters)) {
        auto rejected = [&](const program::Memory &memory) {
          return findBeyond(tolerance, program.typeOf(parameter.value).dtype,
                            memory[index], reference[index]);
        };
        if ((isOutput(parameter) || input[index] != reference[index]) &&
            rejected(suspect).reset(rejected(right)).any())
          return true;
      }
    return false;
  }

private:
  const program::Program &program;
  Tolerance tolerance;
  std::vector<program::Memory> inputs;
  std::vector<program::Memory> references;
};

/// Without the compiler's list, any fault may strike.
bool mayStrike(const Compilation &sound, llvm::StringRef fault) {
  auto listed = sound.texts.find("faults");
  return listed == sound.texts.end() ||
         llvm::is_contained(llvm::split(listed->second, '\n'), fault);
}

class Search {
public:
  explicit Search(const FaultSearchOptions &options)
      : options(options),
        builtin(openTarget({.arch = options.arch, .faults = options.faults})),
        chooser({.seed = options.seed, .shunned = shunnedBy(builtin->info())}) {
    for (const std::string &name : builtin->info().faults)
      if (options.faults.empty() || llvm::is_contained(options.faults, name))
        result.faults.push_back({name});
  }

  FaultSearch run() {
    lanes.run(options.jobs, [&](int) {
      Lane lane{openTarget({.arch = options.arch})};
      while (std::optional<int64_t> index = nextIndex())
        tryProgram(lane, *index);
    });
    if (interrupted())
      throw Interrupted();
    llvm::sort(result.failing);
    return std::move(result);
  }

private:
  using Clock = std::chrono::steady_clock;

  const FaultSearchOptions &options;
  std::unique_ptr<Target> builtin;
  Chooser chooser;
  Lanes lanes;
  Clock::time_point start = Clock::now();
  std::mutex mutex;
  FaultSearch result;

  /// Another lane may already have found it with a later program.
  bool isSought(const SoughtFault &fault, int64_t index) const {
    if (const std::vector<Find> &finds = fault.ofKernels; !finds.empty())
      return finds.size() < options.kernelFinds ||
             finds.back().programs > index;
    return !fault.byOracle || fault.byOracle->programs > index ||
           !fault.byTolerance || fault.byTolerance->programs > index;
  }

  std::optional<int64_t> nextIndex() {
    std::unique_lock lock(mutex);
    std::chrono::duration<double> elapsed = Clock::now() - start;
    if (lanes.shouldStop() || result.programs == options.cap ||
        (options.seconds > 0 && elapsed.count() > options.seconds) ||
        llvm::none_of(result.faults, [&](const SoughtFault &fault) {
          return isSought(fault, result.programs);
        }))
      return std::nullopt;
    return result.programs++;
  }

  void record(std::optional<Find> &first, Find find) {
    std::unique_lock lock(mutex);
    if (!first || find.programs < first->programs)
      first = std::move(find);
  }

  void recordKernel(std::vector<Find> &finds, const Find &find) {
    std::unique_lock lock(mutex);
    finds.insert(
        std::ranges::upper_bound(finds, find.programs, {}, &Find::programs),
        find);
    if (finds.size() > options.kernelFinds)
      finds.pop_back();
  }

  /// Null once the fault is no longer sought, or where it cannot strike.
  Target *targetFor(Lane &lane, const SoughtFault &fault, int64_t index,
                    const Compilation &sound) {
    std::unique_lock lock(mutex);
    bool isNeeded = isSought(fault, index);
    lock.unlock();
    std::unique_ptr<Target> &target = lane.faulty[fault.name];
    if (!isNeeded)
      target.reset();
    if (!isNeeded || !mayStrike(sound, fault.name))
      return nullptr;
    if (!target)
      target = openTarget({.arch = options.arch, .faults = {fault.name}});
    return target.get();
  }

  void tryProgram(Lane &lane, int64_t index) {
    Chosen chosen = chooser.choose(index);
    chosen.program.skippedPasses =
        program::drawSkippedPasses(chosen.seed, builtin->info().optionalPasses);
    chosen.program = program::parse(print(chosen.program));

    CompileOptions plain{.timeout = options.timeout, .assemble = false};
    CompileOptions listing = plain;
    if (options.usesDryRun)
      listing.emit = {"faults"};
    Compilation sound = lane.sound->compile(chosen.program, listing);
    if (sound.failure)
      return noteIfFailing(sound.failure->verdict, chosen);
    std::vector<Struck> struck;
    for (SoughtFault &fault : result.faults)
      if (Target *target = targetFor(lane, fault, index, sound))
        if (Compilation faulty = target->compile(chosen.program, plain);
            faulty.failure || faulty.artifact != sound.artifact)
          struck.push_back({&fault, std::move(faulty)});
    if (!struck.empty())
      judgeEach(lane.emulator, index, chosen, sound, struck);
  }

  void noteIfFailing(Verdict verdict, const Chosen &chosen) {
    std::unique_lock lock(mutex);
    if (isFinding(verdict))
      result.failing.push_back(chosen.seed);
  }

  void judgeEach(Device &emulator, int64_t index, const Chosen &chosen,
                 const Compilation &sound, llvm::ArrayRef<Struck> struck) {
    const oracle::Contract &contract = builtin->info().contract;
    Trial trial;
    Judge judge(chosen.program, contract, trial);
    if (trial.verdict == Verdict::Invalid)
      return;
    auto judgeCode = [&](const Compilation &compilation) {
      trial.execution = {};
      if (compilation.failure)
        return trial.fail(*compilation.failure);
      trial.artifact = compilation.artifact;
      judge.run(emulator);
    };
    judgeCode(sound);
    if (isFinding(trial.verdict) || trial.execution.failure)
      return noteIfFailing(trial.verdict, chosen);
    const std::vector<program::Memory> right = trial.execution.outputs;
    ToleranceJudge peer(chosen.program, contract, options.tolerance);

    for (const auto &[fault, compilation] : struck) {
      judgeCode(compilation);
      Find find{index + 1, trial.verdict, trial.message, chosen.seed,
                chosen.program};
      if (isFinding(trial.verdict))
        record(fault->byOracle, find);
      if (isFinding(trial.verdict) && trial.ran())
        recordKernel(fault->ofKernels, find);
      if (isFinding(trial.verdict) && trial.verdict != Verdict::Mismatch) {
        record(fault->byTolerance, find);
      } else if (peer.tellsApart(right, trial.execution.outputs)) {
        find.verdict = Verdict::Mismatch;
        record(fault->byTolerance, find);
      }
    }
  }
};

} // namespace

FaultSearch searchFaults(const FaultSearchOptions &options) {
  return Search(options).run();
}

std::optional<double> medianPrograms(const std::vector<SoughtFault> &faults) {
  std::vector<int64_t> counts;
  for (const SoughtFault &fault : faults)
    if (fault.byOracle)
      counts.push_back(fault.byOracle->programs);
  size_t upper = faults.size() / 2;
  if (upper >= counts.size())
    return std::nullopt;
  llvm::sort(counts);
  return double(counts[(faults.size() - 1) / 2] + counts[upper]) / 2;
}

} // namespace tilefuzz::bench
