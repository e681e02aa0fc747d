// Each lane is a thread with a compiler worker of its own. It tries programs,
// and turns to the backlog of triage when the budget allows.

#include "harness/campaign/Campaign.h"

#include "harness/campaign/Baseline.h"
#include "harness/campaign/Budget.h"
#include "harness/campaign/Guide.h"
#include "harness/campaign/Lanes.h"
#include "harness/campaign/Tester.h"
#include "harness/store/Capabilities.h"
#include "harness/store/Journal.h"
#include "program/Text.h"
#include "reports/Text.h"

#include <ctime>
#include <malloc.h>

namespace tilefuzz::harness {
namespace {

using End = reports::Campaign::End;

/// A reduction that is paused sooner than this keeps nothing.
constexpr double deadlinesPerHang = 3;
constexpr double secondsPerCheckpoint = 5;
constexpr double secondsPerFeedbackSave = 60;

/// Of this process, and of the workers that have ended.
double totalCpuSeconds() {
  return double(std::clock()) / CLOCKS_PER_SEC + waitedSeconds();
}

std::vector<Arch> archsOf(llvm::ArrayRef<Rig> rigs) {
  std::vector<Arch> archs;
  for (const Rig &rig : rigs)
    if (!llvm::is_contained(archs, rig.targetChoice().arch))
      archs.push_back(rig.targetChoice().arch);
  return archs;
}

class Campaign {
public:
  Campaign(std::vector<Rig> given, const CampaignOptions &options)
      : options(options), archs(archsOf(given)),
        journal(options.out, sequenceOf(options.programs, archs),
                options.count != 0, options.knownFile),
        feedback(options.feedback, given, options.programs.seed,
                 std::bind_front(&Campaign::notify, this)),
        generated(programsFor(given, archs.size(), options.programs),
                  journal.drawnBefore(), options.jobs,
                  options.variesPasses ? given[0].target().info().optionalPasses
                                       : std::vector<std::string>()),
        source(chooseSource()),
        draws(source, options.out,
              llvm::ArrayRef(given).take_front(archs.size()),
              options.avoidsFindings),
        budget(options.triageShare, options.jobs, options.seconds),
        programsBegun(journal.triedBefore()) {
    record.started = journal.started();
    record.setup = given[0].setup();
    record.seed = options.programs.seed;
    record.drawsPrograms = options.count != 0;
    record.end = End::Unfinished;
    for (size_t arch = 0; arch < archs.size(); ++arch) {
      if (archs.size() > 1 && !options.source)
        record.archs.push_back({given[arch].setup()});
      addProbes(arch, given[arch].target().info());
    }
    openTriages(given);
    rigs.resize(options.jobs);
    rigs[0].targets = std::move(given);
    for (Lane &lane : llvm::drop_begin(rigs))
      for (const Rig &rig : rigs[0].targets)
        lane.targets.push_back(rig.clone());
    openBaselines();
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
      learnFindings();
      if (!options.baselines.empty())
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
  const CampaignOptions &options;
  std::vector<Arch> archs;
  Journal journal;
  Feedback feedback;
  double lastCheckpoint = 0;
  double lastFeedbackSave = 0;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
  double startCpu = totalCpuSeconds();
  /// Tried first: the probes that failed, and the given cases.
  std::vector<Draw> probes;
  reports::Campaign record;
  std::vector<Lane> rigs;
  /// One for each rig of a lane.
  std::deque<Intake> triages;
  std::vector<std::string> versions;
  GeneratedSource generated;
  std::optional<GuidedSource> guided;
  ProgramSource &source;
  SteeredDraws draws;
  Budget budget;
  Lanes lanes;
  Tally tally;
  Tester tester{options, archs.size(), triages, feedback,
                source,  draws,        tally,   [this] { return elapsed(); }};
  std::atomic<size_t> nextProbe = 0;
  std::atomic<int64_t> programsBegun;
  /// The kinds of failure in the last checkpoint that only the database holds.
  size_t savedProblems = 0;

  void notify(const std::vector<std::string> &notices) const {
    if (options.onNotices && !notices.empty())
      options.onNotices(notices);
  }

  ProgramSource &chooseSource() {
    if (options.source)
      return *options.source;
    if (!options.isGuided)
      return generated;
    // A run that resumes another must not repeat its mutants.
    return guided.emplace(
        generated, *options.feedback.pool,
        programSeed(programSeed(options.programs.seed, ~options.programs.shard),
                    journal.triedBefore()));
  }

  void addProbes(size_t arch, const TargetInfo &info) {
    for (const program::Program &each : info.failedProbes)
      probes.push_back({.program = each, .rig = arch});
    for (program::Program each : options.cases) {
      // A case may skip the passes of another compiler.
      each.skippedPasses = skippedOn(info, each);
      probes.push_back({.program = program::parse(print(each)), .rig = arch});
    }
  }

  void openTriages(llvm::ArrayRef<Rig> given) {
    KnownFile known = journal.knownFile();
    notify(known.notices());
    for (auto [index, rig] : llvm::enumerate(given)) {
      record.lostCapabilities.merge(
          findLostCapabilities(options.out, rig.setup(), rig.target().info()));
      size_t namesakes = llvm::count_if(given, [&](const Rig &other) {
        return other.setup().name == rig.setup().name;
      });
      bool isFirstArch = index % archs.size() == 0;
      triages.emplace_back(
          Intake::Options{.earlier = {.out = options.out,
                                      .known = known.exemplars(),
                                      .hasNamesake = namesakes > archs.size(),
                                      .archs = archs,
                                      .isFirstArch = isFirstArch},
                          .causes = options.causes,
                          .isOutOfTime = [this] { return isPastGrace(); },
                          .onFinding = options.onFinding,
                          .onUnconfirmed =
                              std::bind_front(&Tally::addUnconfirmed, &tally),
                          .sibling = isFirstArch ? nullptr : &triages.back()},
          rig);
      versions.push_back(versionOf(rig.setup()));
      notify(triages.back().takeNotices());
    }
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
    now.steeredAway = draws.steeredAway();
    now.coverage = feedback.coverage();
    for (size_t first = 0; first < triages.size(); first += archs.size())
      llvm::append_range(now.findings, triages[first].findings());
    // An old finding's first hit is its repro. No further one was excused.
    for (const reports::Finding &finding : now.findings)
      if (!options.baselines.empty() && finding.hits > 1 &&
          !llvm::is_contained(now.regressions, finding.id))
        now.regressions.push_back(finding.id);
    return now;
  }

  void openBaselines() {
    for (auto [baseline, tested] :
         llvm::zip(options.baselines, rigs[0].targets)) {
      for (Lane &lane : rigs)
        lane.baselines.push_back(baseline.clone());
      record.baseline = nameAndRelease(baseline.setup());
      for (const auto &[feature, reason] : tested.target().info().unsupported)
        if (!baseline.target().info().unsupported.contains(feature))
          record.lostCapabilities.emplace(feature, reason);
    }
  }

  void checkpoint(const reports::Campaign &now) {
    std::vector<Sighting> sightings;
    for (auto [index, triage, version] : llvm::enumerate(triages, versions)) {
      if (index % archs.size() == 0)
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
          if (now.seconds - lastFeedbackSave >= secondsPerFeedbackSave) {
            feedback.save();
            lastFeedbackSave = now.seconds;
            // Each lane's heap would stay as large as its largest program.
            malloc_trim(0);
          }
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
    feedback.save();
    if (end != End::Unfinished)
      llvm::for_each(draws.byArch(), std::mem_fn(&Steering::save));
    return result;
  }

  void retryEarlier(Lane &lane) {
    for (auto [triage, rig] : llvm::zip_equal(triages, lane.targets))
      tester.asTriage(rig, [&] {
        for (std::optional<Trial> trial;
             !lanes.shouldStop() && (trial = triage.retryEarlier(rig));)
          tally.addReplayed(rig.setup(), *trial);
      });
  }

  /// A gate that is run again in its folder must fail again.
  void findOldRegressions(Lane &lane) {
    lanes.run(1, [&](int) {
      for (auto [index, triage, rig] : llvm::enumerate(triages, lane.targets))
        for (const auto &old : triage.exemplars())
          if (const reports::Finding &finding = old->stored.finding;
              !failsAlike(*lane.baselineOf(index), rig,
                          {old->repro, runFor(finding, rig, old->repro)}))
            record.regressions.push_back(finding.id);
    });
  }

  void work(Lane &lane) {
    for (auto [triage, rig] : llvm::zip_equal(triages, lane.targets))
      tester.asTriage(rig, [&] {
        while (triage.submitChanged(rig))
          continue;
      });
    for (size_t probe = 0; !isOver() && (probe = nextProbe++) < probes.size();)
      tester.tryProbe(lane, probes[probe]);
    while (!isOver()) {
      double cost = deadlinesPerHang * lane.targets[0].timeout();
      Hangs hangs =
          budget.spare(elapsed()) >= cost ? Hangs::MayBeTaken : Hangs::Wait;
      if (hasBacklog(hangs) && budget.enter(elapsed())) {
        diagnose(lane, hangs, [&] {
          return isPastGrace() || (hasProgramsLeft() && !isOver() &&
                                   budget.isOverdrawn(elapsed()));
        });
        budget.leave(elapsed());
      } else if (int64_t index = programsBegun++;
                 index < options.count.value_or(INT64_MAX)) {
        tester.tryProgram(lane, static_cast<int>(&lane - rigs.data()), index);
      } else {
        break;
      }
    }
    while (!isPastGrace()) {
      Hangs hangs = isOver() ? Hangs::Wait : Hangs::MayBeTaken;
      if (!hasBacklog(hangs))
        break;
      diagnose(lane, hangs, [&] { return isPastGrace(); });
    }
  }

  bool hasProgramsLeft() const {
    return programsBegun < options.count.value_or(INT64_MAX);
  }

  bool hasBacklog(Hangs hangs) const {
    return options.triageShare > 0 &&
           llvm::any_of(triages, [&](const Intake &triage) {
             return triage.hasBacklog(hangs);
           });
  }

  void diagnose(Lane &lane, Hangs hangs,
                const std::function<bool()> &shouldStop) {
    for (auto [triage, rig] : llvm::zip_equal(triages, lane.targets))
      tester.asTriage(rig,
                      [&] { triage.diagnoseNext(rig, hangs, shouldStop); });
    learnFindings();
  }

  void learnFindings() {
    for (auto [steering, triage] : llvm::zip(draws.byArch(), triages))
      steering.learn(triage.exemplars());
  }
};

} // namespace

reports::Campaign runCampaign(std::vector<Rig> rigs,
                              const CampaignOptions &options) {
  return Campaign(std::move(rigs), options).run();
}

} // namespace tilefuzz::harness
