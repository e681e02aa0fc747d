// Each lane is a thread with a compiler worker of its own. It tries programs,
// and turns to the backlog of triage when the budget allows.

#include "harness/campaign/Campaign.h"

#include "harness/campaign/Baseline.h"
#include "harness/campaign/Budget.h"
#include "harness/campaign/Capabilities.h"
#include "harness/campaign/Journal.h"
#include "harness/campaign/Lanes.h"
#include "harness/campaign/Steering.h"
#include "harness/campaign/Tally.h"
#include "harness/libfuzzer/Scout.h"
#include "harness/triage/SavedArtifact.h"
#include "harness/triage/Triage.h"
#include "program/Analysis.h"
#include "program/Random.h"
#include "program/SkippedPasses.h"
#include "program/Text.h"

#include <fmt/format.h>

#include <ctime>

namespace tilefuzz::harness {
namespace {

using End = reports::Campaign::End;

/// The emulator needs no cubin, but ptxas still checks this share of the PTX.
constexpr uint64_t assembleOneIn = 8;
constexpr double secondsPerCheckpoint = 5;

/// Of this process, and of the workers that have ended.
double totalCpuSeconds() {
  return double(std::clock()) / CLOCKS_PER_SEC + waitedSeconds();
}

/// Warps only double or halve, which keeps a thread's share of a tile bounded.
void varyLaunch(Chosen &chosen) {
  program::Random random(chosen.seed, /*stream=*/1);
  program::Launch &launch = chosen.program.launch;
  bool doubles = launch.warps == 1 || (launch.warps < 8 && random.chance(0.5));
  launch.warps = doubles ? launch.warps * 2 : launch.warps / 2;
  launch.stages = 1 + static_cast<int>(launch.stages + random.below(3)) % 4;
  chosen.program.description += " Its launch was then changed.";
}

class Campaign {
public:
  Campaign(std::vector<Rig> given, const CampaignOptions &options)
      : options(options), journal(options.out, options.programs,
                                  options.count != 0, options.knownFile),
        probes(given[0].target().info().failedProbes),
        chooser(options.programs, journal.drawnBefore(),
                /*ahead=*/options.jobs - 1),
        budget(options.triageShare, options.jobs, options.seconds),
        programsBegun(journal.triedBefore()) {
    for (program::Program each : options.cases) {
      // A case may skip the passes of another compiler.
      setSkippedPasses(each, skippedOn(given[0].target().info(), each));
      probes.push_back(program::parse(print(each)));
    }
    if (options.variesPasses)
      passesToVary = given[0].target().info().optionalPasses;
    record.started = journal.started();
    record.setup = given[0].setup();
    record.seed = options.programs.seed;
    record.drawsPrograms = options.count != 0;
    record.end = End::Unfinished;
    KnownFile known = journal.knownFile();
    notify(known.notices());
    for (const Rig &rig : given) {
      record.lostCapabilities.merge(
          findLostCapabilities(options.out, rig.setup(), rig.target().info()));
      bool hasNamesake = llvm::count_if(given, [&](const Rig &other) {
                           return other.setup().name == rig.setup().name;
                         }) > 1;
      triages.emplace_back(Triage::Options{.out = options.out,
                                           .known = known.exemplars(),
                                           .onFinding = options.onFinding,
                                           .onUnconfirmed = std::bind_front(
                                               &Tally::addUnconfirmed, &tally),
                                           .hasNamesake = hasNamesake},
                           rig);
      versions.push_back(versionOf(rig.setup()));
      notify(triages.back().takeNotices());
    }
    rigs.resize(options.jobs);
    rigs[0].targets = std::move(given);
    if (!options.baseline.empty())
      openBaseline();
    for (Lane &lane : llvm::drop_begin(rigs)) {
      for (const Rig &rig : rigs[0].targets)
        lane.targets.push_back(rig.clone());
      if (rigs[0].baseline)
        lane.baseline = rigs[0].baseline->clone();
    }
    for (int lane = 0; options.guide && lane < options.jobs; ++lane)
      rigs[lane].scout.emplace(*options.guide, lane);
  }

