// The lowering pass, with the ops that only make or rename registers.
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

Registers lower(Emitter &emit, ViewOpInterface op) {
  Value source = op->getOperand(0);
  return pickRegisters(
      emit.registersOf(source), layoutOf(source.getType()).registers,
      layoutOf(op->getResult(0).getType()).registers.then(op.getSourceMap()));
}

Registers lower(Emitter &emit, AddPtrOp op) {
  Type pointee = emit.registerType(pointeesOf(op.getType()));
  return emit.mapRegisters(op->getOperands(), [&](ValueRange row) {
    return emit.offset(row[0], pointee, row[1]);
  });
}

Registers concatenate(Emitter &emit, ValueRange values) {
  Registers all;
  for (Value value : values)
    all.append(emit.registersOf(value));
  return all;
}

/// Undoes `concatenate`.
void defineEach(Emitter &emit, ValueRange values, ArrayRef<Value> all) {
  for (Value value : values) {
    size_t count = emit.layoutOfValue(value).registers.size();
    emit.define(value, Registers(all.take_front(count)));
    all = all.drop_front(count);
  }
}

LogicalResult lowerBlock(Emitter &emit, Block &block);

LogicalResult lowerLoop(Emitter &emit, scf::ForOp op) {
  Registers bounds = concatenate(emit, op->getOperands().take_front(3));
  LogicalResult status = success();
  Registers results = emit.loop(
      bounds[0], bounds[1], bounds[2], concatenate(emit, op.getInitArgs()),
      [&](Value counter, const Registers &carried) {
        emit.define(op.getInductionVar(), {counter});
        defineEach(emit, op.getRegionIterArgs(), carried);
        status = lowerBlock(emit, *op.getBody());
        return failed(status) ? carried
                              : concatenate(emit, op.getYieldedValues());
      });
  defineEach(emit, op.getResults(), results);
  return status;
}

/// For ops with one result.
std::optional<Registers> lowerValue(Emitter &emit, Operation *op) {
  return TypeSwitch<Operation *, std::optional<Registers>>(op)
      .Case<arith::ConstantOp, SplatOp, ProgramIdOp, RangeOp, ViewOpInterface,
            AddPtrOp, CastOp, LoadOp, ConvertLayoutOp, ReduceOp, DotOp>(
          [&](auto op) { return lower(emit, op); })
      .Default([&](Operation *op) { return lowerElementwise(emit, op); });
}

LogicalResult lowerBlock(Emitter &emit, Block &block) {
  for (Operation &op : block) {
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      if (failed(lowerLoop(emit, loop)))
        return failure();
    } else if (auto store = dyn_cast<StoreOp>(op)) {
      lower(emit, store);
    } else if (isa<BarrierOp>(op)) {
      emit.barrier();
    } else if (!isa<scf::YieldOp>(op)) {
      std::optional<Registers> result = lowerValue(emit, &op);
      if (!result)
        return op.emitOpError("cannot be lowered to LLVM");
      emit.define(op.getResult(0), std::move(*result));
    }
  }
  return success();
}

struct LowerToLlvm : impl::LowerToLlvmPassBase<LowerToLlvm> {
  void runOnOperation() override {
    for (KernelOp kernel :
         llvm::make_early_inc_range(getOperation().getOps<KernelOp>())) {
      Emitter emit(kernel);
      if (failed(lowerBlock(emit, *kernel.getBody())))
        return signalPassFailure();
      emit.make<LLVM::ReturnOp>(ValueRange());
      kernel.erase();
    }
  }
};

} // namespace
} // namespace tilefuzz::compiler
