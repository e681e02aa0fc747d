// Probes a Triton once, and then sends it programs in its own dialect.

#include "harness/targets/triton/TritonTarget.h"

#include "harness/emit/ScriptCheck.h"
#include "harness/run/AdapterTarget.h"
#include "harness/targets/triton/Evidence.h"
#include "harness/targets/triton/Numerics.h"
#include "harness/targets/triton/OwnIr.h"
#include "harness/targets/triton/Printers.h"
#include "harness/targets/triton/Probes.h"
#include "harness/targets/triton/Refusals.h"
#include "harness/targets/triton/Script.h"
#include "harness/targets/triton/Signature.h"
#include "program/Advice.h"
#include "program/ArtifactJson.h"
#include "program/TextFile.h"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

#include <mutex>

namespace json = llvm::json;

namespace tilefuzz::harness::triton {

using program::Program;

namespace {

constexpr const char *optimizedIr = "optimized-ttir";
/// The adapter lists it as a pass where the other route is open.
constexpr const char *frontEndPass = "frontend";

std::optional<std::string> printForm(std::string_view form,
                                     const Program &program, Arch arch,
                                     const Dialect &dialect) {
  if (program.source)
    return std::nullopt;
  if (form == "triton")
    return printPython(program, dialect);
  if (form == "ttir")
    return printIr(program, arch, dialect);
  return std::nullopt;
}

/// Triton states these limits of `clc`: one CTA, and a kernel that is one
/// function with one block. It also starts instances in any order, so none may
/// wait for another.
bool stealsWork(const Program &program, Arch arch) {
  using program::AdviceKind;
  bool fits = program.launch.advice.contains(AdviceKind::WorkStealing) &&
              arch >= 100 && program.launch.ctas == 1;
  bool spins = false, hasAtomic = false;
  walk(program.body, [&](const program::Op &op) {
    spins |= op.kind == program::OpKind::While;
    hasAtomic |= isAtomic(op.kind);
    fits &= adviceOf(op, AdviceKind::Call) != "noinline" &&
            adviceOf(op, AdviceKind::Branch) != "return" &&
            adviceOf(op, AdviceKind::Guard) != "return";
  });
  return fits && !(spins && hasAtomic);
}

class TritonTarget : public AdapterTarget {
public:
  TritonTarget(const TargetChoice &choice, Route wanted,
               const std::string &python)
      : AdapterTarget(choice, adapterCommand(wanted, python)), python(python),
        route(wanted) {
    if (choice.onlySources)
      return;
    auto relevant = llvm::make_filter_range(probes(), [&](const Probe &probe) {
      return probe.route.value_or(wanted) == wanted;
    });
    for (const Probe &probe : relevant)
      if (probe.spelling)
        dialect.*probe.spelling = false;
    ProbeCache cache = openProbeCache();
    for (const Probe &probe : relevant)
      tryProbe(probe, cache);
    cache.save();
    route = wanted;
    markMissingHardware();
    chooseContract();
    refresh();
  }

  std::unique_ptr<Target> clone() const override {
    return std::make_unique<TritonTarget>(*this);
  }

  Compilation compile(const Program &program,
                      const CompileOptions &options) override {
    if (originalFor(program))
      return compileOriginal(program, options);
    if (!program.source && route == Route::Python &&
        options.skip.contains(frontEndPass))
      return openIrRoute()->compile(program, options);
    std::optional<Failure> refusal = askFrontEnd(program, options);
    Compilation compilation =
        refusal ? Compilation{refusal} : askAdapter(program, options);
    if (compilation.failure)
      addDiagnostic(*compilation.failure);
    for (const std::string &form : options.emit)
      if (auto text = printForm(form, program, choice.arch, dialect))
        compilation.texts[form] = *text;
    return compilation;
  }

  json::Object requestOf(const Program &program) const {
    return describe(program);
  }

  bool reads(const program::Source &source) const override {
    return (source.language == "ttir" || source.language == "ttgir") &&
           release() >= Release(3, 0);
  }

