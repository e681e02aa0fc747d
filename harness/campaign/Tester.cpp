// Runs a program on each target, and hands its result to all who learn from it.

#include "harness/campaign/Tester.h"

#include "harness/campaign/Baseline.h"
#include "harness/campaign/KnownHangs.h"
#include "harness/run/SavedArtifact.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

/// The emulator needs no cubin, but ptxas still checks this share of the PTX.
static constexpr uint64_t assembleOneIn = 8;

void Tester::asTriage(const Rig &rig, llvm::function_ref<void()> task) {
  double seconds = -rig.spentSeconds();
  {
    CpuTimer timer(seconds);
    task();
  }
  tally.addTriage(seconds + rig.spentSeconds());
}

void Tester::tryProbe(Lane &lane, const Draw &draw) {
  Rig &rig = lane.targets[draw.rig];
  std::optional<Watchlist> watched = feedback.watchlistFor(rig);
  FailingCase tried{
      draw.program,
      rig.run(draw.program,
              {.assemble = true, .watched = watched ? &*watched : nullptr})};
  if (watched)
    feedback.learn(rig, tried, elapsed(), /*isStored=*/false);
  settle(lane, draw.rig, tried, "");
  tally.addReplayed(rig.setup(), tried.trial);
}

void Tester::tryProgram(Lane &lane, int number, int64_t index) {
  Draw draw = draws.next(number, lane.targets);
  Trial trial = tryOn(lane, draw.rig, draw, /*isCounted=*/true);
  trial.cpu.generate += draw.seconds;
  tally.add(draw.program, lane.targets[draw.rig].setup(), draw.origin, trial);
  if (draw.trial)
    return;

  for (size_t target = draw.rig + archs; target < lane.targets.size();
       target += archs)
    tally.addOnOtherTarget(lane.targets[target].setup(),
                           tryOn(lane, target, draw));
  if (trial.passed() && !draw.isSettled && options.varyOneIn != 0 &&
      index / archs % options.varyOneIn == 0) {
    varyLaunch(draw);
    if (!draws.isAvoided(lane.targets, draw))
      tally.addVariant(tryOn(lane, draw.rig, draw));
  }
}

/// A baseline must see each program's real verdict.
std::vector<std::shared_ptr<const Exemplar>>
Tester::hangsToAvoid(size_t target, const program::Program &program) const {
  if (!options.avoidsFindings || !options.baselines.empty())
    return {};
  return triages[target].hangsThatFit(program);
}

Trial Tester::tryOn(Lane &lane, size_t target, const Draw &draw,
                    bool isCounted) {
  Rig &rig = lane.targets[target];
  bool saves = isCounted && options.saveArtifacts;
  std::optional<Watchlist> watched = feedback.watchlistFor(rig);
  How how{.assemble =
              !rig.isOnEmulator() || saves || draw.dice % assembleOneIn == 0,
          .watched = watched ? &*watched : nullptr};
  FailingCase tried{programFor(rig, draw)};
  HurriedTrial outcome =
      draw.trial
          ? HurriedTrial{*draw.trial}
          : runPastKnownHangs(rig, tried.program, how,
                              hangsToAvoid(target, tried.program), draw.dice);
  tried.trial = std::move(outcome.trial);
  // A batch is replayed on a GPU, which such a kernel must not reach.
  if (saves && tried.trial.artifact && !tried.trial.isHarmful())
    writeFile(options.out / "artifacts" /
                  fmt::format("{}{}", draw.dice, artifactSuffix),
              SavedArtifact::from(rig, tried.program, *tried.trial.artifact)
                  .render());
  std::optional<double> rarity;
  if (target == draw.rig || watched)
    rarity = feedback.learn(rig, tried, elapsed(),
                            /*isStored=*/draw.trial || draw.isSettled);
  if (rarity && isCounted)
    source.learn(draw, *rarity, draw.seconds + tried.trial.cpu.total());
  std::string hit =
      settle(lane, target, tried, draw.seed ? std::to_string(*draw.seed) : "");
  if (target >= archs)
    return std::move(tried.trial);
  if (hit.empty())
    hit = outcome.hang;
  if (!hit.empty())
    draws.byArch()[target].learn(triages[target].exemplars());
  draws.byArch()[target].observe(tried.program, tried.trial, hit);
  return std::move(tried.trial);
}

bool Tester::isSettledBy(Rig &baseline, Lane &lane, size_t target,
                         const FailingCase &tried) {
  if (!isFinding(tried.trial.verdict)) {
    if (target < archs && !tried.trial.passed())
      noteIfBaselinePasses(baseline, tried, options.out, tally);
    return true;
  }
  bool isExcused = failsAlike(baseline, lane.targets[target], tried);
  if (isExcused)
    tally.addExcused(tried.trial);
  return isExcused;
}

/// Submits a failure, and gives the finding that it is known to hit. One that
/// no fresh worker repeats gives way to what they say, which may be another
/// failure.
std::string Tester::settle(Lane &lane, size_t target, FailingCase &tried,
                           const std::string &seed) {
  static constexpr int mostAttempts = 3;
  if (Rig *baseline = lane.baselineOf(target);
      baseline && isSettledBy(*baseline, lane, target, tried))
    return "";
  Intake::Result result;
  for (int attempt = 0; isFinding(tried.trial.verdict); ++attempt) {
    if (attempt == mostAttempts) {
      triages[target].saveUnconfirmed(tried);
      tried.trial.fail({program::Verdict::Inconclusive,
                        {},
                        "it fails in another stage each time"});
      break;
    }
    asTriage(lane.targets[target], [&] {
      result = triages[target].submit(lane.targets[target], tried, seed);
    });
    if (!result.overturned)
      break;
    result.overturned->cpu = tried.trial.cpu;
    tried.trial = std::move(*result.overturned);
  }
  return result.findingId;
}

} // namespace tilefuzz::harness
