// `tile-opt` runs the compiler's passes on MLIR text, as `mlir-opt` does.

#include "compiler/passes/Passes.h"

#include <mlir/Dialect/LLVMIR/NVVMDialect.h>
#include <mlir/Tools/mlir-opt/MlirOptMain.h>
#include <mlir/Transforms/Passes.h>

int main(int argc, char **argv) {
  tilefuzz::compiler::registerTilePasses();
  mlir::registerCanonicalizerPass();
  mlir::registerCSEPass();
  mlir::DialectRegistry registry;
  registry.insert<tilefuzz::compiler::TileDialect, mlir::arith::ArithDialect,
                  mlir::math::MathDialect, mlir::scf::SCFDialect,
                  mlir::LLVM::LLVMDialect, mlir::NVVM::NVVMDialect>();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "The tile optimiser\n", registry));
}
