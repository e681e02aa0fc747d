// Puts a script together: summary, kernel, and then a lowering, a compile, or a
// launch with its check.

#include "harness/targets/pallas/Script.h"

#include "harness/emit/ScriptCheck.h"
#include "harness/targets/pallas/Pointers.h"
#include "harness/targets/pallas/Printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilefuzz::harness::pallas {

using namespace program;
using emit::Library;

std::string_view modelFor(Arch arch) {
  return arch->number == arch.number() ? arch->model : "";
}

static std::string printLowering(Arch arch) {
  return fmt::format(
      "gpu = jax.sharding.AbstractDevice({:?}, None, \"gpu\")\n"
      "with jax.sharding.use_abstract_mesh(jax.sharding.AbstractMesh((), (), "
      "abstract_device=gpu)):\n"
      "    "
      "jax.jit(call).trace(*shapes).lower(lowering_platforms=(\"cuda\",))\n",
      modelFor(arch));
}

static std::string printLaunch(const Charge &charge) {
  const Program &program = charge.program;
  emit::ScriptCheck check = emit::printCheck(charge, Library::Jax);
  std::vector<std::string> names = emit::safeNames(program);
  // In a dictionary, no name can hide one that the script uses.
  std::string text = "args = {\n";
  for (auto [parameter, bytes] : llvm::zip_equal(
           program.parameters, materialize(program, check.inputSet))) {
    DType dtype = program.typeOf(parameter.value).dtype;
    text += fmt::format(
        "    {:?}: {}{},\n", names[parameter.value],
        emit::printTensor(dtype, bytes, /*keepsNaNs=*/true, Library::Jax),
        dtype == DType::I1 ? ".view(bool)" : "");
  }
  std::vector<std::string> written;
  std::vector<uint32_t> arguments = argumentsOf(program);
  for (uint32_t index : llvm::drop_begin(arguments, program.parameters.size()))
    written.push_back(
        fmt::format("args[{:?}]", names[program.parameters[index].value]));
  return text +
         fmt::format("}}\n[{}] = compiled(*args.values())\n",
                     fmt::join(written, ", ")) +
         check.code;
}

std::string printScript(const Charge &charge, std::string_view release,
                        Arch arch) {
  bool lowers = isInJax(charge.failure) && !modelFor(arch).empty();
  std::string run = printLowering(arch);
  if (!lowers)
    run = fmt::format("compiled = jax.jit(call).lower(*shapes).compile({})\n",
                      charge.options.optimizePtx
                          ? ""
                          : "{\"xla_gpu_disable_gpuasm_optimizations\": True}");
  bool launches = emit::needsLaunch(charge.failure);
  if (launches)
    run += printLaunch(charge);
  return emit::printSummary(
             charge,
             fmt::format("Pallas in JAX {} for {}", release, arch.name()),
             lowers ? "lowers, which needs no GPU" : "compiles on the GPU") +
         (llvm::StringRef(run).contains("base64.") ? "import base64\n" : "") +
         (launches ? "import numpy as np\n" : "") +
         printPallas(charge.program) + '\n' + run;
}

} // namespace tilefuzz::harness::pallas
