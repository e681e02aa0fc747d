// `tilefuzz run` and `tilefuzz minimize` on IR as it stands.

#include "harness/cli/RawIr.h"

#include "harness/cli/Case.h"
#include "harness/cli/Console.h"
#include "harness/cli/Minimize.h"
#include "harness/targets/Skips.h"
#include "harness/targets/triton/import/Dump.h"
#include "harness/targets/triton/import/ir/Generic.h"
#include "harness/targets/triton/import/reduce/Reduce.h"
#include "harness/triage/Signature.h"
#include "harness/workers/Interrupt.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"
#include "program/TextFile.h"
#include "reports/Json.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace tilefuzz::harness {

using program::Verdict;
using triton::IrKernel;
using triton::IrTool;

RawIr RawIr::load(const Arguments &arguments) {
  const std::string &path = arguments.paths.at(0);
  std::string text = readText(path);
  auto [launch, arch] = triton::readLaunchComment(text, path);
  const program::Launch &given = arguments.launch;
  launch.grid = given.grid[0] ? given.grid : launch.grid;
  launch.warps = given.warps ? given.warps : launch.warps;
  launch.stages = given.stages ? given.stages : launch.stages;
  launch.ctas = given.ctas ? given.ctas : launch.ctas;

  TargetChoice choice{arguments.target.empty() ? "triton" : arguments.target};
  const triton::Dump dump(text);
  const std::string ir = dump.ir(path);
  for (int stated : {triton::statedArch(ir), arch, arguments.arch})
    choice.arch = stated ? stated : choice.arch;
  if (!llvm::isPowerOf2_32(launch.warps) || !llvm::isPowerOf2_32(launch.ctas))
    throw InputError(fmt::format(
        "{}: warps and CTAs must be powers of two, but are {} and {}", path,
        launch.warps, launch.ctas));
  if (launch.ctas > 1 && choice.arch < 90)
    throw InputError(fmt::format("{}: several CTAs need sm_90 or later", path));
  IrTool tool(choice);
  if (!arguments.compile.skip.empty())
    showNotices(checkSkips(arguments.compile.skip, tool.info().name,
                           tool.skippablePasses()));
  triton::ir::Module module = tool.read(text, path);
  std::string marked = dump.markedIr(path);
  return {choice, std::move(tool), std::move(module), launch,
          marked == ir ? "" : marked};
}

/// Such as the text of an issue.
static bool holdsIr(const std::filesystem::path &file) {
  std::error_code ignored;
  return file.extension() != ".tile" &&
         std::filesystem::is_regular_file(file, ignored) &&
         llvm::StringRef(readText(file)).contains("tt.func ");
}

bool isRawIr(const Arguments &arguments) {
  const std::string &path = arguments.paths.at(0);
  bool isRaw =
      holdsIr(path) ||
      llvm::is_contained(
          {".ttir", ".ttgir", ".mlir", ".source"},
          llvm::StringRef(std::filesystem::path(path).extension().native())
              .lower());
  const program::Launch &given = arguments.launch;
  if (!isRaw && (given.warps || given.stages || given.ctas))
    throw InputError("--warps, --stages and --ctas are for .ttir and .ttgir "
                     "files; a case has them on its 'launch' line");
  bool needsCase = arguments.explain || !arguments.expect.empty() ||
                   !arguments.test.empty() || !arguments.faults.empty() ||
                   arguments.device == "gpu" || arguments.device == "emulator";
  if (isRaw && needsCase)
    throw InputError(fmt::format(
        "{} is only compiled, so it takes no --explain, --expect, --test, "
        "--fault or --device; 'tilefuzz import' makes a case of it",
        path));
  return isRaw;
}

/// `text` is the kernel in Triton's ordinary form.
static Trial compile(IrTool &tool, const IrKernel &kernel,
                     const std::string &text, const CompileOptions &options) {
  Trial trial;
  if (std::optional<Failure> failure = tool.compile(
          text, triton::stageOf(kernel.module), kernel.launch, options))
    trial.fail(*failure);
  return trial;
}

static std::string printOriginal(RawIr &raw) {
  if (std::optional<std::string> text = raw.tool.print(raw.module))
    return *text;
  throw EnvironmentError(fmt::format(
      "Triton cannot read back the generic form of {}", raw.module.file));
}

static reports::Setup setupOf(const RawIr &raw, const CompileOptions &options) {
  const TargetInfo &info = raw.tool.info();
  return {.target = raw.choice.spec,
          .name = info.name,
          .release = info.release,
          .identity = info.identity,
          .arch = program::archName(raw.choice.arch),
          .device = "none",
          .timeout = options.timeout > 0 ? options.timeout : info.timeout,
          .memory = options.memoryBytes >> 20,
          .optimizePtx = options.optimizePtx,
          .skip = {options.skip.begin(), options.skip.end()}};
}

/// A mark that pasting has broken changes nothing. But the passes that write
/// line tables read whole ones, and may fail on them.
static Trial compileOriginal(RawIr &raw, const CompileOptions &options) {
  const IrKernel kernel{raw.module, raw.launch};
  Trial trial = compile(raw.tool, kernel, printOriginal(raw), options);
  if (isFinding(trial.verdict) || raw.marked.empty() ||
      !raw.tool.accepts(raw.marked))
    return trial;
  Trial marked = compile(raw.tool, kernel, raw.marked, options);
  if (!isFinding(marked.verdict))
    return trial;
  showNotices({"it fails only with its location marks"});
  return marked;
}

