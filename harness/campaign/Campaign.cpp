// Each lane is a thread with a compiler worker of its own. It takes a program
// all the way, triage included, so that no lane waits for another.

#include "harness/campaign/Campaign.h"

#include "harness/campaign/Capabilities.h"
#include "harness/campaign/Lanes.h"
#include "harness/campaign/Tally.h"
#include "harness/triage/SavedArtifact.h"
#include "harness/triage/Triage.h"
#include "harness/workers/Interrupt.h"
#include "program/Random.h"
#include "program/Text.h"
#include "reports/Json.h"

#include <fmt/format.h>

#include <sys/resource.h>

namespace tilefuzz::harness {
namespace {

/// The emulator needs no cubin, but ptxas still checks this share of the PTX.
constexpr uint64_t assembleOneIn = 8;

/// Of this process, and of the workers that have ended.
double totalCpuSeconds() {
  double total = 0;
  for (int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage = {};
    getrusage(who, &usage);
    for (const timeval &time : {usage.ru_utime, usage.ru_stime})
      total += double(time.tv_sec) + double(time.tv_usec) * 1e-6;
  }
  return total;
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
      : options(options), probes(given[0].target().info().failedProbes),
        chooser(options.programs),
        triage({options.out, options.minimize, [this] { return isPastGrace(); },
                options.onFinding}) {
    record.setup = given[0].setup();
    record.seed = options.programs.seed;
    for (const Rig &rig : given)
      record.lostCapabilities.merge(
          findLostCapabilities(options.out, rig.setup(), rig.target().info()));
    rigs.resize(options.jobs);
    for (std::vector<Rig> &lane : llvm::drop_begin(rigs))
      for (const Rig &rig : given)
        lane.push_back(rig.clone());
    rigs[0] = std::move(given);
  }

  reports::Campaign run() {
    lanes.run(
        options.jobs, [&](int lane) { work(rigs[lane]); },
        [&] {
          if (options.onProgress)
            options.onProgress(snapshot());
        });
    rigs.clear();
    triage.saveHits();
    reports::Campaign result = snapshot();
    result.interrupted = interrupted();
    result.cpuSeconds.other =
        std::max(totalCpuSeconds() - startCpu - result.cpuSeconds.total(), 0.0);
    writeFile(options.out / "summary.json", reports::render(result));
    return result;
  }

private:
  const CampaignOptions &options;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
  double startCpu = totalCpuSeconds();
  std::vector<program::Program> probes;
  reports::Campaign record;
  /// For each lane, one for each target.
  std::vector<std::vector<Rig>> rigs;
  Chooser chooser;
  Lanes lanes;
  Tally tally;
  Triage triage;
  std::atomic<size_t> nextProbe = 0;
  std::atomic<int64_t> nextProgram = 0;

  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         start)
        .count();
  }

  bool isOver() const {
    return lanes.shouldStop() ||
           (options.seconds && elapsed() >= *options.seconds);
  }

  /// A minimization that is under way may run a little past the end.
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
    now.findings = triage.findings();
    return now;
  }

  void work(std::vector<Rig> &lane) {
    for (size_t probe = 0;
         !isOver() && (probe = nextProbe++) < probes.size();) {
      lane[0].options().assemble = true;
      FailingCase tried{probes[probe], lane[0].run(probes[probe])};
      settle(lane[0], tried, "");
    }
    while (!isOver()) {
      int64_t index = nextProgram++;
      if (options.count && index >= *options.count)
        return;
      tryProgram(lane, index);
    }
  }

  void tryProgram(std::vector<Rig> &lane, int64_t index) {
    double generateSeconds = 0;
    Chosen chosen;
    {
      CpuTimer timer(generateSeconds);
      chosen = chooser.choose(index);
      // What is tested must be exactly what a saved file holds.
      chosen.program = program::parse(print(chosen.program));
      chosen.program.description =
          fmt::format("Generated from seed {}.", chosen.seed);
    }
    Trial trial = tryOn(lane[0], chosen, options.saveArtifacts);
    trial.cpu.generate = generateSeconds;
    tally.add(chosen.program, trial);

    for (Rig &other : llvm::drop_begin(lane))
      tally.addVariant(tryOn(other, chosen));
    if (trial.verdict == program::Verdict::Pass && options.varyOneIn != 0 &&
        index % options.varyOneIn == 0) {
      varyLaunch(chosen);
      tally.addVariant(tryOn(lane[0], chosen));
    }
  }

  Trial tryOn(Rig &rig, const Chosen &chosen, bool save = false) {
    rig.options().assemble =
        !rig.isOnEmulator() || save || chosen.seed % assembleOneIn == 0;
    FailingCase tried{chosen.program, rig.run(chosen.program)};
    if (save && tried.trial.artifact)
      writeFile(options.out / "artifacts" /
                    fmt::format("{}{}", chosen.seed, artifactSuffix),
                SavedArtifact::from(rig, tried.program, *tried.trial.artifact)
                    .render());
    settle(rig, tried, std::to_string(chosen.seed));
    return std::move(tried.trial);
  }

  /// Triages a failure. One that a fresh worker does not repeat gives way to
  /// what that worker says, which may be another failure.
  void settle(Rig &rig, FailingCase &tried, const std::string &seed) {
    reports::CpuSeconds cpu = tried.trial.cpu;
    for (int attempt = 0; isFinding(tried.trial.verdict); ++attempt) {
      if (attempt == 2) {
        tried.trial.verdict = program::Verdict::Inconclusive;
        tried.trial.message = "it fails in another way each time";
        break;
      }
      CpuTimer timer(cpu.triage);
      Triage::Result result = triage.submit(rig, tried, seed);
      cpu.triage += result.cpuSeconds;
      if (!result.overturned)
        break;
      tally.addUnconfirmed(tried.trial);
      tried.trial = std::move(*result.overturned);
    }
    tried.trial.cpu = cpu;
  }
};

} // namespace

reports::Campaign runCampaign(std::vector<Rig> rigs,
                              const CampaignOptions &options) {
  return Campaign(std::move(rigs), options).run();
}

} // namespace tilefuzz::harness
