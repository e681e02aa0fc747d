// Writes records as JSON, and reads back those that are stored.

#include "reports/Json.h"

#include "program/TextFile.h"
#include "reports/Coverage.h"
#include "reports/Judgement.h"

#include <llvm/Support/raw_ostream.h>

namespace json = llvm::json;

namespace tilefuzz::reports {

json::Value textToJSON(std::string_view text) { return validText(text); }

static json::Array arrayOf(const std::vector<std::string> &texts) {
  return json::Array(llvm::map_range(texts, textToJSON));
}

json::Value toJSON(const Setup &setup) {
  return json::Object{{"target", textToJSON(setup.target)},
                      {"name", setup.name},
                      {"release", setup.release},
                      {"identity", objectOf(setup.identity)},
                      {"arch", setup.arch},
                      {"faults", setup.faults},
                      {"device", setup.device},
                      {"gpu", setup.gpu},
                      {"timeout", setup.timeout},
                      {"memory", setup.memory},
                      {"optimize_ptx", setup.optimizePtx},
                      {"skip", arrayOf(setup.skip)},
                      {"lacks_device", setup.lacksDevice},
                      {"unverified_emulator", setup.isUnverified}};
}

bool fromJSON(const json::Value &value, Setup &setup, json::Path path) {
  json::ObjectMapper mapper(value, path);
  if (!mapper || !mapper.map("arch", setup.arch) ||
      !mapper.map("device", setup.device))
    return false;
  // The releases that do not write the field were compared with sm_90 alone.
  setup.isUnverified = setup.device == "emulator" && setup.arch != "sm_90";
  return mapper.map("target", setup.target) && mapper.map("name", setup.name) &&
         mapper.map("release", setup.release) &&
         mapper.map("identity", setup.identity) &&
         mapper.map("faults", setup.faults) && mapper.map("gpu", setup.gpu) &&
         mapper.mapOptional("timeout", setup.timeout) &&
         mapper.mapOptional("memory", setup.memory) &&
         mapper.mapOptional("optimize_ptx", setup.optimizePtx) &&
         mapper.mapOptional("skip", setup.skip) &&
         mapper.mapOptional("lacks_device", setup.lacksDevice) &&
         mapper.mapOptional("unverified_emulator", setup.isUnverified);
}

json::Value toJSON(const ErrorHistogram &histogram) {
  return json::Array(histogram.bins);
}

bool fromJSON(const json::Value &value, ErrorHistogram &histogram,
              json::Path path) {
  std::vector<int64_t> bins;
  if (!fromJSON(value, bins, path))
    return false;
  if (bins.size() != histogram.bins.size()) {
    path.report("expected a count for each bin");
    return false;
  }
  llvm::copy(bins, histogram.bins.begin());
  return true;
}

json::Value toJSON(const OracleShares &shares) {
  return json::Object{{"exact", shares.exact},
                      {"bounded", shares.bounded},
                      {"undecided", shares.undecided}};
}

json::Value toJSON(const CpuSeconds &seconds) {
  return json::Object{
      {"generate", seconds.generate}, {"oracle", seconds.oracle},
      {"compile", seconds.compile},   {"assemble", seconds.assemble},
      {"execute", seconds.execute},   {"triage", seconds.triage},
      {"other", seconds.other}};
}

static json::Object
objectOf(const std::map<program::Verdict, int64_t> &counts) {
  json::Object object;
  for (auto [verdict, count] : counts)
    object[std::string(name(verdict))] = count;
  return object;
}

json::Value toJSON(const Outcome &outcome) {
  return json::Object{{"status", textToJSON(name(outcome.status))},
                      {"problems", arrayOf(outcome.problems)},
                      {"new_or_back", outcome.news},
                      {"passed", outcome.passed},
                      {"compiled", outcome.compiled},
                      {"failed", outcome.failed},
                      {"not_checked", outcome.unchecked},
                      {"reasons", objectOf(outcome.reasons)}};
}

json::Value toJSON(const Reach &reach) {
  return json::Object{{"passed", reach.passed},
                      {"failed", reach.failed},
                      {"not_checked", objectOf(reach.unchecked)}};
}

bool fromJSON(const json::Value &value, Reach &reach, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("passed", reach.passed) &&
         mapper.map("failed", reach.failed) &&
         mapper.map("not_checked", reach.unchecked);
}

static json::Value toJSON(const ArchShare &share) {
  json::Value value = share.reach;
  (*value.getAsObject())["setup"] = share.setup;
  return value;
}

static bool fromJSON(const json::Value &value, ArchShare &share,
                     json::Path path) {
  return fromJSON(value, share.reach, path) &&
         json::ObjectMapper(value, path).map("setup", share.setup);
}

static constexpr auto endNames = std::to_array<llvm::StringLiteral>(
    {"completed", "stopped", "unfinished", "missing"});

static bool fromJSON(const json::Value &value, Campaign::End &end,
                     json::Path path) {
  const auto *found = llvm::find(endNames, value.getAsString().value_or(""));
  if (found == endNames.end()) {
    path.report("expected how the run ended");
    return false;
  }
  end = static_cast<Campaign::End>(found - endNames.begin());
  return true;
}

json::Value toJSON(const Campaign &campaign) {
  return json::Object{
      {"version", 1},
      {"setup", campaign.setup},
      {"device", campaign.setup.device},
      {"seed", std::to_string(campaign.seed)},
      {"programs", campaign.programs},
      {"seconds", campaign.seconds},
      {"interrupted", campaign.interrupted},
      {"outcome", campaign.outcome},
      {"end", endNames[static_cast<size_t>(campaign.end)]},
      {"draws_programs", campaign.drawsPrograms},
      {"shard", textToJSON(campaign.shard)},
      {"replayed", campaign.replayed},
      {"waiting", campaign.waiting},
      {"damage", arrayOf(campaign.damage)},
      {"regressions", campaign.regressions},
      {"baseline", textToJSON(campaign.baseline)},
      {"other_targets", objectOf(campaign.otherTargets)},
      {"archs", json::Array(campaign.archs)},
      {"coverage", campaign.coverage},
      {"origins", objectOf(campaign.origins)},
      {"verdicts", objectOf(campaign.verdicts)},
      {"variants", objectOf(campaign.variants)},
      {"skipping_programs", campaign.skippingPrograms},
      {"skipped_passes", objectOf(campaign.skippedPasses)},
      {"feature_pairs", campaign.featurePairs},
      {"steered_away", campaign.steeredAway},
      {"reasons", objectOf(campaign.reasons)},
      {"unconfirmed", objectOf(campaign.unconfirmed)},
      {"oracle", campaign.oracle},
      {"errors", objectOf(campaign.errors)},
      {"cpu_seconds", campaign.cpuSeconds},
      {"features", objectOf(campaign.features)},
      {"lost_capabilities", objectOf(campaign.lostCapabilities)},
      {"started", campaign.started},
      {"fixed", campaign.fixed},
      {"findings", campaign.findings}};
}

bool fromJSON(const json::Value &value, OracleShares &shares, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("exact", shares.exact) &&
         mapper.map("bounded", shares.bounded) &&
         mapper.map("undecided", shares.undecided);
}

bool fromJSON(const json::Value &value, CpuSeconds &seconds, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("generate", seconds.generate) &&
         mapper.map("oracle", seconds.oracle) &&
         mapper.map("compile", seconds.compile) &&
         mapper.map("assemble", seconds.assemble) &&
         mapper.map("execute", seconds.execute) &&
         mapper.map("triage", seconds.triage) &&
         mapper.map("other", seconds.other);
}

static bool mapVerdicts(json::ObjectMapper &mapper, llvm::StringLiteral field,
                        std::map<program::Verdict, int64_t> &counts) {
  std::map<std::string, int64_t> byName;
  if (!mapper.map(field, byName))
    return false;
  for (const auto &[text, count] : byName)
    if (std::optional<program::Verdict> verdict = program::verdictNamed(text))
      counts[*verdict] = count;
  return true;
}

bool fromJSON(const json::Value &value, Campaign &campaign, json::Path path) {
  json::ObjectMapper mapper(value, path);
  std::string seed;
  const json::Value *end = mapper ? value.getAsObject()->get("end") : nullptr;
  std::optional<bool> drawsPrograms;
  bool isRead =
      mapper && mapper.map("seed", seed) &&
      (!end || fromJSON(*end, campaign.end, path.field("end"))) &&
      mapper.map("draws_programs", drawsPrograms) &&
      mapper.mapOptional("shard", campaign.shard) &&
      mapper.mapOptional("replayed", campaign.replayed) &&
      mapper.mapOptional("waiting", campaign.waiting) &&
      mapper.mapOptional("damage", campaign.damage) &&
      mapper.mapOptional("regressions", campaign.regressions) &&
      mapper.mapOptional("baseline", campaign.baseline) &&
      mapper.mapOptional("other_targets", campaign.otherTargets) &&
      mapper.mapOptional("archs", campaign.archs) &&
      mapper.mapOptional("coverage", campaign.coverage) &&
      mapper.mapOptional("origins", campaign.origins) &&
      !llvm::StringRef(seed).getAsInteger(10, campaign.seed) &&
      mapVerdicts(mapper, "verdicts", campaign.verdicts) &&
      mapVerdicts(mapper, "variants", campaign.variants) &&
      mapper.map("setup", campaign.setup) &&
      mapper.map("started", campaign.started) &&
      mapper.map("programs", campaign.programs) &&
      mapper.map("seconds", campaign.seconds) &&
      mapper.map("interrupted", campaign.interrupted) &&
      mapper.mapOptional("skipping_programs", campaign.skippingPrograms) &&
      mapper.mapOptional("skipped_passes", campaign.skippedPasses) &&
      mapper.map("feature_pairs", campaign.featurePairs) &&
      mapper.map("steered_away", campaign.steeredAway) &&
      mapper.map("reasons", campaign.reasons) &&
      mapper.map("unconfirmed", campaign.unconfirmed) &&
      mapper.map("oracle", campaign.oracle) &&
      mapper.mapOptional("errors", campaign.errors) &&
      mapper.map("cpu_seconds", campaign.cpuSeconds) &&
      mapper.map("features", campaign.features) &&
      mapper.map("lost_capabilities", campaign.lostCapabilities);
  campaign.drawsPrograms = drawsPrograms.value_or(campaign.programs > 0);
  return isRead;
}

json::Value toJSON(const CaseResult &result) {
  static constexpr std::array outcomes = {"passed", "failed", "skipped"};
  return json::Object{
      {"file", textToJSON(result.file)},
      {"outcome", outcomes[static_cast<size_t>(stateOf(result))]},
      {"expected", textToJSON(name(result.expected))},
      {"verdict", textToJSON(name(result.verdict))},
      {"message", textToJSON(result.message)},
      {"warnings", json::Array(llvm::map_range(result.warnings, textToJSON))},
      {"matches_recording", result.matchesRecording},
      {"seconds", result.seconds}};
}

json::Value toJSON(const Check &check) {
  return json::Object{{"device", check.device},
                      {"outcome", judge(check)},
                      {"passed", count(check, CaseState::Passed)},
                      {"failed", count(check, CaseState::Failed)},
                      {"skipped", count(check, CaseState::Skipped)},
                      {"cases", check.cases}};
}

json::Value toJSON(const BisectStep &step) {
  static constexpr std::array states = {"good", "bad", "unknown"};
  return json::Object{
      {"target", textToJSON(step.target)},
      {"release", step.release},
      {"verdict", step.verdict ? textToJSON(name(*step.verdict)) : nullptr},
      {"message", textToJSON(step.message)},
      {"state", states[static_cast<size_t>(step.state)]}};
}

json::Value toJSON(const Bisection &bisection) {
  auto targetAt = [&](std::optional<size_t> index) {
    return index ? textToJSON(bisection.steps[*index].target) : nullptr;
  };
  return json::Object{{"steps", bisection.steps},
                      {"first_bad", targetAt(bisection.firstBad)},
                      {"first_fixed", targetAt(bisection.firstFixed)}};
}

json::Value toJSON(const FixTrial &trial) {
  return json::Object{{"file", textToJSON(trial.file)},
                      {"change", trial.change},
                      {"verdict", textToJSON(name(trial.verdict))},
                      {"message", textToJSON(trial.message)},
                      {"same_bug", trial.isSameBug}};
}

json::Value toJSON(const FixCheck &check) {
  static constexpr std::array outcomes = {"fixed", "not-fixed", "unknown"};
  return json::Object{{"outcome", outcomes[static_cast<size_t>(check.outcome)]},
                      {"fixed", check.outcome == FixCheck::Outcome::Fixed},
                      {"cases", check.trials}};
}

std::string render(const json::Value &value) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream(stream, /*IndentSize=*/2).value(value);
  return text + "\n";
}

} // namespace tilefuzz::reports