  reports::Campaign run() {
    // Whoever reads the summary after a kill must not find the last run's.
    reports::Campaign begun = snapshot();
    checkpoint(begun);
    journal.publish(begun);
    if (options.onBegun)
      options.onBegun();
    try {
      onEachLane(&Campaign::retryEarlier);
      for (Triage &triage : triages)
        notify(triage.takeNotices());
      // Old hangs take a deadline each, which must not use up the night.
      start = std::chrono::steady_clock::now();
      lastCheckpoint = 0;
      onEachLane(&Campaign::work);
    } catch (const std::exception &) {
      conclude(End::Unfinished);
      throw;
    }
    return conclude(wasCutShort() ? End::Stopped : End::Completed);
  }

private:
  struct Lane {
    std::vector<Rig> targets;
    std::optional<Rig> baseline;
    std::optional<Scout> scout;
  };

  const CampaignOptions &options;
  Journal journal;
  double lastCheckpoint = 0;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
  double startCpu = totalCpuSeconds();
  /// Tried first: the probes that failed, and the given cases.
  std::vector<program::Program> probes;
  std::vector<std::string> passesToVary;
  reports::Campaign record;
  std::vector<Lane> rigs;
  /// One for each target.
  std::deque<Triage> triages;
  std::vector<std::string> versions;
  Chooser chooser;
  Steering steering;
  Budget budget;
  Lanes lanes;
  Tally tally;
  std::atomic<size_t> nextProbe = 0;
  std::atomic<int64_t> nextChoice = 0;
  std::atomic<int64_t> programsBegun;
  std::atomic<int64_t> steeredAway = 0;
  /// The kinds of failure in the last checkpoint that only the database holds.
  size_t savedProblems = 0;

  void notify(const std::vector<std::string> &notices) const {
    if (options.onNotices && !notices.empty())
      options.onNotices(notices);
  }

  /// A signal is the usual end of a run that has no other, but a shard's share
  /// is never done by it.
  bool wasCutShort() const {
    if (!lanes.shouldStop())
      return false;
    if (!options.seconds && !options.count)
      return options.programs.shards > 1;
    int64_t tried = journal.triedBefore() + snapshot().programs;
    return !(options.seconds && elapsed() >= *options.seconds) &&
           !(record.drawsPrograms && options.count && tried >= *options.count);
  }

  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         start)
        .count();
  }

  bool isOver() const {
    return lanes.shouldStop() ||
           (options.seconds && elapsed() >= *options.seconds);
  }

  /// Triage may run a little past the end.
  bool isPastGrace() const {
    return lanes.shouldStop() ||
           (options.seconds &&
            elapsed() >= *options.seconds +
                             std::clamp(*options.seconds / 10, 5.0, 60.0));
  }

  reports::Campaign snapshot() const {
    reports::Campaign now = record;
    tally.copyTo(now);
    now.seconds = elapsed();
    now.featurePairs = chooser.pairsTried();
    now.steeredAway = steeredAway;
    for (const Triage &triage : triages)
      llvm::append_range(now.findings, triage.findings());
    return now;
  }

  void openBaseline() {
    const Rig &tested = rigs[0].targets[0];
    const Rig &baseline =
        rigs[0].baseline.emplace(tested.withTarget(options.baseline));
    for (const auto &[feature, reason] : tested.target().info().unsupported)
      if (!baseline.target().info().unsupported.contains(feature))
        record.lostCapabilities.emplace(feature, reason);
  }

  void checkpoint(const reports::Campaign &now) {
    std::vector<Sighting> sightings;
    for (auto [triage, version] : llvm::zip_equal(triages, versions)) {
      for (const reports::Finding &finding : triage.findings())
        sightings.push_back({finding.id, finding.hits, version});
      for (const std::string &id : triage.passing())
        sightings.push_back({id, 0, version});
    }
    // Each lane may have been in the middle of a program.
    int64_t drawn = std::max<int64_t>(nextChoice - options.jobs, 0);
    journal.checkpoint(now, std::move(sightings), drawn);
    lastCheckpoint = now.seconds;
    savedProblems = now.unconfirmed.size() + now.lostCapabilities.size();
  }