Trial compileRawIr(const Arguments &arguments) {
  RawIr raw = RawIr::load(arguments);
  return compileOriginal(raw, arguments.compile);
}

ExitStatus runRawIr(const Arguments &arguments) {
  RawIr raw = RawIr::load(arguments);
  Trial trial = compileOriginal(raw, arguments.compile);
  reports::Setup setup = setupOf(raw, arguments.compile);
  if (arguments.json) {
    llvm::json::Object fields = resultFields(trial, setup, {});
    fields["ops"] = triton::countOps(raw.module);
    emitResult(reports::render(std::move(fields)));
  } else {
    showNotices({describe(setup)});
    emitResult(describe(trial, raw.module.file, setup.mode()));
  }
  return statusOf(trial.verdict, setup.mode());
}

namespace {

/// Reduces one failure, with a worker for each lane.
class Shrinker {
public:
  Shrinker(const Arguments &arguments, RawIr &raw, const Trial &failure)
      : arguments(arguments), raw(raw), failure(failure),
        tools(arguments.jobs, raw.tool), shouldStop(stopperFor(arguments)) {}

  /// Each candidate that still hangs costs a whole deadline, so the first try
  /// has a short one. If that slips to a kernel that is only slow, the next try
  /// has a longer one.
  triton::ReducedIr run() {
    double full = setupOf(raw, arguments.compile).timeout;
    bool hangs = failure.verdict == Verdict::Timeout;
    int tests = 0;
    for (double timeout = hangs ? std::max(full / 20, 1.0) : full;;
         timeout *= 4) {
      triton::ReducedIr reduced = reduce(std::min(timeout, full));
      tests = reduced.tests += tests;
      bool isHurried = timeout < full;
      if ((!reduced.finished && !isHurried) || isConfirmed(reduced.kernel))
        return reduced;
      if (interrupted() && isHurried)
        showNotices({"the result overran a short deadline, but was not given "
                     "the whole one"});
      if (interrupted())
        return {reduced.kernel, tests, false};
      if (!isHurried || !reduced.finished) {
        showNotices({"the smallest kernel did not fail again in a fresh worker "
                     "with the whole deadline, so the original is kept"});
        return {{raw.module, raw.launch}, tests, false};
      }
    }
  }

  std::string textOf(const IrKernel &kernel,
                     const std::string &original) const {
    auto entry = texts.find(printGeneric(kernel.module));
    return entry == texts.end() ? original : entry->second;
  }

private:
  const Arguments &arguments;
  RawIr &raw;
  const Trial &failure;
  std::vector<IrTool> tools;
  std::function<bool()> shouldStop;
  std::mutex mutex;
  /// Of the kernels that failed, by their generic form. After Ctrl-C no worker
  /// could print them.
  std::map<std::string, std::string> texts;

  bool stillFails(IrTool &tool, const IrKernel &kernel, double timeout) {
    CompileOptions options = arguments.compile;
    options.timeout = timeout;
    options.assemble = failure.place.stage == "ptxas";
    try {
      std::optional<std::string> text = tool.print(kernel.module);
      if (!text ||
          !failsTheSameWay(failure, compile(tool, kernel, *text, options)))
        return false;
      std::scoped_lock lock(mutex);
      texts[printGeneric(kernel.module)] = *text;
      return true;
    } catch (const Interrupted &) {
      return false;
    }
  }

  bool isConfirmed(const IrKernel &kernel) {
    IrTool fresh = raw.tool;
    return stillFails(fresh, kernel, arguments.compile.timeout);
  }

  triton::ReducedIr reduce(double timeout) {
    Progress progress;
    auto onProgress = [&](const IrKernel &best, std::string_view reducer,
                          int tests) {
      progress.update(fmt::format("{} ops after {} tests ({})",
                                  triton::countOps(best.module), tests,
                                  reducer));
    };
    return triton::reduceIr({raw.module, raw.launch},
                            [&](const IrKernel &kernel, int lane) {
                              return stillFails(tools[lane], kernel, timeout);
                            },
                            {arguments.jobs, shouldStop, onProgress});
  }
};

} // namespace

ExitStatus minimizeRawIr(const Arguments &arguments) {
  RawIr raw = RawIr::load(arguments);
  const std::string original = printOriginal(raw);
  Trial trial =
      compile(raw.tool, {raw.module, raw.launch}, original, arguments.compile);
  if (!isFinding(trial.verdict) &&
      isFinding(compileOriginal(raw, arguments.compile).verdict))
    throw InputError("a reduction drops the location marks, so it would lose "
                     "this failure; report the file as it is");
  if (!isFinding(trial.verdict))
    throw InputError(fmt::format(
        "there is no failure to minimize: {} gets the verdict {}\nIf its "
        "results are wrong, 'tilefuzz import' makes a case of it",
        raw.module.file,
        llvm::StringRef(describe(trial, raw.module.file)).rtrim().str()));
  fmt::print(stderr, "{}", describe(trial, raw.module.file));
  Shrinker shrinker(arguments, raw, trial);
  auto [smallest, tests, finished] = shrinker.run();
  std::string text =
      triton::printLaunchComment(smallest.launch, raw.choice.arch) +
      shrinker.textOf(smallest, original);
  emitShrunk(arguments,
             {text, triton::countOps(raw.module),
              triton::countOps(smallest.module), tests, finished},
             resultFields(trial, setupOf(raw, arguments.compile), {}));
  return ExitStatus::Clean;
}

} // namespace tilefuzz::harness
