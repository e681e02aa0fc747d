// Looks for a symptom, once or many times.

#include "harness/triage/Symptom.h"

#include "harness/triage/Signature.h"

namespace tilefuzz::harness {

static const How onDevice{.assemble = true};

static bool isWrongOnGpu(const Trial &trial) {
  return trial.onGpu && isSameKind(trial.verdict, program::Verdict::Mismatch);
}

Symptom Symptom::of(const Trial &trial) {
  using Where = How::Where;
  // The driver compiles PTX too, and can fail at it.
  if (trial.onGpu)
    return {trial, {.where = Where::DeviceAfterEmulator, .assemble = true}};
  return {trial,
          {.where = trial.ran() ? Where::Emulator : Where::Nowhere,
           .assemble = trial.place.stage == "ptxas"}};
}

bool Symptom::matches(const Trial &other) const {
  if (isUnsteady)
    return isFinding(other.verdict) && other.place.stage == trial.place.stage;
  return failsTheSameWay(trial, other);
}

std::optional<Trial>
Symptom::findIn(Rig &rig, const program::Program &program,
                llvm::function_ref<void(const Trial &)> watch) const {
  auto run = [&](const How &way) {
    Trial trial = rig.run(program, way);
    if (watch)
      watch(trial);
    return trial;
  };
  Trial found = run(how);
  for (int attempt = 1; found.passed() && attempt < tries; ++attempt)
    found = run(how);
  bool shows = matches(found) &&
               (curedBy.empty() || run(how.with(curedBy)).passed()) &&
               (despite.empty() || matches(run(how.with(despite)))) &&
               (!needsGpuToo || isWrongOnGpu(run(onDevice)));
  return shows ? std::optional(std::move(found)) : std::nullopt;
}

std::optional<Trial> wrongOnGpu(Rig &rig, const program::Program &program) {
  Trial trial = rig.run(program, onDevice);
  return isWrongOnGpu(trial) ? std::optional(std::move(trial)) : std::nullopt;
}

Reruns rerun(Rig &rig, const program::Program &program, const Symptom &symptom,
             int least, int most) {
  Symptom loose = symptom;
  loose.isUnsteady = !symptom.trial.ran();
  Reruns result;
  int looseFailures = 0;
  while (result.runs < (result.failures < result.runs ? most : least)) {
    rig.refresh();
    Trial trial = rig.run(program, symptom.how);
    bool shows = symptom.matches(trial);
    bool mustStop = trial.harmedGpu();
    ++result.runs;
    result.failures += shows;
    looseFailures += loose.matches(trial);
    if (shows || result.failures == 0)
      result.trial = std::move(trial);
    if (mustStop)
      break;
  }
  result.isUnsteady = looseFailures == result.runs && result.failures > 0 &&
                      result.failures < result.runs;
  // None like the first, and not all alike: the last one tells.
  if (looseFailures == result.runs && result.failures == 0 && result.runs > 1) {
    rig.refresh();
    result.isUnsteady =
        !failsTheSameWay(result.trial, rig.run(program, symptom.how));
  }
  return result;
}

} // namespace tilefuzz::harness
