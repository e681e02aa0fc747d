// The lowering pass, with the ops that only make registers.
//
// It writes a new function in one walk instead of converting the kernel in
// place. A tile becomes hundreds of values, and the dialect conversion driver
// would spend longer tracking them than LLVM spends optimising them.

#include "compiler/lowering/Lowering.h"
#include "compiler/passes/Passes.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/LLVMIR/NVVMDialect.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_LOWERTOLLVMPASS
#include "compiler/passes/Passes.h.inc"

namespace {

Registers fill(Emitter &emit, Value tile, Value scalar) {
  return Registers(emit.layoutOfValue(tile).registers.size(), scalar);
}

Registers lower(Emitter &emit, arith::ConstantOp op) {
  TypedAttr element = op.getValue();
  if (auto tile = dyn_cast<DenseElementsAttr>(element))
    element = cast<TypedAttr>(tile.getSplatValue<Attribute>());
  if (isFp8(element.getType()))
    element =
        IntegerAttr::get(emit.builder.getI8Type(),
                         cast<FloatAttr>(element).getValue().bitcastToAPInt());
  return fill(emit, op, emit.constant(element));
}

Registers lower(Emitter &emit, SplatOp op) {
  return fill(emit, op, emit.registersOf(op.getSource())[0]);
}

Registers lower(Emitter &emit, ProgramIdOp op) {
  if (op.getAxis() == 0)
    return {emit.make<NVVM::BlockIdXOp>(op.getType())};
  if (op.getAxis() == 1)
    return {emit.make<NVVM::BlockIdYOp>(op.getType())};
  return {emit.make<NVVM::BlockIdZOp>(op.getType())};
}

/// The thread's and the register's parts of an index share no bits, so they
/// add.
Registers lower(Emitter &emit, RangeOp op) {
  Layout layout = layoutOf(op.getType());
  Value first = emit.threadImage(layout.threads());
  Registers values(layout.registers.size());
  for (auto [number, value] : llvm::enumerate(values))
    value = emit.make<LLVM::AddOp>(
        first, emit.i32(op.getStart() + layout.registers(number)));
  return values;
}

Registers lower(Emitter &emit, AddPtrOp op) {
  Type pointee = emit.registerType(pointeesOf(op.getType()));
  return emit.mapRegisters(op->getOperands(), [&](ValueRange row) {
    return emit.offset(row[0], pointee, row[1]);
  });
}

Registers lower(Emitter &emit, HintOp op) {
  return emit.registersOf(op.getSource());
}

Registers lower(Emitter &emit, BarrierOp) {
  emit.barrier();
  return {};
}

void lowerOp(Emitter &emit, Operation *op) {
  Registers results =
      TypeSwitch<Operation *, Registers>(op)
          .Case<arith::ConstantOp, SplatOp, ProgramIdOp, RangeOp,
                ViewOpInterface, FlipOp, JoinOp, SplitOp, GatherOp, AddPtrOp,
                CastOp, LoadOp, StoreOp, AtomicOp, ConvertLayoutOp, BarrierOp,
                CombiningOpInterface, DotOp, HintOp, AllocateOp, WriteSharedOp,
                ReadSharedOp, CopyAsyncOp, CommitCopiesOp, WaitCopiesOp,
                scf::ForOp, scf::WhileOp, scf::IfOp>(
              [&](auto op) { return lower(emit, op); })
          .Default([&](Operation *op) { return lowerElementwise(emit, op); });
  emit.define(op->getResults(), results);
}

struct LowerToLlvm : impl::LowerToLlvmPassBase<LowerToLlvm> {
  void runOnOperation() override {
    for (KernelOp kernel :
         llvm::make_early_inc_range(getOperation().getOps<KernelOp>())) {
      Emitter emit(kernel);
      for (Operation &op : *kernel.getBody())
        lowerOp(emit, &op);
      emit.make<LLVM::ReturnOp>(ValueRange());
      kernel.erase();
    }
  }
};

} // namespace

Registers lowerBlock(Emitter &emit, Block &block, ArrayRef<Value> arguments) {
  emit.define(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    lowerOp(emit, &op);
  return emit.concatenate(block.getTerminator()->getOperands());
}

} // namespace tilefuzz::compiler
