// Drives LLVM's linker, optimiser and NVPTX code generator.

#include "compiler/Backend.h"

#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/PassInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

namespace tilefuzz::compiler {
namespace {

/// The first version with the fp8 conversions of sm_89.
constexpr const char *ptxVersion = "+ptx81";

std::unique_ptr<llvm::TargetMachine> createMachine(int arch) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  assert(target && "NVPTX is linked in");
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, fmt::format("sm_{}", arch), ptxVersion, llvm::TargetOptions(),
      std::nullopt, std::nullopt, llvm::CodeGenOptLevel::Aggressive));
}

std::unique_ptr<llvm::MemoryBuffer>
readLibdevice(const std::filesystem::path &path) {
  auto buffer = llvm::MemoryBuffer::getFile(path.string());
  std::string cause = "it is not LLVM bitcode";
  if (!buffer)
    cause = buffer.getError().message();
  else if (!llvm::errorToBool(llvm::getBitcodeModuleList(**buffer).takeError()))
    return std::move(*buffer);
  throw EnvironmentError(
      fmt::format("cannot read libdevice from '{}': {}. `tilefuzz doctor` says "
                  "where the CUDA Toolkit is looked for.",
                  path.string(), cause));
}

bool isUndefined(const llvm::Function &function) {
  return function.isDeclaration() && !function.isIntrinsic();
}

/// So that nothing is left of the library once its functions are inlined.
void internalize(llvm::Module &module, const llvm::StringSet<> &linked) {
  for (llvm::StringRef name : linked.keys())
    if (llvm::GlobalValue *value = module.getNamedValue(name);
        value && !value->isDeclaration())
      value->setLinkage(llvm::GlobalValue::InternalLinkage);
}

/// NVPTX's own pipeline, less straight-line strength reduction. That compares
/// the addresses of a tile's elements in pairs, which takes a quarter of code
/// generation, and has no switch.
class CodegenPasses : public llvm::legacy::PassManager {
public:
  void add(llvm::Pass *pass) override {
    const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass->getPassID());
    if (info && info->getPassArgument() == "slsr")
      delete pass;
    else
      PassManager::add(pass);
  }
};

} // namespace

Backend::Backend(int arch, const std::filesystem::path &libdevicePath)
    : machine(createMachine(arch)), libdevice(readLibdevice(libdevicePath)) {}

llvm::Error Backend::link(llvm::Module &module) const {
  auto setTarget = [&](llvm::Module &any) {
    any.setTargetTriple(machine->getTargetTriple());
    any.setDataLayout(machine->createDataLayout());
  };
  setTarget(module);
  if (llvm::none_of(module, isUndefined))
    return llvm::Error::success();
  // Only the bodies that are linked get parsed.
  auto library = llvm::getLazyBitcodeModule(*libdevice, module.getContext());
  if (!library)
    return library.takeError();
  setTarget(**library);
  if (llvm::Linker::linkModules(module, std::move(*library),
                                llvm::Linker::LinkOnlyNeeded, internalize))
    return llvm::createStringError("cannot link libdevice");
  return llvm::Error::success();
}

/// Built anew each time: the inliner's passes cannot run twice.
void Backend::optimize(llvm::Module &module) const {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraphs;
  llvm::ModuleAnalysisManager modules;
  // A loop's body already holds a copy of each op for each register.
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = tuning.LoopInterleaving = false;
  tuning.LoopVectorization = tuning.SLPVectorization = false;
  llvm::PassBuilder builder(machine.get(), tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraphs, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3)
      .run(module, modules);
}

std::string Backend::emitPtx(llvm::Module &module) const {
  llvm::SmallString<0> ptx;
  llvm::raw_svector_ostream out(ptx);
  {
    // The passes flush their output when they are destroyed.
    CodegenPasses passes;
    bool refused = machine->addPassesToEmitFile(
        passes, out, nullptr, llvm::CodeGenFileType::AssemblyFile,
        /*DisableVerify=*/true);
    assert(!refused && "NVPTX emits assembly");
    passes.run(module);
  }
  return ptx.str().str();
}

} // namespace tilefuzz::compiler
