// Sends kernels to JAX, which runs them on a GPU, or gives the PTX that XLA
// makes of them.

#include "harness/targets/pallas/PallasTarget.h"

#include "harness/emit/Confirm.h"
#include "harness/emit/ScriptCheck.h"
#include "harness/run/AdapterTarget.h"
#include "harness/targets/pallas/Gaps.h"
#include "harness/targets/pallas/Numerics.h"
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

/// It needs ptxas and libdevice, as XLA must find them.
constexpr std::string_view probe = R"(tile 1
buffer x : f32[1] = 1
value = load x
power = exp value
store x, power
)";

class PallasTarget : public AdapterTarget {
public:
  PallasTarget(const TargetChoice &choice, const std::string &python)
      : AdapterTarget(choice, {{python, resourceDirectory() / "adapters" /
                                            "pallas_adapter.py"}}),
        python(python) {
    if (!choice.onGpu && modelFor(choice.arch).empty())
      throw EnvironmentError(fmt::format(
          "JAX has no name for a GPU with {}; choose another with --arch",
          choice.arch.name()));
    targetInfo.unsupported = gapsOn(choice.arch);
    targetInfo.contract = contractFor(choice.arch);
    if (!choice.arch->tensorCores)
      targetInfo.notices.push_back(choice.arch.looseDotsNotice());
    if (targetInfo.givesArtifacts)
      checkToolkit();
  }

  std::unique_ptr<Target> clone() const override {
    return std::make_unique<PallasTarget>(*this);
  }

  Compilation compile(const Program &program,
                      const CompileOptions &options) override {
    return askJax("compile", targetInfo.givesArtifacts, program, options);
  }

  Compilation load(const Program &program,
                   const CompileOptions &options) override {
    return askJax("load", /*wantsArtifact=*/false, program, options);
  }

  Exhibits document(const Charge &charge) override {
    Exhibits exhibits{.script = "repro.py"};
    exhibits.files["kernel.py"] = printPallas(charge.program);
    exhibits.files[exhibits.script] =
        printScript(charge, targetInfo.release, choice.arch);
    if (!isInJax(charge.failure))
      exhibits.files["kernel.ttir"] =
          askJax("lower", /*wantsArtifact=*/false, charge.program, {})
              .texts[irForm];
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

  /// So that a missing tool is not taken for a bug that many programs show.
  void checkToolkit() {
    if (std::optional<Failure> failure =
            askJax("compile", /*wantsArtifact=*/true, program::parse(probe), {})
                .failure)
      throw EnvironmentError(fmt::format(
          "XLA cannot compile the simplest kernel for {} ({}); it needs ptxas "
          "and libdevice, which come with pip install 'jax[cuda13]==0.12.1'",
          choice.arch.name(), failure->message));
  }

  Compilation askJax(llvm::StringRef type, bool wantsArtifact,
                     const Program &program, const CompileOptions &options) {
    if (std::optional<std::string> gap = findGap(program, choice.arch);
        gap && !program.source)
      return {Failure{Verdict::Unsupported, {}, *gap}};
    Compilation compilation = request(type, wantsArtifact, program, options);
    if (options.emit.contains(kernelForm))
      compilation.texts[kernelForm] = printPallas(program);
    return compilation;
  }

  json::Object describe(const Program &program) const override {
    std::vector<uint32_t> arguments = argumentsOf(program);
    return json::Object{{"source", printPallas(program)},
                        {"arguments", arguments},
                        {"gpu", describeGpu(choice.arch)},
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
                                     const Program &program, Arch arch) {
  if (form != kernelForm)
    return std::nullopt;
  if (std::optional<std::string> gap =
          findGap(program, arch ? arch : usualArch))
    throw EnvironmentError("Pallas cannot express the case. " + *gap);
  return printPallas(program);
}

} // namespace

TargetKind kind() {
  return {
      .name = "pallas",
      .usage = "pallas[:PYTHON]",
      .open =
          [](const TargetChoice &choice, const std::string &python) {
            return std::make_unique<PallasTarget>(choice, choosePython(python));
          },
      .remedy = "Name a Python that has JAX: --target pallas:/path/to/python",
      .printForm = printForm};
}

} // namespace tilefuzz::harness::pallas
