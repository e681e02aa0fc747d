// Loads a case, and shows what became of it.

#include "harness/cli/Case.h"

#include "harness/cli/Console.h"
#include "harness/cli/NamedTargets.h"
#include "harness/triage/Signature.h"
#include "program/Analysis.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"
#include "program/SkippedPasses.h"
#include "program/Text.h"
#include "reports/Json.h"
#include "reports/Judgement.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;

static std::optional<FindingFolder> findFinding(const std::string &name,
                                                const Arguments &arguments) {
  for (const FindingFolder &folder :
       {FindingFolder(name), FindingFolder(arguments.out, name)})
    if (folder.exists())
      return folder;
  return std::nullopt;
}

FindingFolder requireFinding(const std::string &name,
                             const Arguments &arguments) {
  if (std::optional<FindingFolder> folder = findFinding(name, arguments))
    return *folder;
  throw InputError(
      fmt::format("'{}' is neither a finding's folder nor the id of one in {}",
                  name, arguments.out));
}

static void takeTarget(const reports::Setup &setup, RigChoice &choice) {
  // A finding may come from anyone, and what it names would run as the user.
  if (setup.namesProgram() && !wasNamedByUser(setup.target))
    throw InputError(fmt::format(
        "the finding's target is {:?}, a program that it may not choose for "
        "you; to run that, name it with --target",
        setup.target));
  choice.target.spec = setup.target;
  if (choice.target.faults.empty())
    choice.target.faults = setup.faults;
  for (const std::string &pass : setup.skip)
    if (choice.compile.skip.insert(pass).second)
      choice.inheritedSkips.insert(pass);
}

static void takeSetup(const StoredFinding &stored, const Arguments &arguments,
                      RigChoice &choice) {
  const reports::Setup &setup = stored.setup;
  if (arguments.target.empty() && arguments.test.empty())
    takeTarget(setup, choice);
  if (arguments.arch == 0)
    choice.target.arch = program::parseArch(setup.arch).value_or(0);
  if (arguments.device == "auto" && stored.finding.ran &&
      setup.device == "emulator")
    choice.device = setup.device;
  CompileOptions &options = choice.compile;
  if (options.timeout == 0)
    options.timeout = setup.timeout;
  if (options.memoryBytes == CompileOptions().memoryBytes && setup.memory > 0)
    options.memoryBytes = setup.memory << 20;
  options.optimizePtx &= setup.optimizePtx;
}

Case loadCase(const Arguments &arguments) {
  Case loaded{.path = arguments.paths.at(0), .rig = arguments.rigChoice()};
  if (std::optional<FindingFolder> folder =
          findFinding(loaded.path, arguments)) {
    StoredFinding stored = folder->load();
    takeSetup(stored, arguments, loaded.rig);
    loaded.path = folder->repro();
    loaded.finding = std::move(stored.finding);
    loaded.program = readStoredCase(loaded.path);
    if (!arguments.target.empty() && arguments.faults.empty() &&
        !stored.setup.faults.empty())
      showNotices({"with --target, the finding's planted faults are off"});
  } else if (!arguments.expect.empty()) {
    StoredFinding stored = requireFinding(arguments.expect, arguments).load();
    stored.setup.faults.clear();
    takeSetup(stored, arguments, loaded.rig);
  }
  if (llvm::StringRef path = loaded.path; path.ends_with_insensitive(".ttir") ||
                                          path.ends_with_insensitive(".ttgir"))
    throw InputError(fmt::format("{} is Triton's IR, and this command needs a "
                                 "case; 'tilefuzz import' makes one",
                                 loaded.path));
  if (!loaded.finding)
    loaded.program = program::parseFile(loaded.path);
  return loaded;
}

Trial runCase(Rig &rig, const Case &loaded) {
  const TargetInfo &info = rig.target().info();
  for (const std::string &pass : skippedPasses(loaded.program))
    if (!llvm::is_contained(info.optionalPasses, pass))
      showNotices({fmt::format("the case skips the pass {:?}, which the target "
                               "{} does not list, so that is ignored",
                               pass, info.name)});
  try {
    return rig.run(loaded.program);
  } catch (const InputError &error) {
    throw InputError(fmt::format("{}: {}", loaded.path, error.what()));
  }
}

std::string_view whoseFault(const program::Diagnostic &undefined) {
  // Such a kernel may well be right, but has no one result to be judged by.
  llvm::StringRef message = undefined.message;
  if (message.contains("rounded") || message.contains("' may "))
    return "The kernel cannot be judged on these inputs:";
  return "The kernel itself is at fault, not the compiler:";
}

/// Points to the user's own source, for a case that came from one.
static std::string describeOrigin(const Trial &trial) {
  if (!trial.location.origin)
    return "";
  return fmt::format("{}\n{}\n",
                     trial.verdict == Verdict::Invalid
                         ? whoseFault({trial.message})
                         : "The store comes from:",
                     reports::oneLine(toString(*trial.location.origin)));
}

std::string describe(const Trial &trial, const std::string &path,
                     reports::Mode mode) {
  std::string text(nameOf(trial.verdict, mode));
  if (!trial.ran() && !trial.place.stage.empty())
    text += " in " + trial.place.str();
  if (trial.location.line != 0)
    return fmt::format("{}\n{}:{}:{}: {}\n{}", text, path, trial.location.line,
                       trial.location.column, trial.message,
                       describeOrigin(trial));
  return text + "\n" + (trial.message.empty() ? "" : trial.message + "\n");
}

llvm::json::Object resultFields(const Trial &trial, const Rig &rig,
                                const program::Program &program) {
  return resultFields(trial, rig.setup(), program);
}

llvm::json::Object resultFields(const Trial &trial, const reports::Setup &setup,
                                const program::Program &program) {
  llvm::json::Object fields{{"verdict", std::string(name(trial.verdict))},
                            {"message", reports::textToJSON(trial.message)},
                            {"stage", trial.place.stage},
                            {"pass", trial.place.pass},
                            {"log", reports::textToJSON(trial.log)},
                            {"ops", countOps(program)},
                            {"oracle", trial.shares()},
                            {"outcome", outcomeOf(trial, setup.mode())},
                            {"device", setup.device},
                            {"setup", setup}};
  if (!trial.frames.empty())
    fields["frames"] = trial.frames;
  if (trial.location.line != 0)
    fields["line"] = trial.location.line;
  if (const auto &origin = trial.location.origin)
    fields["source"] =
        llvm::json::Object{{"file", reports::textToJSON(origin->file)},
                           {"line", origin->line},
                           {"text", reports::textToJSON(origin->text)}};
  if (isFinding(trial.verdict))
    fields["signature"] = reports::textToJSON(signatureOf(trial, program));
  return fields;
}

ExitStatus statusOf(const reports::Outcome &outcome) {
  static constexpr std::array statuses = {
      ExitStatus::Clean, ExitStatus::BadEnvironment, ExitStatus::BadInput,
      ExitStatus::Finding};
  return statuses[static_cast<size_t>(outcome.status)];
}

reports::Outcome outcomeOf(const Trial &trial, reports::Mode mode) {
  return judge(reports::Check{
      .cases = {
          {.verdict = trial.verdict, .message = trial.message, .mode = mode}}});
}

ExitStatus statusOf(Verdict verdict, reports::Mode mode) {
  return verdict == Verdict::Invalid ? ExitStatus::BadInput
                                     : statusOf(outcomeOf({verdict}, mode));
}

} // namespace tilefuzz::harness
