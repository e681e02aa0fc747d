// Takes a program through the stages, and turns what they report into a Result.

#include "compiler/Compiler.h"

#include "compiler/Backend.h"
#include "compiler/Gaps.h"
#include "compiler/Import.h"
#include "compiler/Pipeline.h"
#include "compiler/lowering/Emitter.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/IR/Verifier.h>
#include <mlir/IR/Verifier.h>
#include <mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h>
#include <mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h>
#include <mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h>
#include <mlir/Target/LLVMIR/Export.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

constexpr OptionalPass llvmOptimizer = {"llvm", "optimize",
                                        program::PassRole::BackEnd};
constexpr const char *faultsText = "faults";

DialectRegistry translations() {
  DialectRegistry registry;
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerNVVMDialectTranslation(registry);
  return registry;
}

/// A context never frees a type or an attribute, so it serves a limited number
/// of programs.
struct Frontend {
  Frontend()
      : context(translations(), MLIRContext::Threading::DISABLED),
        pipeline(context) {
    context.loadDialect<TileDialect>();
    context.printOpOnDiagnostic(false);
  }

  MLIRContext context;
  Pipeline pipeline;
  int programsLeft = 1000;
};

program::Artifact describeLaunch(const program::Program &program,
                                 KernelOp kernel) {
  program::Artifact artifact;
  artifact.entry = entryName;
  artifact.arch = kernel.getArch();
  artifact.grid = program.launch.grid;
  artifact.threads = kernel.getWarps() * warpSize;
  artifact.sharedBytes = kernel.getSharedBytes();
  using Kind = program::Argument::Kind;
  for (auto [index, parameter] : llvm::enumerate(program.parameters))
    artifact.arguments.push_back(
        {program.isBuffer(parameter) ? Kind::Buffer : Kind::Scalar,
         uint32_t(index)});
  return artifact;
}

/// One program's way through the compiler.
struct Job {
  const Options &options;
  ArrayRef<const Fault *> faults;
  const std::set<std::string> &emit;
  const std::set<std::string> &skip;
  Frontend &frontend;
  const Backend &backend;
  Result result;

  void announce(std::string_view stage, std::string_view pass) const {
    if (options.onStage)
      options.onStage(stage, pass);
  }

  bool fail(const Twine &message,
            Result::Status status = Result::Status::Error) {
    if (result.status == Result::Status::Compiled) {
      result.status = status;
      result.message = message.str();
    }
    return false;
  }

  void keepText(const std::string &stage,
                function_ref<void(raw_ostream &)> print) {
    if (!emit.contains(stage))
      return;
    llvm::raw_string_ostream out(result.texts[stage]);
    print(out);
  }

  LogicalResult plant(ModuleOp module, const Site &site) {
    if (emit.contains(faultsText))
      for (const Fault &fault : allFaults())
        if (fault.site == site && !fault.victims(module).empty())
          result.texts[faultsText] += fmt::format("{}\n", fault.name);
    bool struck = false;
    for (const Fault *fault : faults)
      if (fault->site == site)
        for (Operation *op : fault->victims(module)) {
          fault->strike(op);
          struck = true;
        }
    return struck ? verify(module) : success();
  }

  bool runPasses(ModuleOp module, std::string_view stage) {
    return succeeded(frontend.pipeline.run(
               module, stage, skip,
               {[&](std::string_view pass) { announce(stage, pass); },
                [&](const Site &site) { return plant(module, site); }})) ||
           fail("a pass failed without saying why");
  }

  bool toLlvmDialect(const program::Program &program, ModuleOp module) {
    for (const char *stage : {"tile", "layout"}) {
      if (!runPasses(module, stage))
        return false;
      keepText(stage, [&](raw_ostream &out) { module.print(out); });
    }
    result.artifact =
        describeLaunch(program, *module.getOps<KernelOp>().begin());
    auto needed = int32_t(result.artifact.sharedBytes);
    int32_t limit = gpuOf(options.arch).sharedBytes();
    if (needed > limit)
      return fail(
          fmt::format("it needs {} bytes of shared memory, and sm_{} has {}",
                      needed, options.arch, limit),
          Result::Status::Resources);
    return runPasses(module, "llvm");
  }

  bool toPtx(ModuleOp lowered) {
    bool optimizes = !skip.contains(std::string(llvmOptimizer.name));
    if (optimizes &&
        failed(plant(lowered, {Site::Place::Before, llvmOptimizer.stage,
                               llvmOptimizer.name})))
      return false;
    announce("llvm", "translate");
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> module =
        translateModuleToLLVMIR(lowered, context, entryName);
    if (!module)
      return fail("the translation to LLVM IR failed");
    announce("llvm", "link-libdevice");
    if (llvm::Error error = backend.link(*module))
      return fail(llvm::toString(std::move(error)));
    if (optimizes) {
      announce(llvmOptimizer.stage, llvmOptimizer.name);
      backend.optimize(*module);
    }
    keepText("llvm", [&](raw_ostream &out) { out << *module; });
    std::string complaint;
    if (llvm::raw_string_ostream out(complaint);
        llvm::verifyModule(*module, &out))
      return fail(complaint);
    announce("ptx", "codegen");
    result.artifact.ptx = backend.emitPtx(*module);
    return true;
  }

  void run(const program::Program &program) {
    ScopedDiagnosticHandler handler(
        &frontend.context, [&](Diagnostic &diagnostic) {
          if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
            fail(diagnostic.str());
        });
    keepText(faultsText, [](raw_ostream &) {});
    announce("tile", "import");
    if (std::optional<std::string> gap = findGap(program)) {
      fail(*gap, Result::Status::Unsupported);
      return;
    }
    OwningOpRef<ModuleOp> module =
        importProgram(frontend.context, program, options.arch,
                      ptxTargetFor(options.arch, options.ptxVersion).version);
    if (succeeded(verify(*module)) && toLlvmDialect(program, *module))
      toPtx(*module);
  }
};

} // namespace

std::vector<OptionalPass> optionalPasses() {
  std::vector<OptionalPass> passes = Pipeline::optionalPasses();
  passes.push_back(llvmOptimizer);
  return passes;
}

struct Compiler::State {
  Options options;
  std::vector<const Fault *> faults;
  Backend backend;
  std::optional<Frontend> frontend;
};

Compiler::Compiler(Options options) {
  if (options.arch < oldestArch)
    throw InputError(
        fmt::format("the built-in compiler needs sm_{} or later, not sm_{}",
                    oldestArch, options.arch));
  std::vector<const Fault *> faults = faultsNamed(options.faults);
  PtxTarget target = ptxTargetFor(options.arch, options.ptxVersion);
  Backend backend(target.arch, options.libdevice, target.version);
  state = std::make_unique<State>(std::move(options), std::move(faults),
                                  std::move(backend));
}

Compiler::~Compiler() = default;

Result Compiler::compile(const program::Program &program,
                         const std::set<std::string> &emit,
                         const std::set<std::string> &skip) {
  if (!state->frontend || state->frontend->programsLeft == 0)
    state->frontend.emplace();
  --state->frontend->programsLeft;
  Job job{state->options, state->faults,    emit,
          skip,           *state->frontend, state->backend};
  job.run(program);
  return std::move(job.result);
}

} // namespace tilefuzz::compiler
