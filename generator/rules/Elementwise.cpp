// Rules for arithmetic, comparisons, selections and casts.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"

#include <cmath>

namespace tilefuzz::generator::rules {

void binary(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  bool squares = kind == OpKind::Mul && draft.dice.chance(0.1);
  ValueId y = squares ? x : partnerOf(draft, x);
  if (draft.dice.chance(0.4))
    std::swap(x, y);
  deliver(draft, combine(draft, kind, x, y));
}

void divide(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  bool anyDivisor = isFloat(draft.dtypeOf(x)) && draft.dice.chance(0.5);
  ValueId y = partnerOf(draft, x, anyDivisor ? Role::Element : Role::Positive);
  deliver(draft, apply(draft, kind, {x, y}));
}

void negate(Draft &draft, OpKind kind) {
  deliver(draft, apply(draft, kind, {operandFor(draft, kind)}));
}

void exponential(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  double bound = draft.dice.pick({4, 4, 8});
  deliver(draft, apply(draft, kind, {scaleWithin(draft, x, bound)}));
}

void ofPositive(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 0, Role::Positive);
  if (sizeOf(draft, x).least < 0 && draft.dice.chance(0.9))
    x = draft.dice.chance(0.5)
            ? loadOperand(draft, draft.typeOf(x), Role::Positive)
            : combine(draft, OpKind::Mul, x, x);
  deliver(draft, apply(draft, kind, {x}));
}

static ValueId comparison(Draft &draft, OpKind kind, ValueId x) {
  bool needsTies = kind == OpKind::Eq || kind == OpKind::Ne;
  if (needsTies && draft.dtypeOf(x) != DType::I1)
    x = loadOperand(draft, draft.typeOf(x), Role::Label);
  ValueId y = partnerOf(draft, x, needsTies ? Role::Label : Role::Element);
  ValueId holds = combine(draft, kind, x, y);
  deliver(draft, holds);
  return holds;
}

void compare(Draft &draft, OpKind kind) {
  comparison(draft, kind, operandFor(draft, kind));
}

/// A condition for `x`: one in the pool, one on its indices, or one on itself.
static ValueId conditionFor(Draft &draft, ValueId x) {
  Type type = draft.typeOf(x).withDType(DType::I1);
  std::optional<ValueId> found =
      pick(draft, [&](const Type &other) { return other == type; });
  if (found && *found != x && draft.dice.chance(0.8))
    return *found;
  if (dtypes::numbers.contains(draft.dtypeOf(x)) && draft.dice.chance(0.4))
    return comparison(draft, draft.dice.pick({OpKind::Lt, OpKind::Ge}), x);
  if (type.isScalar() || draft.dice.chance(0.25))
    return loadOperand(draft, type);
  return drawPredicate(draft, frameFor(draft, type.shape));
}

void select(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  ValueId condition = conditionFor(draft, x);
  ValueId y = partnerOf(draft, x);
  if (draft.dice.chance(0.4))
    std::swap(x, y);
  deliver(draft, apply(draft, kind, {condition, x, y}));
}

void selectInfinity(Draft &draft, OpKind) {
  ValueId x = operandFor(draft, OpKind::Exp, 1);
  ValueId keeps = drawPredicate(draft, frameFor(draft, draft.shapeOf(x)));
  double infinity = draft.dice.chance(0.75) ? -HUGE_VAL : HUGE_VAL;
  deliver(draft, maskWithInfinity(draft, keeps, x, infinity));
}

void changeDType(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  DTypeSet others;
  for (const DTypeInfo &row : dtypeTable)
    if (row.dtype != draft.dtypeOf(x))
      others = others | DTypeSet{row.dtype};
  DType dtype = draft.style.drawDType(draft.dice, others, OpKind::Store);
  // Few values are zero, so nearly all would give 1.
  if (dtype == DType::I1)
    x = loadOperand(draft, draft.typeOf(x), Role::Label);
  deliver(draft, convert(draft, x, dtype));
}

} // namespace tilefuzz::generator::rules
