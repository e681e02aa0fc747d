// Sends kernels to JAX, which runs them on a GPU, or lowers them for a Triton
// to compile.

#include "harness/targets/pallas/PallasTarget.h"

#include "harness/emit/Confirm.h"
#include "harness/emit/ScriptCheck.h"
#include "harness/run/AdapterTarget.h"
#include "harness/targets/pallas/Gaps.h"
#include "harness/targets/pallas/Numerics.h"
#include "harness/targets/pallas/Pointers.h"
#include "harness/targets/pallas/Printer.h"
#include "harness/targets/pallas/Script.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace json = llvm::json;

namespace tilefuzz::harness::pallas {

using program::Program;
using program::Verdict;

namespace {

constexpr const char *kernelForm = "pallas";
constexpr const char *irForm = "pallas-ir";
constexpr const char *xlaStage = "xla";

/// What nearly every program has.
constexpr std::string_view probe = R"(tile 1
buffer x : f32[50] = 1
buffer out : f32[1]
from = block_ptr x shape(50) strides(1) offsets(0) : block<f32>[64]
tile = load_block from check(0) pad(zero)
sum = reduce_sum tile axis(0)
store out, sum
)";

class PallasTarget : public AdapterTarget {
public:
  PallasTarget(const TargetChoice &choice, const std::string &python,
               Opener open)
      : AdapterTarget(choice, {{python, resourceDirectory() / "adapters" /
                                            "pallas_adapter.py"}}),
        python(python) {
    if (!choice.onGpu && modelFor(choice.arch).empty())
      throw EnvironmentError(fmt::format(
          "JAX has no name for a GPU with {}; choose another with --arch",
          choice.arch.name()));
    targetInfo.unsupported = gapsOn(choice.arch);
    std::string hindrance = openStandIn(open);
    targetInfo.givesArtifacts = standIn.has_value();
    targetInfo.notices.push_back(whatIsChecked(hindrance));
    targetInfo.contract = contractInTriton(choice.arch);
    targetInfo.ownContract = contractInXla(choice.arch);
    if (!choice.arch->tensorCores)
      targetInfo.notices.push_back(choice.arch.looseDotsNotice());
    described = targetInfo;
    if (standIn)
      described.identity["stand_in"] = fmt::format(
          "Triton {}, in place of XLA's on the emulator", standIn->release());
  }

  const TargetInfo &info() const override { return described; }

  std::unique_ptr<Target> clone() const override {
    return std::make_unique<PallasTarget>(*this);
  }

  Compilation compile(const Program &program,
                      const CompileOptions &options) override {
    Compilation lowered = askJax("compile", program, options);
    if (lowered.failure || !standIn)
      return lowered;
    Compilation compiled =
        standIn->compileIr(program, lowered.texts[irForm], options);
    compiled.texts.merge(lowered.texts);
    compiled.compileSeconds += lowered.compileSeconds;
    return compiled;
  }

  Compilation load(const Program &program,
                   const CompileOptions &options) override {
    return askJax("load", program, options);
  }

  void refresh() override {
    AdapterTarget::refresh();
    if (standIn)
      standIn->refresh();
  }

  Exhibits document(const Charge &charge) override {
    const Failure &failure = charge.failure;
    bool launches = emit::needsLaunch(failure);
    bool isInXla = failure.place.stage == xlaStage;
    bool isInStandIn =
        launches ? !charge.guilty.pass.empty() : !isInXla && !isInJax(failure);
    std::string ir;
    if (!isInJax(failure))
      ir = askJax("compile", charge.program, charge.options).texts[irForm];

    Exhibits exhibits;
    if (standIn && isInStandIn)
      exhibits = standIn->documentIr(charge, ir);
    exhibits.files["kernel.py"] = printPallas(charge.program);
    exhibits.files["repro.py"] =
        printScript(charge, targetInfo.release, choice.arch);
    if (!ir.empty())
      exhibits.files["kernel.ttir"] = ir;
    if (!exhibits.script.empty()) {
      exhibits.confirmation +=
          " repro.py was not run: it needs a GPU, and shows whether XLA's "
          "own Triton fails too.";
      return exhibits;
    }
    exhibits.script = "repro.py";
    emit::confirm(exhibits, charge,
                  {.python = python,
                   .timeout = deadlineOf(charge.options),
                   .environment = {{"XLA_PYTHON_CLIENT_PREALLOCATE", "false"},
                                   {"JAX_TRACEBACK_FILTERING", "off"}},
                   .startsGpu = choice.onGpu});
    return exhibits;
  }

private:
  std::string python;
  std::optional<StandIn> standIn;
  /// With the stand-in. The identity in `targetInfo` is a worker's alone.
  TargetInfo described;

