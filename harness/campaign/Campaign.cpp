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

class Campaign {
public:
  Campaign(Rig first, const CampaignOptions &options)
      : options(options), probes(first.target().info().failedProbes),
        triage({options.out, options.minimize, [this] { return isPastGrace(); },
                options.onFinding}) {
    record.setup = first.setup();
    record.seed = options.seed;
    record.lostCapabilities =
        findLostCapabilities(options.out, record.setup, first.target().info());
    rigs.push_back(std::move(first));
    while (rigs.size() < options.jobs)
      rigs.push_back(rigs.front().clone());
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
  std::vector<Rig> rigs;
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
    now.findings = triage.findings();
    return now;
  }

  void work(Rig &rig) {
    for (size_t probe = 0;
         !isOver() && (probe = nextProbe++) < probes.size();) {
      rig.options().assemble = true;
      FailingCase tried{probes[probe], rig.run(probes[probe])};
      settle(rig, tried, "");
    }
    while (!isOver()) {
      int64_t index = nextProgram++;
      if (options.count && index >= *options.count)
        return;
      tryProgram(rig, programSeed(options.seed,
                                  index * options.shards + options.shard));
    }
  }

  void tryProgram(Rig &rig, uint64_t seed) {
    FailingCase tried;
    double generateSeconds = 0;
    {
      CpuTimer timer(generateSeconds);
      // What is tested must be exactly what a saved file holds.
      tried.program = program::parse(print(generate(seed, options.generator)));
      tried.program.description = fmt::format("Generated from seed {}.", seed);
    }
    rig.options().assemble = !rig.isOnEmulator() || options.saveArtifacts ||
                             seed % assembleOneIn == 0;
    tried.trial = rig.run(tried.program);
    tried.trial.cpu.generate = generateSeconds;
    if (options.saveArtifacts && tried.trial.artifact)
      writeFile(options.out / "artifacts" /
                    fmt::format("{}{}", seed, artifactSuffix),
                SavedArtifact::from(rig, tried.program, *tried.trial.artifact)
                    .render());
    settle(rig, tried, std::to_string(seed));
    tally.add(tried.program, tried.trial);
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

uint64_t programSeed(uint64_t campaignSeed, uint64_t index) {
  return program::Random(campaignSeed, index).next() >> 11;
}

reports::Campaign runCampaign(Rig rig, const CampaignOptions &options) {
  return Campaign(std::move(rig), options).run();
}

} // namespace tilefuzz::harness
