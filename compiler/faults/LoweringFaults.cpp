// The faults in the lowering, and in LLVM's optimiser.

#include "compiler/faults/Faults.h"

#include <mlir/Dialect/LLVMIR/LLVMDialect.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

bool widensFp8WithRounding(CastOp op) {
  return op.getRounding() && isFp8(getElementTypeOrSelf(op.getSource())) &&
         elementBits(op) > 8;
}

void refuseRounding(CastOp) {
  llvm::report_fatal_error("unsupported rounding mode on a cast from fp8");
}

bool roundsF32ToBf16(CastOp op) {
  return getElementTypeOrSelf(op.getSource()).isF32() &&
         getElementTypeOrSelf(op.getType()).isBF16() &&
         op.getRounding() != Rounding::TowardZero;
}

void roundTowardZero(CastOp op) { op.setRounding(Rounding::TowardZero); }

bool roundsToFp8FromWide(CastOp op) {
  return getElementTypeOrSelf(op.getSource()).isF32() &&
         isFp8(getElementTypeOrSelf(op.getType())) &&
         op.getRounding() != Rounding::TowardZero;
}

void goThroughF16(CastOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  op.getSourceMutable().assign(
      castTo(builder, op.getSource(), builder.getF16Type()));
}

bool reducesToMaximum(arith::MaxNumFOp op) {
  return isa<ReduceOp>(op->getParentOp());
}

void keepNaN(arith::MaxNumFOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  Value x = op.getLhs(), y = op.getRhs();
  Value hasNaN =
      arith::CmpFOp::create(builder, arith::CmpFPredicate::UNO, x, y);
  Value sum = arith::AddFOp::create(builder, x, y);
  Value greater = builder.clone(*op)->getResult(0);
  replace(op, arith::SelectOp::create(builder, hasNaN, sum, greater));
}

/// The index is the second operand of the reduction.
bool breaksTie(arith::CmpIOp op) {
  auto index = dyn_cast<BlockArgument>(op.getLhs());
  return isa<ReduceOp>(op->getParentOp()) &&
         op->getBlock()->getNumArguments() == 4 && index &&
         index.getArgNumber() == 1 &&
         op.getPredicate() == arith::CmpIPredicate::slt;
}

void preferTheLast(arith::CmpIOp op) {
  op.setPredicate(arith::CmpIPredicate::sgt);
}

bool shiftsNarrowUnsigned(arith::ShRUIOp op) { return elementBits(op) < 32; }

void extendTheSign(arith::ShRUIOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  replace(op, arith::ShRSIOp::create(builder, op.getLhs(), op.getRhs()));
}

bool scansBackAcrossWarps(ScanOp op) {
  Type tile = op.getSources()[0].getType();
  return op.getReverse() && (layoutOf(tile).warps.reach() &
                             axisBits(shapeOf(tile), op.getAxis())) != 0;
}

void scanForward(ScanOp op) { op.setReverse(false); }

constexpr StringLiteral signedBytes = ".s8.s8.";

bool multipliesBytes(LLVM::InlineAsmOp op) {
  return op.getAsmString().contains(signedBytes);
}

void readAsUnsigned(LLVM::InlineAsmOp op) {
  auto [before, after] = op.getAsmString().split(signedBytes);
  op.setAsmString((before + ".s8.u8." + after).str());
}

bool dividesF32(LLVM::FDivOp op) { return op.getType().isF32(); }

void multiplyByReciprocal(LLVM::FDivOp op) {
  ImplicitLocOpBuilder builder = builderAt(op);
  Value one = LLVM::ConstantOp::create(builder, builder.getF32FloatAttr(1));
  Value reciprocal = LLVM::FDivOp::create(builder, one, op.getRhs());
  replace(op, LLVM::FMulOp::create(builder, op.getLhs(), reciprocal));
}

} // namespace

std::vector<Fault> loweringFaults() {
  using enum Site::Place;
  return {
      {"fp8-widen-fatal",
       {Before, "llvm", "tile-lower-to-llvm"},
       widensFp8WithRounding,
       refuseRounding},
      {"bf16-truncates",
       {Before, "llvm", "tile-lower-to-llvm"},
       roundsF32ToBf16,
       roundTowardZero},
      {"fp8-rounds-twice",
       {Before, "llvm", "tile-lower-to-llvm"},
       roundsToFp8FromWide,
       goThroughF16},
      {"maximum-keeps-nan",
       {Before, "llvm", "tile-lower-to-llvm"},
       reducesToMaximum,
       keepNaN},
      {"argmax-last-tie",
       {Before, "llvm", "tile-lower-to-llvm"},
       breaksTie,
       preferTheLast},
      {"narrow-shift-signed",
       {Before, "llvm", "tile-lower-to-llvm"},
       shiftsNarrowUnsigned,
       extendTheSign},
      {"reverse-scan-forward",
       {Before, "llvm", "tile-lower-to-llvm"},
       scansBackAcrossWarps,
       scanForward},
      {"int8-operand-unsigned",
       {After, "llvm", "tile-lower-to-llvm"},
       multipliesBytes,
       readAsUnsigned},
      {"divide-by-reciprocal",
       {Before, "llvm", "optimize"},
       dividesF32,
       multiplyByReciprocal},
  };
}

} // namespace tilefuzz::compiler