  void onEachLane(void (Campaign::*task)(Lane &)) {
    lanes.run(
        options.jobs, [&](int lane) { (this->*task)(rigs[lane]); },
        [&] {
          reports::Campaign now = snapshot();
          if (now.seconds - lastCheckpoint >= secondsPerCheckpoint ||
              now.unconfirmed.size() + now.lostCapabilities.size() >
                  savedProblems)
            checkpoint(now);
          if (options.onProgress)
            options.onProgress(now);
        });
  }

  reports::Campaign conclude(End end) {
    for (auto [triage, rig] : llvm::zip_equal(triages, rigs[0].targets))
      triage.finish(rig);
    rigs.clear();
    reports::Campaign result = snapshot();
    result.interrupted = lanes.shouldStop();
    result.cpuSeconds.other =
        std::max(totalCpuSeconds() - startCpu - result.cpuSeconds.total(), 0.0);
    result.end = end;
    checkpoint(result);
    journal.publish(result);
    return result;
  }

  /// Counts the CPU time of `task`, here and in the rig's workers, as triage.
  void asTriage(const Rig &rig, llvm::function_ref<void()> task) {
    double seconds = -rig.spentSeconds();
    {
      CpuTimer timer(seconds);
      task();
    }
    tally.addTriage(seconds + rig.spentSeconds());
  }

  void retryEarlier(Lane &lane) {
    for (auto [triage, rig] : llvm::zip_equal(triages, lane.targets))
      asTriage(rig, [&] {
        for (std::optional<Trial> trial;
             !lanes.shouldStop() && (trial = triage.retryEarlier(rig));)
          tally.addReplayed(rig.setup(), *trial);
      });
  }

  void work(Lane &lane) {
    for (auto [triage, rig] : llvm::zip_equal(triages, lane.targets))
      asTriage(rig, [&] {
        while (triage.submitChanged(rig))
          continue;
      });
    for (size_t probe = 0;
         !isOver() && (probe = nextProbe++) < probes.size();) {
      FailingCase tried{probes[probe],
                        lane.targets[0].run(probes[probe], {.assemble = true})};
      settle(lane, 0, tried, "");
      tally.addReplayed(lane.targets[0].setup(), tried.trial);
    }
    while (!isOver()) {
      if (hasBacklog() && budget.enter(elapsed())) {
        diagnose(lane, [&] {
          return isPastGrace() || (hasProgramsLeft() && !isOver() &&
                                   budget.isOverdrawn(elapsed()));
        });
        budget.leave(elapsed());
      } else if (int64_t index = programsBegun++;
                 index < options.count.value_or(INT64_MAX)) {
        lane.scout ? tryGuided(lane) : tryProgram(lane, index);
      } else {
        break;
      }
    }
    while (hasBacklog() && !isPastGrace())
      diagnose(lane, [&] { return isPastGrace(); });
  }

  bool hasProgramsLeft() const {
    return programsBegun < options.count.value_or(INT64_MAX);
  }

  bool hasBacklog() const {
    return options.triageShare > 0 &&
           llvm::any_of(triages, std::mem_fn(&Triage::hasBacklog));
  }

  void diagnose(Lane &lane, const std::function<bool()> &shouldStop) {
    for (auto [triage, rig] : llvm::zip_equal(triages, lane.targets))
      asTriage(rig, [&] { triage.diagnoseNext(rig, shouldStop); });
    steering.learn(triages[0].findings());
  }

  Chosen choose() {
    Chosen chosen = chooser.choose(nextChoice++);
    while (options.avoidsFindings &&
           steering.avoids(features(chosen.program), chosen.seed)) {
      ++steeredAway;
      chosen = chooser.choose(nextChoice++);
    }
    // What is tested must be exactly what a saved file holds.
    if (options.programs.parents.empty())
      chosen.program.description =
          fmt::format("Generated from seed {}.", chosen.seed);
    // A mutant's parent is chosen by the very number that would choose its
    // passes.
    uint64_t passSeed =
        options.programs.parents.empty() ? chosen.seed : ~chosen.seed;
    setSkippedPasses(chosen.program,
                     program::drawSkippedPasses(passSeed, passesToVary));
    chosen.program = program::parse(print(chosen.program));
    return chosen;
  }

