// What the files of the lowering offer each other.

#pragma once

#include "compiler/lowering/Emitter.h"
#include "compiler/passes/Scratch.h"

namespace tilefuzz::compiler {

// Each of these emits an op, and gives the registers of all its results.

Registers lower(Emitter &emit, CastOp op);
Registers lower(Emitter &emit, LoadOp op);
Registers lower(Emitter &emit, StoreOp op);
Registers lower(Emitter &emit, AtomicOp op);
Registers lower(Emitter &emit, ViewOpInterface op);
Registers lower(Emitter &emit, FlipOp op);
Registers lower(Emitter &emit, JoinOp op);
Registers lower(Emitter &emit, SplitOp op);
Registers lower(Emitter &emit, GatherOp op);
Registers lower(Emitter &emit, ConvertLayoutOp op);
Registers lower(Emitter &emit, CombiningOpInterface op);
Registers lower(Emitter &emit, DotOp op);
Registers lower(Emitter &emit, AllocateOp op);
Registers lower(Emitter &emit, WriteSharedOp op);
Registers lower(Emitter &emit, ReadSharedOp op);
Registers lower(Emitter &emit, CopyAsyncOp op);
Registers lower(Emitter &emit, CommitCopiesOp op);
Registers lower(Emitter &emit, WaitCopiesOp op);
Registers lower(Emitter &emit, mlir::scf::ForOp op);
Registers lower(Emitter &emit, mlir::scf::WhileOp op);
Registers lower(Emitter &emit, mlir::scf::IfOp op);
/// For the ops of `arith` and `math`.
Registers lowerElementwise(Emitter &emit, mlir::Operation *op);

/// Emits a copy of `block`, from the registers of all its arguments. Gives
/// those of all the operands of its terminator.
Registers lowerBlock(Emitter &emit, mlir::Block &block,
                     llvm::ArrayRef<mlir::Value> arguments = {});

/// Casts one register, of the element type `from`, as a plain `tile.cast` does.
mlir::Value castScalar(Emitter &emit, mlir::Value value, mlir::Type from,
                       mlir::Type to);

/// For each input of `wanted`, the register of `held` with the same image.
Registers pickRegisters(const Registers &values, const LinearMap &held,
                        const LinearMap &wanted);

/// Move a thread's registers to and from shared memory at `base`, in runs where
/// they can. `placed` leads to slots instead of indices. The bits `flipped` of
/// each slot are inverted.
void writeSlots(Emitter &emit, const Layout &placed, const Registers &values,
                mlir::Value base);
Registers readSlots(Emitter &emit, const Layout &placed, mlir::Type type,
                    mlir::Value base, uint32_t flipped = 0);

/// Stores to their slots at `base` the elements whose round bits are `round`.
void writeRound(Emitter &emit, const Staging &staging, uint32_t round,
                const Layout &layout, const Registers &values,
                mlir::Value base);

/// Carries out `plan` in the scratch space of `op`.
Registers exchange(Emitter &emit, mlir::Operation *op, const Exchange &plan,
                   const Registers &values);

} // namespace tilefuzz::compiler
