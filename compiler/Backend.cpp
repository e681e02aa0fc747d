// Drives LLVM's linker, optimiser and NVPTX code generator.

#include "compiler/Backend.h"

#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/PassInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>

namespace tilefuzz::compiler {
namespace {

std::unique_ptr<llvm::TargetMachine> createMachine(int arch, int ptxVersion) {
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
      triple, fmt::format("sm_{}", arch), fmt::format("+ptx{}", ptxVersion),
      llvm::TargetOptions(), std::nullopt, std::nullopt,
      llvm::CodeGenOptLevel::Aggressive));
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

/// An instruction that a whole warp must run together may not be moved or
/// copied into a branch. MLIR cannot say that of inline PTX.
void markConvergent(llvm::Module &module) {
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
        if (auto *ptx =
                llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
            ptx && llvm::StringRef(ptx->getAsmString()).contains(".aligned"))
          call->setConvergent();
}

/// InstCombine makes `sitofp` of an i1, which is -1 for true. LLVM 22's NVPTX
/// gives 1 if the result is a bf16.
void selectForSignedFlags(llvm::Module &module) {
  for (llvm::Function &function : module)
    for (llvm::Instruction &cast :
         llvm::make_early_inc_range(llvm::instructions(function)))
      if (llvm::isa<llvm::SIToFPInst>(cast) &&
          cast.getOperand(0)->getType()->isIntOrIntVectorTy(1)) {
        cast.replaceAllUsesWith(llvm::SelectInst::Create(
            cast.getOperand(0), llvm::ConstantFP::get(cast.getType(), -1.0),
            llvm::ConstantFP::get(cast.getType(), 0.0), "",
            cast.getIterator()));
        cast.eraseFromParent();
      }
}

/// The passes on tiles have done most of what O3 would, and ptxas does the
/// rest. O3 takes five times as long, for PTX of the same length.
constexpr const char *cleanUp =
    "function(nvvm-intr-range,dce,early-cse,instcombine<no-verify-fixpoint>,"
    "simplifycfg)";
/// libdevice's functions are cleaned up first, and then copied for each
/// register.
constexpr const char *inlineLibdevice =
    "always-inline,globaldce,function(sroa,early-cse,simplifycfg)";

/// NVPTX's own pipeline, less what ptxas does again. Those passes take half of
/// code generation, and most have no switch.
class CodegenPasses : public llvm::legacy::PassManager {
public:
  void add(llvm::Pass *pass) override {
    static const llvm::StringSet<> leftOut = {"slsr",
                                              "gvn",
                                              "nary-reassociate",
                                              "load-store-vectorizer",
                                              "loop-reduce",
                                              "canon-freeze",
                                              "consthoist",
                                              "early-machinelicm",
                                              "machine-sink",
                                              "machine-scheduler",
                                              "block-placement"};
    const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass->getPassID());
    if (info && leftOut.contains(info->getPassArgument()))
      delete pass;
    else
      PassManager::add(pass);
  }
};

} // namespace

Backend::Backend(int arch, const std::filesystem::path &libdevicePath,
                 int ptxVersion)
    : machine(createMachine(arch, ptxVersion)),
      libdevice(readLibdevice(libdevicePath)) {}

llvm::Error Backend::link(llvm::Module &module) const {
  auto setTarget = [&](llvm::Module &any) {
    any.setTargetTriple(machine->getTargetTriple());
    any.setDataLayout(machine->createDataLayout());
  };
  setTarget(module);
  markConvergent(module);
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

void Backend::optimize(llvm::Module &module) const {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraphs;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine.get());
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraphs, modules);
  auto hasBody = [](const llvm::Function &each) {
    return !each.isDeclaration();
  };
  std::string pipeline = cleanUp;
  if (llvm::count_if(module, hasBody) > 1)
    pipeline = fmt::format("nvvm-reflect,{},{}", cleanUp, inlineLibdevice);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
  selectForSignedFlags(module);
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
