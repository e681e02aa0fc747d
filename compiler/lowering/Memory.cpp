// Loads from and stores to global memory.
//
// A masked access is one predicated instruction. LLVM has no way to say that
// but a branch for each element, which takes far longer to compile.

#include "compiler/lowering/Lowering.h"

#include <fmt/format.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// PTX has no 8-bit registers.
constexpr unsigned narrowestRegister = 16;

/// The letter by which inline PTX asks for a register of this integer's size.
char constraintFor(Value bits) {
  Type type = bits.getType();
  return type.isInteger(64) ? 'l' : type.isInteger(32) ? 'r' : 'h';
}

Value loadIf(Emitter &emit, Value mask, Value address, Value other) {
  Type type = other.getType();
  Value bits = emit.toBits(other, narrowestRegister);
  Value loaded = emit.ptx(
      bits.getType(),
      fmt::format("@$2 ld.global.b{} $0, [$1];", 8 * elementBytes(type)),
      fmt::format("={},l,b,0", constraintFor(bits)), {address, mask, bits},
      Emitter::Effect::Memory);
  return emit.fromBits(loaded, type);
}

void storeIf(Emitter &emit, Value mask, Value address, Value value) {
  Value bits = emit.toBits(value, narrowestRegister);
  emit.ptx(Type(),
           fmt::format("@$2 st.global.b{} [$0], $1;",
                       8 * elementBytes(value.getType())),
           fmt::format("l,{},b", constraintFor(bits)), {address, bits, mask},
           Emitter::Effect::Memory);
}

} // namespace

Registers lower(Emitter &emit, LoadOp op) {
  Type type = emit.registerType(op.getType());
  return emit.mapRegisters(op->getOperands(), [&](ValueRange row) {
    if (!op.getMask())
      return emit.load(type, row[0]);
    Value other =
        op.getOther() ? row[2] : emit.constant(emit.builder.getZeroAttr(type));
    return loadIf(emit, row[1], row[0], other);
  });
}

void lower(Emitter &emit, StoreOp op) {
  emit.when(emit.isOwner(emit.layoutOfValue(op.getValue())), [&] {
    emit.mapRegisters(op->getOperands(), [&](ValueRange row) {
      if (op.getMask())
        storeIf(emit, row[2], row[0], row[1]);
      else
        emit.store(row[1], row[0]);
      return Value();
    });
  });
}

} // namespace tilefuzz::compiler