  /// Gives the reason why there is none, if so.
  std::string openStandIn(Opener open) {
    const char *chosen = std::getenv("TILEFUZZ_PALLAS_TRITON");
    try {
      standIn.emplace(open, choice.arch, chosen ? chosen : python);
    } catch (const EnvironmentError &error) {
      if (chosen)
        throw;
      return error.cause == EnvironmentError::Cause::NoCompiler
                 ? "this Python has no Triton"
                 : llvm::StringRef(error.what()).split('\n').first.str();
    }
    std::optional<Failure> failure =
        PallasTarget::compile(program::parse(probe), {.assemble = false})
            .failure;
    if (!failure || failure->verdict != Verdict::Unsupported)
      return "";
    standIn.reset();
    return failure->message;
  }

  std::string whatIsChecked(const std::string &hindrance) const {
    std::string remedy = fmt::format("{}; TILEFUZZ_PALLAS_TRITON may name a "
                                     "Python that has one to stand in for XLA",
                                     hindrance);
    if (targetInfo.runsItself)
      return standIn ? fmt::format("JAX compiles and runs each kernel. Triage "
                                   "also has Triton {} "
                                   "compile its IR, for the emulator.",
                                   standIn->release())
                     : "JAX compiles and runs each kernel. Triage has no "
                       "emulator, since " +
                           remedy;
    if (!standIn)
      return "this checks only that JAX lowers each kernel to valid Triton IR, "
             "since " +
             remedy;
    return fmt::format(
        "this checks JAX's lowering to Triton IR, and what Triton {} makes of "
        "that "
        "IR. It does not check XLA's own Triton, which needs a GPU.",
        standIn->release());
  }

  Compilation askJax(llvm::StringRef type, const Program &program,
                     const CompileOptions &options) {
    if (std::optional<std::string> gap = findGap(program, choice.arch);
        gap && !program.source)
      return {Failure{Verdict::Unsupported, {}, *gap}};
    Compilation compilation =
        request(type, /*wantsArtifact=*/false, program, options);
    if (options.emit.contains(kernelForm))
      compilation.texts[kernelForm] = printPallas(program);
    return compilation;
  }

  json::Object describe(const Program &program) const override {
    std::vector<uint32_t> arguments = argumentsOf(program);
    return json::Object{{"source", printPallas(program)},
                        {"outputs", json::Array(llvm::drop_begin(
                                        arguments, program.parameters.size()))},
                        {"model", std::string(modelFor(choice.arch))}};
  }

  void reviewRefusal(Failure &failure) const override {
    static const llvm::Regex shortage(
        "Shared memory size limit exceeded|Insufficient registers|"
        "Register allocation failed");
    if (failure.place.stage == xlaStage && shortage.match(failure.log))
      failure.verdict = Verdict::Resources;
    readException(failure);
  }
};

std::optional<std::string> printForm(std::string_view form,
                                     const Program &program, Arch) {
  if (form != kernelForm)
    return std::nullopt;
  if (std::optional<std::string> gap = findGap(program, usualArch))
    throw EnvironmentError("Pallas cannot express the case. " + *gap);
  return printPallas(program);
}

} // namespace

TargetKind kind(Opener open) {
  return {.name = "pallas",
          .usage = "pallas[:PYTHON]",
          .open =
              [open](const TargetChoice &choice, const std::string &python) {
                return std::make_unique<PallasTarget>(
                    choice, python.empty() ? "python3" : python, open);
              },
          .remedy =
              "Name a Python that has JAX: --target pallas:/path/to/python",
          .printForm = printForm};
}

} // namespace tilefuzz::harness::pallas
