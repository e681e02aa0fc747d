// `tilefuzz fuzz` and `tilefuzz gen`.

#include "harness/campaign/Campaign.h"
#include "harness/campaign/Corpus.h"
#include "harness/campaign/Journal.h"
#include "harness/cli/Case.h"
#include "harness/cli/Commands.h"
#include "harness/cli/Console.h"
#include "harness/cli/NamedTargets.h"
#include "harness/cli/Outputs.h"
#include "harness/libfuzzer/Rigs.h"
#include "harness/libfuzzer/Scout.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>

#include <random>

namespace tilefuzz::harness {

/// A case that cannot be mutated is left out, unless all are so.
static std::vector<generator::Mutator> readParents(const Arguments &arguments) {
  std::vector<generator::Mutator> parents;
  if (arguments.from.empty())
    return parents;
  for (const std::filesystem::path &file : findFiles(arguments.from, ".tile")) {
    program::Program parent = program::parseFile(file);
    try {
      parents.emplace_back(std::move(parent), file.filename().string());
    } catch (const InputError &error) {
      showNotices(
          {fmt::format("{} is left out: {}", file.string(), error.what())});
    }
  }
  if (parents.empty())
    throw InputError("none of the cases of --from can be mutated");
  return parents;
}

ExitStatus genCommand(const Arguments &arguments) {
  emitResult(
      print(draw(*arguments.seed, readParents(arguments), arguments.generator)),
      arguments.output);
  return ExitStatus::Clean;
}

static bool isGuided(const Arguments &arguments) {
  return arguments.engine == "libfuzzer";
}

static std::vector<Rig> openRigs(const Arguments &arguments) {
  if (isGuided(arguments)) {
    if (!arguments.otherTargets.empty() || arguments.saveArtifacts)
      throw InputError("--engine libfuzzer has no --also or --save-artifacts; "
                       "use them in a campaign with --from DIR/corpus");
    if (!arguments.baseline.empty() && arguments.rigChoice().target.arch == 0)
      throw InputError("--engine libfuzzer needs --arch with --baseline, which "
                       "runs on one architecture");
    // A misspelt feature should be refused here, and not in a worker.
    generator::generate(0, arguments.generator);
    return openGuidedRigs(arguments.rigChoice());
  }
  std::vector<Rig> rigs;
  rigs.emplace_back(arguments.rigChoice());
  for (const std::string &spec : arguments.otherTargets)
    rigs.push_back(rigs[0].withTarget(spec));
  for (const Rig &rig : rigs)
    showNotices(rig.notices());
  return rigs;
}

/// The cases of `--from` join the corpus, and the chooser draws nothing.
static reports::Campaign runGuided(const Arguments &arguments,
                                   std::vector<Rig> rigs,
                                   CampaignOptions options) {
  Chooser::Options &programs = options.programs;
  std::vector<program::Program> seeds = std::exchange(options.cases, {});
  programs.parents.clear();
  programs.candidates = 0;
  uint64_t seed = programSeed(programs.seed, programs.shard);
  std::vector<std::string> notices;
  Pool pool(options.out / "corpus", seeds, seed, notices);
  if (arguments.arch == 0)
    notices.emplace_back("some programs are compiled for sm_80 and sm_89");
  showNotices(notices);
  Guide guide{fuzzerCommand(arguments.rigChoice(), programs.generator,
                            options.variesPasses),
              pool, seed};
  options.guide = &guide;
  reports::Campaign campaign = runCampaign(std::move(rigs), options);
  showNotices({pool.describe()});
  return campaign;
}

/// The folder may be what kept the run from starting, and then takes no note.
static void noteFailedStart(const Arguments &arguments) {
  try {
    Journal::noteFailedStart(arguments.out, arguments.count != 0);
  } catch (const std::exception &) {
    return;
  }
}

static reports::Campaign fuzz(const Arguments &arguments, bool &hasBegun) {
  std::vector<Rig> rigs = openRigs(arguments);
  for (const Rig &rig : rigs)
    if (reports::Setup setup = rig.setup(); setup.namesProgram())
      noteNamedByUser(setup.target);
  Progress progress;
  CampaignOptions options{
      .programs = {.seed = arguments.seed ? *arguments.seed
                                          : std::random_device()(),
                   .shard = arguments.shard,
                   .shards = arguments.shards,
                   .generator = arguments.generator,
                   .parents = readParents(arguments)},
      .seconds = arguments.seconds,
      .count = arguments.count,
      .jobs = arguments.jobs,
      .varyOneIn = arguments.varyOneIn,
      .variesPasses = arguments.varyPasses,
      .out = arguments.out,
      .knownFile = arguments.knownFile,
      .baseline = arguments.baseline,
      .triageShare = arguments.minimize ? arguments.triagePercent / 100.0 : 0,
      .avoidsFindings = arguments.steer,
      .saveArtifacts = arguments.saveArtifacts};
  for (const generator::Mutator &mutator : options.programs.parents)
    options.cases.push_back(mutator.parent());
  if (!arguments.steer)
    options.programs.candidates = 1;
  options.onNotices = showNotices;
  options.onProgress = [&](const reports::Campaign &now) {
    progress.update(reports::progressLine(now));
  };
  options.onFinding = [&](const reports::Finding &finding) {
    progress.announce(fmt::format("found {}: {}", finding.id,
                                  reports::oneLine(finding.signature)));
  };
  progress.announce(fmt::format("Fuzzing {}, with {} at once, from seed {}",
                                describe(rigs[0].setup()), options.jobs,
                                options.programs.seed));
  options.onBegun = [&] { hasBegun = true; };
  return isGuided(arguments) ? runGuided(arguments, std::move(rigs), options)
                             : runCampaign(std::move(rigs), options);
}

ExitStatus fuzzCommand(const Arguments &arguments) {
  std::filesystem::path out = arguments.out;
  if (isPlainFile(out / "summary.json") && !isPlainFile(out / "campaign.db"))
    refuseForeignFile(out / "summary.json", "\"verdicts\"");
  reports::Campaign campaign;
  bool hasBegun = false;
  try {
    campaign = fuzz(arguments, hasBegun);
  } catch (const std::exception &) {
    if (!hasBegun)
      noteFailedStart(arguments);
    throw;
  }
  emitResult(arguments.json ? reports::render(campaign) : summary(campaign));
  return statusOf(campaign.outcome);
}

} // namespace tilefuzz::harness
