// Puts a script together: summary, kernel, and then a lowering, a compile, or a
// launch with its check.

#include "harness/targets/pallas/Script.h"

#include "harness/targets/pallas/Pointers.h"
#include "harness/targets/pallas/Printer.h"
#include "harness/targets/triton/Script.h"
#include "harness/targets/triton/ScriptCheck.h"
#include "harness/targets/triton/Signature.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilefuzz::harness::pallas {

using namespace program;
using triton::Library;

std::string_view modelFor(int arch) {
  static const std::map<int, std::string_view> models = {
      {75, "Tesla T4"},     {80, "NVIDIA A100"},  {86, "NVIDIA A10"},
      {89, "NVIDIA L4"},    {90, "NVIDIA H100"},  {100, "NVIDIA B200"},
      {103, "NVIDIA B300"}, {110, "NVIDIA Thor"}, {120, "NVIDIA RTX PRO 6000"},
      {121, "NVIDIA GB10"}};
  auto found = models.find(arch);
  return found == models.end() ? "" : found->second;
}

static std::string printLowering(int arch) {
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
  triton::ScriptCheck check = triton::printCheck(charge, Library::Jax);
  std::vector<triton::KernelParameter> signature = triton::signatureOf(program);
  // In a dictionary, no name can hide one that the script uses.
  std::string text = "args = {\n";
  for (auto [parameter, entry, bytes] :
       llvm::zip_equal(program.parameters, signature,
                       materialize(program, check.inputSet))) {
    DType dtype = program.typeOf(parameter.value).dtype;
    text += fmt::format(
        "    {:?}: {}{},\n", entry.name,
        triton::printTensor(dtype, bytes, /*keepsNaNs=*/true, Library::Jax),
        dtype == DType::I1 ? ".view(bool)" : "");
  }
  std::vector<std::string> written;
  std::vector<uint32_t> arguments = argumentsOf(program);
  for (uint32_t index : llvm::drop_begin(arguments, program.parameters.size()))
    written.push_back(fmt::format("args[{:?}]", signature[index].name));
  return text +
         fmt::format("}}\n[{}] = compiled(*args.values())\n",
                     fmt::join(written, ", ")) +
         check.code;
}

std::string printScript(const Charge &charge, std::string_view release,
                        int arch) {
  bool lowers = isInJax(charge.failure) && !modelFor(arch).empty();
  std::string run = printLowering(arch);
  if (!lowers)
    run = fmt::format("compiled = jax.jit(call).lower(*shapes).compile({})\n",
                      charge.options.optimizePtx
                          ? ""
                          : "{\"xla_gpu_disable_gpuasm_optimizations\": True}");
  bool launches = triton::needsLaunch(charge.failure);
  if (launches)
    run += printLaunch(charge);
  return triton::printSummary(
             charge, fmt::format("Pallas in JAX {} for sm_{}", release, arch),
             lowers ? "lowers, which needs no GPU" : "compiles on the GPU") +
         (llvm::StringRef(run).contains("base64.") ? "import base64\n" : "") +
         (launches ? "import numpy as np\n" : "") +
         printPallas(charge.program) + '\n' + run;
}

} // namespace tilefuzz::harness::pallas