  Exhibits document(const Charge &charge) override {
    const Program program =
        originalFor(charge.program) ? asSource(charge.program) : charge.program;
    double timeout = deadlineOf(charge.options);
    Evidence evidence = gatherEvidence(
        charge, timeout,
        [&](const CompileOptions &options, const json::Object &wanted) {
          llvm::SaveAndRestore saving(wantedExhibits, &wanted);
          refresh();
          return askAdapter(program, options);
        });
    refresh();
    Exhibits exhibits{std::move(evidence.files), evidence.passCommand};
    std::string kernel = print(program);
    bool isIr = program.source || route == Route::Ir;
    exhibits.files[isIr ? "kernel." + languageOf(program) : "kernel.py"] =
        program.source ? printIrFile(program, choice.arch) : kernel;
    if (evidence.call.empty() ||
        (onlyCompiles(program) && emit::needsLaunch(charge.failure))) {
      exhibits.confirmation =
          "There is no script, since this Triton does not take the program.";
      return exhibits;
    }
    return withScript(
        std::move(exhibits), charge,
        {fmt::format("Triton {} for {}", targetInfo.release,
                     choice.arch.name()),
         isIr ? Route::Ir : route, kernel, evidence.call,
         program.source ? program.source->arguments
                        : std::vector<program::Argument>(),
         descriptorsOf(program, route, dialect)},
        {.python = python, .timeout = timeout, .amend = addDiagnostic});
  }

private:
  /// The IR has a dialect of its own, so its probes run when a clone first
  /// needs them, and serve all.
  struct IrRoute {
    std::mutex mutex;
    std::unique_ptr<const Target> probed;
  };

  std::string python;
  Route route;
  Dialect dialect;
  std::shared_ptr<IrRoute> irRoute = std::make_shared<IrRoute>();
  /// Set while the adapter is to save evidence.
  const json::Object *wantedExhibits = nullptr;
  /// Set while the adapter compiles it.
  const Program *compiling = nullptr;

  Release release() const { return releaseNumber(targetInfo.release); }

  Compilation askAdapter(const Program &program,
                         const CompileOptions &options) {
    llvm::SaveAndRestore saving(compiling, &program);
    if (program.source && reads(*program.source))
      if (std::optional<std::string> misuse =
              findMisuse(*program.source, choice.arch))
        return {Failure{program::Verdict::Unsupported, {}, *misuse}};
    // Without parameters, nothing says what the kernel's arguments would be.
    if (program.source && program.parameters.empty())
      return request("check", /*wantsArtifact=*/false, program, options);
    return AdapterTarget::compile(program, options);
  }

  std::unique_ptr<Target> openIrRoute() {
    std::scoped_lock lock(irRoute->mutex);
    if (!irRoute->probed)
      irRoute->probed =
          std::make_unique<TritonTarget>(choice, Route::Ir, python);
    return irRoute->probed->clone();
  }

  Compilation compileOriginal(const Program &program,
                              const CompileOptions &options) {
    Program own = asSource(withoutTensors(program));
    std::string &text = own.source.value().text;
    if (options.withoutHints)
      text = withoutHints(text);
    Compilation compilation = compile(own, options);
    for (const std::string &form : options.emit)
      if (auto printed = form == "ttir"
                             ? text
                             : printForm(form, program, choice.arch, dialect))
        compilation.texts[form] = *printed;
    return compilation;
  }

  std::string languageOf(const Program &program) const {
    if (program.source)
      return program.source->language;
    return route == Route::Ir ? "ttir" : "python";
  }

  std::string print(const Program &program) const {
    if (program.source)
      return program.source->text;
    return route == Route::Ir ? printIr(program, choice.arch, dialect)
                              : printPython(program, dialect);
  }

  json::Object describe(const Program &program) const override {
    json::Object request =
        requestFor(program, languageOf(program), print(program), dialect);
    if (stealsWork(program, choice.arch))
      request.getObject("options")->try_emplace("clc", true);
    if (wantedExhibits)
      request["exhibits"] = json::Object(*wantedExhibits);
    return request;
  }

  void reviewRefusal(Failure &failure) const override {
    readException(failure, adapterPackage);
    if (!compiling->source) {
      excuseRefusal(failure, {*compiling, release(), choice.arch});
    } else if (failure.place.stage == "frontend" &&
               failure.verdict == program::Verdict::CompileError) {
      // Another release, or a person, wrote it.
      failure.verdict = program::Verdict::Unsupported;
      failure.message = fmt::format("Triton {} cannot read the IR ({})",
                                    targetInfo.release, failure.message);
    }
  }

  /// Only the front end checks the size of a dot, but the passes rely on it.
  std::optional<Failure> askFrontEnd(const Program &program,
                                     CompileOptions options) {
    if (route != Route::Ir || !hasSmallDot(program, release()))
      return std::nullopt;
    llvm::SaveAndRestore viaPython(route, Route::Python);
    options.assemble = false;
    std::optional<Failure> failure = askAdapter(program, options).failure;
    bool isRefused = failure && failure->kind == program::FailureKind::SmallDot;
    return isRefused ? failure : std::nullopt;
  }

