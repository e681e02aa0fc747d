// Hands JAX's Triton IR to the Triton adapter, and maps its arguments back.

#include "harness/targets/pallas/StandIn.h"

#include "harness/targets/pallas/Pointers.h"
#include "harness/targets/triton/Confirm.h"
#include "harness/targets/triton/Evidence.h"
#include "harness/targets/triton/Refusals.h"
#include "harness/targets/triton/Script.h"
#include "harness/targets/triton/Signature.h"
#include "harness/targets/triton/TritonTarget.h"

#include <fmt/format.h>
#include <llvm/Support/SaveAndRestore.h>

namespace json = llvm::json;

namespace tilefuzz::harness::pallas {

using program::Program;

StandIn::StandIn(const TargetChoice &choice, const std::string &python)
    : AdapterTarget({"triton-ir:" + python, choice.arch},
                    triton::adapterCommand(triton::Route::Ir, python)),
      python(python) {}

/// A program that has only the launch, and a buffer for each of the kernel's
/// arguments: Pallas passes scalars in memory too.
static Program entryOf(const Program &program) {
  Program entry{.launch = program.launch};
  for (uint32_t index : argumentsOf(program))
    entry.addBuffer(program.typeOf(program.parameters[index].value).dtype, 1,
                    {});
  return entry;
}

json::Object StandIn::describe(const Program &entry) const {
  json::Object request{{"language", "ttir"},
                       {"source", source},
                       {"parameters", triton::signatureOf(entry)},
                       {"grid", json::Array(entry.launch.grid)},
                       {"warps", entry.launch.warps},
                       {"stages", entry.launch.stages},
                       {"ctas", 1}};
  if (wantedExhibits)
    request["exhibits"] = json::Object(*wantedExhibits);
  return request;
}

void StandIn::reviewRefusal(Failure &failure) const {
  triton::diagnose(failure);
  if (failure.place.stage != "frontend" ||
      failure.verdict != program::Verdict::CompileError)
    return;
  failure.verdict = program::Verdict::Unsupported;
  failure.message =
      fmt::format("Triton {} cannot read what this JAX wrote ({})",
                  targetInfo.release, failure.message);
}

Compilation StandIn::compileIr(const Program &program, std::string ir,
                               const CompileOptions &options) {
  source = std::move(ir);
  Compilation compilation = compile(entryOf(program), options);
  std::vector<uint32_t> parameters = argumentsOf(program);
  for (program::Argument &argument : compilation.artifact.arguments)
    if (argument.kind == program::Argument::Kind::Buffer)
      argument.parameter = parameters.at(argument.parameter);
  // The adapter offers to skip a Python front end, which this IR never met.
  std::erase_if(compilation.optionalPasses,
                [](const Place &place) { return place.stage == "frontend"; });
  return compilation;
}

Exhibits StandIn::documentIr(const Charge &charge, const std::string &ir,
                             double timeout) {
  triton::Evidence evidence = triton::gatherEvidence(
      charge, timeout,
      [&](const CompileOptions &options, const json::Object &wanted) {
        llvm::SaveAndRestore saving(wantedExhibits, &wanted);
        refresh();
        return compileIr(charge.program, ir, options);
      });
  refresh();
  Exhibits exhibits{std::move(evidence.files), evidence.passCommand};
  if (triton::needsLaunch(charge.failure) || evidence.call.empty())
    return exhibits;
  exhibits.script = "repro-triton.py";
  exhibits.files[exhibits.script] = triton::printScript(
      charge, {fmt::format("Triton {} for sm_{}, on IR from Pallas",
                           targetInfo.release, choice.arch),
               triton::Route::Ir, ir, evidence.call});
  triton::confirm(exhibits, charge, python, timeout);
  return exhibits;
}

} // namespace tilefuzz::harness::pallas
