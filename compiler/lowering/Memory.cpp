// Loads, stores and atomics in global memory.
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

void writeIf(Emitter &emit, Value mask, std::string_view instruction,
             Value address, Value value) {
  Value bits = emit.toBits(value, narrowestRegister);
  emit.ptx(Type(), fmt::format("@$2 {} [$0], $1;", instruction),
           fmt::format("l,{},b", constraintFor(bits)), {address, bits, mask},
           Emitter::Effect::Memory);
}

/// The operation and the type of a `red` instruction.
std::string reductionSuffix(AtomicKind kind, Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  if (isa<FloatType>(type))
    return fmt::format("add{}.f{}", type.isF16() ? ".noftz" : "", width);
  using enum AtomicKind;
  static const std::map<AtomicKind, const char *> stems = {
      {Add, "add.u"},       {MinSigned, "min.s"},   {MinUnsigned, "min.u"},
      {MaxSigned, "max.s"}, {MaxUnsigned, "max.u"}, {And, "and.b"},
      {Or, "or.b"},         {Xor, "xor.b"}};
  return fmt::format("{}{}", stems.at(kind), width);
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

Registers lower(Emitter &emit, StoreOp op) {
  std::string instruction =
      fmt::format("st.global.b{}", 8 * elementBytes(op.getValue().getType()));
  emit.when(emit.isOwner(emit.layoutOfValue(op.getValue())), [&] {
    emit.mapRegisters(op->getOperands(), [&](ValueRange row) {
      if (op.getMask())
        writeIf(emit, row[2], instruction, row[0], row[1]);
      else
        emit.store(row[1], row[0]);
      return Value();
    });
  });
  return {};
}

/// Unlike a store, an atomic counts again in each register that repeats it.
Registers lower(Emitter &emit, AtomicOp op) {
  std::string instruction =
      "red.global." +
      reductionSuffix(op.getKind(), getElementTypeOrSelf(op.getValue()));
  Value always = emit.constant(emit.builder.getBoolAttr(true));
  emit.when(emit.isOwner(emit.layoutOfValue(op.getValue())), [&] {
    for (auto [number, value] :
         llvm::enumerate(emit.registersOf(op.getValue())))
      writeIf(emit,
              op.getMask() ? emit.registersOf(op.getMask())[number] : always,
              instruction, emit.registersOf(op.getPointers())[number], value);
  });
  return {};
}

} // namespace tilefuzz::compiler
