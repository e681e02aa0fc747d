// Each lane is a thread with a compiler worker of its own. It tries programs,
// and turns to the backlog of triage when the budget allows.

#include "harness/campaign/Campaign.h"

#include "harness/campaign/Baseline.h"
#include "harness/campaign/Budget.h"
#include "harness/campaign/Lanes.h"
#include "harness/campaign/Steering.h"
#include "harness/campaign/Tally.h"
#include "harness/run/SavedArtifact.h"
#include "harness/store/Capabilities.h"
#include "harness/store/Intake.h"
#include "harness/store/Journal.h"
#include "program/Analysis.h"
#include "program/Random.h"
#include "program/Text.h"

#include <fmt/format.h>

#include "reports/Text.h"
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
void varyLaunch(Draw &chosen) {
  program::Random random(chosen.seed.value_or(0), /*stream=*/1);
  program::Launch &launch = chosen.program.launch;
  std::set<std::string> names = features(chosen.program);
  // Roles, and the tensor cores of a large dot, go to groups of four warps.
  int least =
      names.contains("for.specialize") || names.contains("dot.large") ? 4 : 1;
  bool doubles =
      launch.warps <= least || (launch.warps < 8 && random.chance(0.5));
  launch.warps = doubles ? launch.warps * 2 : launch.warps / 2;
  launch.stages = 1 + static_cast<int>(launch.stages + random.below(3)) % 4;
  chosen.program.description += " Its launch was then changed.";
}

/// A feature is worth drawing if any of the targets takes it, and soon enough.
Chooser::Options programsFor(llvm::ArrayRef<Rig> rigs,
                             Chooser::Options programs) {
  std::multiset<std::string> votes;
  for (const Rig &rig : rigs)
    votes.merge(shunnedBy(rig.target().info()));
  for (const std::string &feature : votes)
    if (votes.count(feature) == rigs.size())
      programs.shunned.insert(feature);
  return programs;
}

class Campaign {
public:
  Campaign(std::vector<Rig> given, const CampaignOptions &options)
      : options(options), journal(options.out, sequenceOf(options.programs),
                                  options.count != 0, options.knownFile),
        probes(given[0].target().info().failedProbes),
        generated(programsFor(given, options.programs), journal.drawnBefore(),
                  options.jobs,
                  options.variesPasses ? given[0].target().info().optionalPasses
                                       : std::vector<std::string>()),
        source(options.source ? *options.source : generated),
        budget(options.triageShare, options.jobs, options.seconds),
        programsBegun(journal.triedBefore()) {
    for (program::Program each : options.cases) {
      // A case may skip the passes of another compiler.
      each.skippedPasses = skippedOn(given[0].target().info(), each);
      probes.push_back(program::parse(print(each)));
    }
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
      triages.emplace_back(Intake::Options{.out = options.out,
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
    if (options.baseline)
      openBaseline();
    for (Lane &lane : llvm::drop_begin(rigs)) {
      for (const Rig &rig : rigs[0].targets)
        lane.targets.push_back(rig.clone());
      if (rigs[0].baseline)
        lane.baseline = rigs[0].baseline->clone();
    }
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
      for (Intake &triage : triages)
        notify(triage.takeNotices());
      if (options.baseline)
        findOldRegressions(rigs[0]);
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
  };

  const CampaignOptions &options;
  Journal journal;
  double lastCheckpoint = 0;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
  double startCpu = totalCpuSeconds();
  /// Tried first: the probes that failed, and the given cases.
  std::vector<program::Program> probes;
  reports::Campaign record;
  std::vector<Lane> rigs;
  /// One for each target.
  std::deque<Intake> triages;
  std::vector<std::string> versions;
  GeneratedSource generated;
  ProgramSource &source;
  Steering steering;
  Budget budget;
  Lanes lanes;
  Tally tally;
  std::atomic<size_t> nextProbe = 0;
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
    now.featurePairs = source.featurePairs();
    now.steeredAway = steeredAway;
    for (const Intake &triage : triages)
      llvm::append_range(now.findings, triage.findings());
    // An old finding's first hit is its repro. No further one was excused.
    for (const reports::Finding &finding : now.findings)
      if (options.baseline && finding.hits > 1 &&
          !llvm::is_contained(now.regressions, finding.id))
        now.regressions.push_back(finding.id);
    return now;
  }

  void openBaseline() {
    const Rig &tested = rigs[0].targets[0];
    const Rig &baseline = rigs[0].baseline.emplace(options.baseline->clone());
    record.baseline = nameAndRelease(baseline.setup());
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
    journal.checkpoint(now, std::move(sightings), source.progress());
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

  /// A gate that is run again in its folder must fail again.
  void findOldRegressions(Lane &lane) {
    lanes.run(1, [&](int) {
      for (auto [triage, rig] : llvm::zip_equal(triages, lane.targets))
        for (const auto &old : triage.exemplars())
          if (const reports::Finding &finding = old->stored.finding;
              !failsAlike(*lane.baseline, rig,
                          {old->repro, runFor(finding, rig, old->repro)}))
            record.regressions.push_back(finding.id);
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
        tryProgram(lane, index);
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
           llvm::any_of(triages, std::mem_fn(&Intake::hasBacklog));
  }

  void diagnose(Lane &lane, const std::function<bool()> &shouldStop) {
    for (auto [triage, rig] : llvm::zip_equal(triages, lane.targets))
      asTriage(rig, [&] { triage.diagnoseNext(rig, shouldStop); });
    steering.learn(triages[0].findings());
  }

  void tryProgram(Lane &lane, int64_t index) {
    Draw draw =
        source.next(static_cast<int>(&lane - rigs.data()), lane.targets,
                    [&](const program::Program &program, uint64_t seed) {
                      bool avoids = options.avoidsFindings &&
                                    steering.avoids(features(program), seed);
                      steeredAway += avoids;
                      return avoids;
                    });
    Trial trial = tryOn(lane, draw.rig, draw, options.saveArtifacts);
    trial.cpu.generate += draw.seconds;
    tally.add(draw.program, trial);
    if (draw.trial)
      return;

    for (size_t target = 1; target < lane.targets.size(); ++target)
      tally.addOnOtherTarget(lane.targets[target].setup(),
                             tryOn(lane, target, draw));
    if (trial.passed() && options.varyOneIn != 0 &&
        index % options.varyOneIn == 0) {
      varyLaunch(draw);
      tally.addVariant(tryOn(lane, 0, draw));
    }
  }

  Trial tryOn(Lane &lane, size_t target, const Draw &draw, bool save = false) {
    Rig &rig = lane.targets[target];
    uint64_t seed = draw.seed.value_or(0);
    How how{.assemble =
                !rig.isOnEmulator() || save || seed % assembleOneIn == 0};
    FailingCase tried{draw.program,
                      draw.trial ? *draw.trial : rig.run(draw.program, how)};
    // A batch is replayed on a GPU, which such a kernel must not reach.
    if (save && tried.trial.artifact && !tried.trial.isHarmful())
      writeFile(options.out / "artifacts" /
                    fmt::format("{}{}", seed, artifactSuffix),
                SavedArtifact::from(rig, tried.program, *tried.trial.artifact)
                    .render());
    std::string hit =
        settle(lane, target, tried, draw.seed ? std::to_string(seed) : "");
    if (target != draw.rig)
      return std::move(tried.trial);
    if (!hit.empty())
      steering.learn(triages[target].findings());
    steering.observe(features(draw.program), hit);
    if (options.pool && tried.trial.passed() && !tried.trial.coverage.empty())
      options.pool->offer(print(draw.program), tried.trial.coverage);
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
    Intake::Result result;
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
