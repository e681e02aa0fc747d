// What the files of the lowering offer each other.

#pragma once

#include "compiler/lowering/Emitter.h"
#include "compiler/passes/Scratch.h"

namespace tilefuzz::compiler {

// Each of these emits an op, and gives the registers of its result.

Registers lower(Emitter &emit, CastOp op);
Registers lower(Emitter &emit, LoadOp op);
void lower(Emitter &emit, StoreOp op);
Registers lower(Emitter &emit, ConvertLayoutOp op);
Registers lower(Emitter &emit, ReduceOp op);
Registers lower(Emitter &emit, DotOp op);
/// For the ops of `arith` and `math`. Gives nothing for one that has no rule.
std::optional<Registers> lowerElementwise(Emitter &emit, mlir::Operation *op);

/// Casts one register, of the element type `from`, as `tile.cast` does.
mlir::Value castScalar(Emitter &emit, mlir::Value value, mlir::Type from,
                       mlir::Type to, Rounding rounding = Rounding::Nearest);

/// For each input of `wanted`, the register of `held` with the same image.
Registers pickRegisters(const Registers &values, const LinearMap &held,
                        const LinearMap &wanted);

/// Stores to their slots at `base` the elements whose round bits are `round`.
void writeRound(Emitter &emit, const Staging &staging, uint32_t round,
                const Layout &layout, const Registers &values,
                mlir::Value base);

/// Carries out `plan` in the scratch space of `op`.
Registers exchange(Emitter &emit, mlir::Operation *op, const Exchange &plan,
                   const Registers &values);

} // namespace tilefuzz::compiler
