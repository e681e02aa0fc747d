// Loads a case, and shows what became of it.

#include "harness/cli/Case.h"

#include "harness/cli/Console.h"
#include "harness/cli/NamedTargets.h"
#include "harness/targets/triton/Refusals.h"
#include "harness/triage/Signature.h"
#include "harness/ttir/IrFile.h"
#include "program/Analysis.h"
#include "program/Error.h"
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
        "the finding's target is {:?}, but tilefuzz does not run a program "
        "just because a finding names it; to run it, pass it with --target",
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
  if (!arguments.arch)
    choice.target.arch = Arch::parse(setup.arch);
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

static void refuseOptionsThatRun(const Arguments &arguments,
                                 const std::string &path) {
  if (arguments.explain || !arguments.test.empty() ||
      !arguments.faults.empty() || arguments.device == "gpu" ||
      arguments.device == "emulator")
    throw InputError(fmt::format(
        "{} is only compiled, so it takes no --explain, --test, --fault or "
        "--device; 'tilefuzz import' makes a case of it",
        path));
}

static void readCase(const Arguments &arguments, Case &loaded) {
  loaded.isIrFile = ttir::holdsIr(loaded.path);
  if (!loaded.isIrFile) {
    loaded.program = program::parseFile(loaded.path);
    return;
  }
  refuseOptionsThatRun(arguments, loaded.path);
  auto file =
      ttir::IrFile::load(loaded.path, loaded.rig.target, arguments.launch);
  std::vector<program::Program> cases = file.cases();
  loaded.rig.target = file.choice;
  loaded.program = cases.front();
  if (cases.size() > 1)
    loaded.withMarks = cases.back();
}

static void settleForSource(const Arguments &arguments, Case &loaded) {
  if (onlyCompiles(loaded.program)) {
    refuseOptionsThatRun(arguments, loaded.path);
    loaded.rig.device = "none";
  } else if (arguments.explain) {
    throw InputError(loaded.path + " is outside the tile language, so nothing "
                                   "explains its results");
  }
  TargetChoice &target = loaded.rig.target;
  target.arch = target.arch
                    ? target.arch
                    : triton::statedArch(loaded.program.source.value().text);
  // The target must print a finding's duplicates, and the kernels that show
  // which names `--skip` takes.
  target.onlySources = !loaded.finding && loaded.rig.compile.skip.empty();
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
  if (!loaded.finding)
    readCase(arguments, loaded);
  bool isCaptured = loaded.program.original.has_value();
  walk(loaded.program.body, [&](const program::Op &op) {
    isCaptured |= op.location.origin != nullptr;
  });
  if (isCaptured && !loaded.finding && arguments.target.empty() &&
      arguments.test.empty() && arguments.expect.empty())
    showNotices({"without --target, this tests the in-tree compiler, and not "
                 "the one that the kernel was written for"});
  const program::Launch &given = arguments.launch;
  if (!loaded.isIrFile && (given.warps || given.stages || given.ctas))
    throw InputError("--warps, --stages and --ctas are for .ttir and .ttgir "
                     "files; a case has them on its 'launch' line");
  if (loaded.program.source)
    settleForSource(arguments, loaded);
  return loaded;
}

Trial runCase(Rig &rig, const Case &loaded) {
  const TargetInfo &info = rig.target().info();
  for (const std::string &pass : loaded.program.skippedPasses)
    if (!llvm::is_contained(info.optionalPasses, pass))
      showNotices({fmt::format("the case skips the pass {:?}, which the target "
                               "{} does not list, so that is ignored",
                               pass, info.name)});
  try {
    Trial trial = rig.run(loaded.program);
    if (isFinding(trial.verdict) || !loaded.withMarks)
      return trial;
    Trial marked = rig.run(*loaded.withMarks);
    if (!isFinding(marked.verdict))
      return trial;
    showNotices({"it fails only with its location marks"});
    return marked;
  } catch (const InputError &error) {
    throw InputError(fmt::format("{}: {}", loaded.path, error.what()));
  }
}

std::string_view whoseFault(bool dependsOnRounding) {
  if (dependsOnRounding)
    return "The kernel cannot be judged on these inputs:";
  return "The kernel itself is at fault, not the compiler:";
}

/// Points to the user's own source, for a case that came from one.
static std::string describeOrigin(const Trial &trial) {
  if (!trial.location.origin)
    return "";
  return fmt::format(
      "{}\n{}\n",
      trial.verdict == Verdict::Invalid
          ? whoseFault(trial.kind == program::FailureKind::DependsOnRounding)
          : "The store comes from:",
      reports::oneLine(toString(*trial.location.origin)));
}

static std::string describeVerdict(const Trial &trial, const std::string &path,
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

std::string describe(const Trial &trial, const std::string &path,
                     reports::Mode mode) {
  std::string text;
  for (const std::string &warning : trial.describeWarnings())
    text += fmt::format("warning: {}\n", reports::oneLine(warning));
  return describeVerdict(trial, path, mode) + text;
}

llvm::json::Object resultFields(const Trial &trial, const Rig &rig,
                                const program::Program &program) {
  reports::Setup setup = rig.setup();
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
  if (!trial.warnings.empty())
    fields["warnings"] = llvm::json::Array(
        llvm::map_range(trial.describeWarnings(), reports::textToJSON));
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