  ProbeResult runProbe(const Probe &probe) {
    using enum ProbeResult::Kind;
    route = probe.route.value_or(Route::Python);
    Compilation outcome = TritonTarget::compile(
        probe.program(), {.assemble = probe.capability == copyCapability,
                          .emit = {optimizedIr}});
    const std::optional<Failure> &failure = outcome.failure;
    if (failure && rejectsArchitecture(*failure))
      throw EnvironmentError(fmt::format(
          "Triton {} cannot compile for {} ({}); choose another with --arch",
          targetInfo.release, choice.arch.name(), failure->message));
    if (failure && isFinding(failure->verdict))
      return {Fails};
    if (failure)
      return {failure->verdict == program::Verdict::Unsupported ? Lacks
                                                                : NotNow,
              failure->message};
    if (!llvm::StringRef(outcome.texts[optimizedIr]).contains(probe.evidence))
      return {Lacks, std::string(probe.withoutEvidence)};
    return {Works};
  }

  /// After a finding the spelling stays on, so that the probe fails again in
  /// the campaign and no fallback hides the bug.
  void tryProbe(const Probe &probe, ProbeCache &cache) {
    if (probe.spelling)
      dialect.*probe.spelling = true;
    ProbeResult result = cache.recall(std::string(probe.capability),
                                      [&] { return runProbe(probe); });
    if (result.kind == ProbeResult::Kind::Fails)
      targetInfo.failedProbes.push_back(probe.program());
    else if (result.kind != ProbeResult::Kind::Works)
      markMissing(probe, result.reason);
  }

  void markMissing(const Probe &probe, std::string_view reason) {
    targetInfo.unsupported.emplace(probe.capability, reason);
    if (probe.spelling)
      dialect.*probe.spelling = false;
  }

  /// Triton leaves these to ptxas, or only some releases check them. The PTX
  /// ISA names the architectures.
  void markMissingHardware() {
    if (!choice.arch->hasClusters)
      targetInfo.unsupported.emplace("ctas", "clusters need sm_90");
    // Without tensor copies, descriptors become pointers.
    if (!choice.arch->hasClusters || !dialect.descriptors)
      return;
    if (choice.arch < 100)
      targetInfo.unsupported.emplace("gather_desc",
                                     "tensor copies gather from sm_100 on");
    if (choice.arch < 100 || choice.arch >= 120)
      targetInfo.unsupported.emplace(
          "scatter_desc", "tensor copies scatter only on sm_100 to sm_110");
  }

  void chooseContract() {
    targetInfo.contract = contractFor(choice.arch, targetInfo);
    targetInfo.contract.takesFusionAdvice = dialect.advice;
    if (!choice.arch->tensorCores)
      targetInfo.notices.push_back(choice.arch.looseDotsNotice());
    if (targetInfo.unsupported.contains(std::string(nanCapability)))
      targetInfo.notices.push_back(fmt::format(
          "Triton {} does not ignore NaN in min and max, so its results may "
          "differ through no bug; --device none only compiles",
          targetInfo.release));
  }
};

} // namespace

Command adapterCommand(Route route, const std::string &python) {
  return {{choosePython(python),
           resourceDirectory() / "adapters" / "triton_adapter.py",
           route == Route::Ir ? "triton-ir" : "triton"}};
}

TargetKind kind(Route route) {
  bool isIr = route == Route::Ir;
  return {.name = isIr ? "triton-ir" : "triton",
          .usage = isIr ? "triton-ir[:PYTHON]" : "triton[:PYTHON]",
          .open =
              [route](const TargetChoice &choice, const std::string &python) {
                return std::make_unique<TritonTarget>(choice, route,
                                                      choosePython(python));
              },
          .remedy =
              "Name a Python that has Triton: --target triton:/path/to/python",
          .printForm =
              [](std::string_view form, const Program &program, Arch arch) {
                return printForm(form, program, arch, {});
              }};
}

json::Object requestFor(const Program &program, const std::string &language,
                        const std::string &source, const Dialect &dialect) {
  json::Object request{{"language", language},
                       {"source", validText(source)},
                       {"parameters", signatureOf(program)},
                       {"grid", json::Array(program.launch.grid)},
                       {"warps", program.launch.warps},
                       {"stages", program.launch.stages},
                       {"ctas", program.launch.ctas}};
  if (auto descriptors = descriptorsOf(
          program, language == "python" ? Route::Python : Route::Ir, dialect);
      !descriptors.empty())
    request["descriptors"] = descriptors;
  request["options"] = optionsFor(
      program.source ? program.source->settings : program::Settings(),
      dialect.advice ? program.launch.advice : program::Advice());
  if (dialect.advice &&
      program.launch.advice.contains(program::AdviceKind::Reparse))
    request["reparse"] = true;
  if (program.source && !onlyCompiles(program))
    request["arguments"] = program.source->arguments;
  return request;
}

json::Object requestFor(const Target &target, const Program &program) {
  return dynamic_cast<const TritonTarget &>(target).requestOf(program);
}

} // namespace tilefuzz::harness::triton
