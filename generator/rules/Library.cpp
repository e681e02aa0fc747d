// Rules for what users take from the standard library, or leave to promotion.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"

namespace tilefuzz::generator::rules {

/// A sort is a network with a step for each pair of bits of the extent, so it
/// compiles slowly unless the tile is small.
void sortRows(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1);
  Type type = draft.typeOf(x);
  require(type.shape.back() <= 64 &&
          type.elements() <= 4 * draft.style.threads());
  bool descends = kind == OpKind::Sort && draft.dice.chance(0.5) &&
                  draft.style.allows("sort.reverse");
  if (kind == OpKind::TopK)
    type.shape.back() = drawExtent(draft, 1, type.shape.back());
  deliver(draft, draft.emit("sorted", kind, {x}, {.reverse = descends}, type));
}

/// Uniform numbers often serve as a mask for dropout.
void randomNumbers(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, OpKind::Where, 1);
  Type type = draft.typeOf(x);
  require(type.elements() <= 8 * draft.style.threads());
  DType wide = draft.dice.pick({DType::I32, DType::I64});
  ValueId seed = load(draft, Type::number(wide, {}), {.name = "seed"});
  Frame frame = frameFor(draft, type.shape);
  size_t axis = draft.dice.below(frame.size());
  Index index = scramble(draft, indexOf(draft, frame, axis));
  ValueId offsets = spreadAlong(draft, index.value, int(axis), type.shape);
  ValueId noise = draft.emit("noise", kind, {seed, offsets});
  if (kind == OpKind::RandInt || draft.dice.chance(0.5))
    return deliver(draft, noise);
  ValueId keeps = applyConstant(draft, OpKind::Gt, noise, 0.25);
  deliver(draft,
          apply(draft, OpKind::Where, {keeps, x, constant(draft, type, 0)}));
}

void sigmoid(Draft &draft, OpKind kind) {
  using enum OpKind;
  ValueId x = convert(draft, operandFor(draft, kind), DType::F32);
  x = scaleWithin(draft, x, 8);
  ValueId power = apply(draft, kind, {apply(draft, Neg, {x})});
  ValueId one = constant(draft, draft.typeOf(x), 1);
  deliver(draft, apply(draft, Div, {one, apply(draft, Add, {one, power})}));
}

/// An operator on two dtypes, where the lesser is cast as promotion would.
void promote(Draft &draft, OpKind) {
  using enum OpKind;
  ValueId x = operandFor(draft, Add);
  Type type = draft.typeOf(x);
  DType lesser = draft.style.drawDType(draft.dice, dtypes::comparable, Cast);
  require(
      lesser != type.dtype &&
      (isFloat(lesser) == isFloat(type.dtype)
           ? bitWidth(lesser) < bitWidth(type.dtype) + isUnsigned(type.dtype)
           : isFloat(type.dtype)));
  OpKind kind = isFloat(type.dtype)
                    ? draft.dice.pick({Add, Sub, Mul, Lt})
                    : draft.dice.pick(
                          {Add, Sub, Mul, And, Or, Xor, Lt, Ge, Shl, Shr, Shr});
  Values operands = {
      cast(draft, load(draft, type.withDType(lesser)), type.dtype), x};
  if (kind == Shl || kind == Shr)
    operands[1] = applyConstant(draft, And, x, 7);
  else
    draft.dice.shuffle(operands);
  deliver(draft, apply(draft, kind, operands));
}

} // namespace tilefuzz::generator::rules