  void tryProgram(Lane &lane, int64_t index) {
    double generateSeconds = 0;
    Chosen chosen;
    {
      CpuTimer timer(generateSeconds);
      chosen = choose();
    }
    Trial trial = tryOn(lane, 0, chosen, options.saveArtifacts);
    trial.cpu.generate = generateSeconds;
    tally.add(chosen.program, trial);

    for (size_t target = 1; target < lane.targets.size(); ++target)
      tally.addOnOtherTarget(lane.targets[target].setup(),
                             tryOn(lane, target, chosen));
    if (trial.passed() && options.varyOneIn != 0 &&
        index % options.varyOneIn == 0) {
      varyLaunch(chosen);
      tally.addVariant(tryOn(lane, 0, chosen));
    }
  }

  void tryGuided(Lane &lane) {
    auto [tried, target] = lane.scout->next(
        lane.targets, [&](const program::Program &program, uint64_t seed) {
          bool avoids = options.avoidsFindings &&
                        steering.avoids(features(program), seed);
          steeredAway += avoids;
          return avoids;
        });
    std::string hit = settle(lane, target, tried, "");
    if (!hit.empty())
      steering.learn(triages[target].findings());
    Features names = features(tried.program);
    steering.observe(names, hit);
    chooser.note(names);
    tally.add(tried.program, tried.trial);
  }

  Trial tryOn(Lane &lane, size_t target, const Chosen &chosen,
              bool save = false) {
    Rig &rig = lane.targets[target];
    How how{.assemble = !rig.isOnEmulator() || save ||
                        chosen.seed % assembleOneIn == 0};
    FailingCase tried{chosen.program, rig.run(chosen.program, how)};
    // A batch is replayed on a GPU, which such a kernel must not reach.
    if (save && tried.trial.artifact && !tried.trial.isHarmful())
      writeFile(options.out / "artifacts" /
                    fmt::format("{}{}", chosen.seed, artifactSuffix),
                SavedArtifact::from(rig, tried.program, *tried.trial.artifact)
                    .render());
    std::string hit = settle(lane, target, tried, std::to_string(chosen.seed));
    if (target == 0 && !hit.empty())
      steering.learn(triages[0].findings());
    if (target == 0)
      steering.observe(features(chosen.program), hit);
    return std::move(tried.trial);
  }

  bool isSettledByBaseline(Lane &lane, size_t target,
                           const FailingCase &tried) {
    const Trial &trial = tried.trial;
    if (isFinding(trial.verdict)) {
      bool isExcused = failsAlike(*lane.baseline, lane.targets[target], tried);
      if (isExcused)
        tally.addExcused(trial);
      return isExcused;
    }
    if (target == 0 && !trial.passed() &&
        trial.verdict != program::Verdict::Invalid &&
        passesOn(*lane.baseline, tried.program)) {
      std::filesystem::path file = std::filesystem::path("regressions") /
                                   fmt::format("{}.tile", name(trial.verdict));
      tally.addRegression(trial, [&] {
        storeFile(options.out / file, print(tried.program));
        return file.string();
      });
    }
    return true;
  }

  /// Submits a failure, and gives the finding that it is known to hit. One that
  /// no fresh worker repeats gives way to what they say, which may be another
  /// failure.
  std::string settle(Lane &lane, size_t target, FailingCase &tried,
                     const std::string &seed) {
    static constexpr int mostAttempts = 3;
    if (lane.baseline && isSettledByBaseline(lane, target, tried))
      return "";
    Triage::Result result;
    for (int attempt = 0; isFinding(tried.trial.verdict); ++attempt) {
      if (attempt == mostAttempts) {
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
};

} // namespace

reports::Campaign runCampaign(std::vector<Rig> rigs,
                              const CampaignOptions &options) {
  return Campaign(std::move(rigs), options).run();
}

} // namespace tilefuzz::harness
