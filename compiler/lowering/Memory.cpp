// Loads, stores and atomics in global memory.
//
// A masked access is one predicated instruction. LLVM has no way to say that
// but a branch for each element, which takes far longer to compile.

#include "compiler/lowering/Lowering.h"

#include <fmt/ranges.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

/// PTX has no 8-bit registers.
constexpr unsigned narrowestRegister = 16;

/// The words of a run, as inline PTX takes them.
struct Words {
  Words(Emitter &emit, ArrayRef<Value> run)
      : values(emit.pack(run)), type(values[0].getType()) {
    if (type.isInteger(8))
      values[0] = emit.toBits(values[0], narrowestRegister);
  }

  Registers values;
  Type type;

  std::string suffix() const {
    std::string vector =
        values.size() > 1 ? fmt::format("v{}.", values.size()) : "";
    return fmt::format("{}b{}", vector, type.getIntOrFloatBitWidth());
  }
  std::string operands(size_t first) const {
    return values.size() > 1 ? operandList(first, values.size())
                             : fmt::format("${}", first);
  }
  std::string constraints(std::string_view prefix) const {
    return repeated(fmt::format("{}{}", prefix, constraintFor(type)),
                    values.size());
  }
};

Registers loadIf(Emitter &emit, Value mask, Value address,
                 ArrayRef<Value> other) {
  Words words(emit, other);
  size_t count = words.values.size();
  Registers operands = {address, mask};
  operands.append(words.values);
  Registers loaded =
      emit.ptx(words.values[0].getType(), count,
               fmt::format("@${} ld.global.{} {}, [${}];", count + 1,
                           words.suffix(), words.operands(0), count),
               fmt::format("{}l,b,{}", words.constraints("="),
                           fmt::join(llvm::seq(count), ",")),
               operands, Emitter::Effect::Memory);
  if (words.type.isInteger(8))
    loaded[0] = emit.resize(loaded[0], words.type);
  return emit.unpack(loaded, other[0].getType());
}

void writeIf(Emitter &emit, Value mask, std::string_view instruction,
             Value address, const Words &words) {
  Registers operands = {address, mask};
  operands.append(words.values);
  emit.ptx(Type(),
           fmt::format("@$1 {} [$0], {};", instruction, words.operands(2)),
           "l,b," + words.constraints(""), operands, Emitter::Effect::Memory);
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
  unsigned width = op.getVector();
  const Registers &pointers = emit.registersOf(op.getPointers());
  Registers other(pointers.size(),
                  emit.constant(emit.builder.getZeroAttr(type)));
  if (op.getOther())
    other = emit.registersOf(op.getOther());
  if (width == 1)
    return emit.mapRegisters(op->getOperands(), [&](ValueRange row) {
      if (!op.getMask())
        return emit.load(type, row[0]);
      return loadIf(emit, row[1], row[0], op.getOther() ? row[2] : other[0])[0];
    });
  Registers results;
  for (size_t first = 0; first < pointers.size(); first += width)
    results.append(op.getMask()
                       ? loadIf(emit, emit.registersOf(op.getMask())[first],
                                pointers[first],
                                ArrayRef(other).slice(first, width))
                       : emit.load(type, width, pointers[first]));
  return results;
}

Registers lower(Emitter &emit, StoreOp op) {
  ArrayRef<Value> pointers = emit.registersOf(op.getPointers());
  ArrayRef<Value> values = emit.registersOf(op.getValue());
  emit.when(emit.isOwner(emit.layoutOfValue(op.getValue())), [&] {
    for (size_t first = 0; first < values.size(); first += op.getVector()) {
      ArrayRef<Value> run = values.slice(first, op.getVector());
      if (!op.getMask()) {
        emit.store(run, pointers[first]);
        continue;
      }
      Words words(emit, run);
      writeIf(emit, emit.registersOf(op.getMask())[first],
              "st.global." + words.suffix(), pointers[first], words);
    }
  });
  return {};
}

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
              instruction, emit.registersOf(op.getPointers())[number],
              Words(emit, value));
  });
  return {};
}

} // namespace tilefuzz::compiler
