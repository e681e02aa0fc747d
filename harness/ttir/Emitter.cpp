// Makes ops, places constants where they are used, and folds integer casts.

#include "harness/ttir/Emitter.h"

#include "program/Typing.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::ttir {

using namespace program;

DType withSign(DType dtype, bool isUnsigned) {
  if (!dtypes::integers.contains(dtype))
    return dtype;
  return *dtypeNamed(
      fmt::format("{}{}", isUnsigned ? 'u' : 'i', bitWidth(dtype)));
}

void Emitter::placeConstants(Values &values) {
  for (ValueId &value : values) {
    std::optional<Bits> bits = bitsOf(value);
    if (!bits)
      continue;
    auto scope = llvm::find_if(llvm::reverse(scopes), [&](const Scope &each) {
      return each.placed.contains(value) || each.isIsolated;
    });
    if (scope != scopes.rend() && scope->placed.contains(value)) {
      value = scope->placed.at(value);
      continue;
    }
    Op op =
        makeOp(program, OpKind::Const, {}, {.literal = *bits}, typeOf(value));
    op.location = location;
    if (isInteger(dtypeOf(value)) && *bits < 1 << 20)
      program.values[op.result()].name = fmt::format("c{}", *bits);
    value = scopes.back().placed[value] = op.result();
    scopes.back().ops->push_back(std::move(op));
  }
}

Values Emitter::append(Op op) {
  op.location = location;
  for (ValueId result : op.results)
    definitions[result] = {op.kind, op.operands, op.attributes};
  placeConstants(op.operands);
  return scopes.back().ops->emplace_back(std::move(op)).results;
}

Values Emitter::emitAll(OpKind kind, Values operands, Attributes attributes,
                        const std::optional<Type> &stated) {
  return append(makeOp(program, kind, std::move(operands),
                       std::move(attributes), stated));
}

ValueId Emitter::emit(OpKind kind, Values operands, Attributes attributes,
                      const std::optional<Type> &stated) {
  return emitAll(kind, std::move(operands), std::move(attributes), stated)[0];
}

void Emitter::inside(Block &block, llvm::function_ref<void()> fill,
                     bool isIsolated) {
  Location outer = location;
  scopes.push_back({&block.ops, isIsolated});
  fill();
  placeConstants(block.yields);
  scopes.pop_back();
  location = outer;
}

ValueId Emitter::constant(const Type &type, Bits bits) {
  // A file would keep no more of a NaN than that it is one.
  if (isFloat(type.dtype) &&
      parseElement(type.dtype, formatElement(type.dtype, bits)) != bits) {
    DType raw = *dtypeNamed(fmt::format("i{}", bitWidth(type.dtype)));
    return emit(OpKind::Bitcast, {constant(type.withDType(raw), bits)}, {},
                type);
  }
  auto [entry, isNew] = constantsByValue.try_emplace({toString(type), bits});
  if (isNew)
    constants[entry->second = program.addValue(type)] = bits;
  return entry->second;
}

ValueId Emitter::like(ValueId value, double number) {
  return constant(typeOf(value), encodeNumber(dtypeOf(value), number));
}

std::optional<Bits> Emitter::bitsOf(ValueId value) const {
  auto entry = constants.find(value);
  return entry == constants.end() ? std::nullopt : std::optional(entry->second);
}

const Op *Emitter::definition(ValueId value) const {
  auto entry = definitions.find(value);
  return entry == definitions.end() ? nullptr : &entry->second;
}

ValueId Emitter::beforeWidening(ValueId value) const {
  const Op *op = definition(value);
  if (!op || op->kind != OpKind::Cast || isFloat(dtypeOf(value)))
    return value;
  DType from = dtypeOf(op->operands[0]);
  bool widens = isInteger(from) && bitWidth(from) < bitWidth(dtypeOf(value));
  return widens ? op->operands[0] : value;
}

/// The front end takes the minimum or maximum of two bf16 as f32. The oracle
/// would not know such a combiner for what it is.
std::optional<ValueId> Emitter::chooseAsBf16(ValueId value) {
  const Op *choice = definition(value);
  if (!choice || (choice->kind != OpKind::Min && choice->kind != OpKind::Max))
    return std::nullopt;
  Values narrow;
  for (ValueId wide : choice->operands)
    if (const Op *made = definition(wide);
        made && made->kind == OpKind::Cast &&
        dtypeOf(made->operands[0]) == DType::BF16)
      narrow.push_back(made->operands[0]);
  if (narrow.size() != 2 || dtypeOf(value) != DType::F32)
    return std::nullopt;
  return emit(choice->kind, narrow);
}

ValueId Emitter::cast(ValueId value, DType to) {
  DType from = dtypeOf(value);
  if (from == to)
    return value;
  const Type type = typeOf(value).withDType(to);
  if (to == DType::BF16)
    if (std::optional<ValueId> chosen = chooseAsBf16(value))
      return *chosen;
  if (isFloat(from) || isFloat(to))
    return emit(OpKind::Cast, {value}, {}, type);
  if (std::optional<Bits> bits = bitsOf(value))
    return constant(type, to == DType::I1
                              ? *bits != 0
                              : encodeInteger(to, decodeInteger(from, *bits)));
  // Bits that were only added to, or taken with another sign, are still there.
  const Op *made = definition(value);
  if (made && made->kind == OpKind::Cast && bitWidth(to) <= bitWidth(from)) {
    DType first = dtypeOf(made->operands[0]);
    if (isInteger(first) && bitWidth(first) <= bitWidth(from))
      return cast(made->operands[0], to);
  }
  return emit(OpKind::Cast, {value}, {}, type);
}

ValueId Emitter::bitcast(ValueId value, DType to) {
  if (dtypeOf(value) == to || (isInteger(dtypeOf(value)) && isInteger(to)))
    return cast(value, to);
  const Type type = typeOf(value).withDType(to);
  if (std::optional<Bits> bits = bitsOf(value))
    return constant(type, *bits);
  return emit(OpKind::Bitcast, {value}, {}, type);
}

ValueId Emitter::withSign(ValueId value, bool isUnsigned) {
  return typeOf(value).isNumber()
             ? cast(value, ttir::withSign(dtypeOf(value), isUnsigned))
             : value;
}

ValueId Emitter::spread(ValueId value, const Shape &shape) {
  const Type type = typeOf(value);
  if (type.shape == shape)
    return value;
  if (std::optional<Bits> bits = bitsOf(value))
    return constant(type.withShape(shape), *bits);
  return emit(type.isScalar() ? OpKind::Splat : OpKind::Broadcast, {value}, {},
              type.withShape(shape));
}

ValueId Emitter::reshape(ValueId value, const Shape &shape) {
  const Type type = typeOf(value);
  if (type.shape == shape || type.isScalar() || bitsOf(value))
    return spread(value, shape);
  if (shape.empty())
    return emit(OpKind::Split, {spread(reshape(value, {1}), {2})});
  return emit(OpKind::Reshape, {value}, {}, type.withShape(shape));
}

} // namespace tilefuzz::harness::ttir
