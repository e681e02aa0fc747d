// Rules for arithmetic, comparisons, selections and casts.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"

#include <llvm/ADT/STLExtras.h>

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

void shift(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  Type type = draft.typeOf(x);
  int width = bitWidth(type.dtype);
  int most = draft.dice.pick({3, 7, width - 1});
  ValueId count =
      draft.dice.chance(0.5)
          ? constant(draft, type,
                     draft.dice.pick({1, 1, 2, 3, 4, width / 2, width - 1}))
          : applyConstant(draft, OpKind::And, partnerOf(draft, x), most);
  deliver(draft, apply(draft, kind, {x, count}));
}

void unary(Draft &draft, OpKind kind) {
  deliver(draft, apply(draft, kind, {operandFor(draft, kind)}));
}

/// Beyond its bound, a function overflows, levels off or loses precision.
void ofBounded(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  double bound = kind == OpKind::Erf ? 2 : draft.dice.pick({4, 4, 8});
  deliver(draft, apply(draft, kind, {scaleWithin(draft, x, bound)}));
}

void fusedMultiplyAdd(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  ValueId y = partnerOf(draft, x);
  ValueId z = partnerOf(draft, x);
  // The product must not drown the addend.
  double room = bitWidth(draft.dtypeOf(x)) == 16 ? 4 : 1024;
  double bound = room * sizeOf(draft, z).magnitude() /
                 std::max(1.0, sizeOf(draft, y).magnitude());
  deliver(draft, apply(draft, kind, {scaleWithin(draft, x, bound), y, z}));
}

/// Bounds of one size and both signs have an instruction of their own.
void clamp(Draft &draft, OpKind kind) {
  ValueId x = scaleWithin(draft, operandFor(draft, kind), 32);
  Type type = draft.typeOf(x);
  double limit = draft.dice.pick({6, 10, 15});
  bool isConstant = draft.dice.chance(0.6);
  ValueId high = isConstant ? constant(draft, type, limit)
                            : loadOperand(draft, type, Role::Positive);
  ValueId low = 0;
  if (draft.dice.chance(0.5))
    low = constant(draft, type, draft.dice.pick({0, -1, -8}));
  else
    low = isConstant ? constant(draft, type, -limit)
                     : apply(draft, OpKind::Neg, {high});
  deliver(draft, apply(draft, kind, {x, low, high}));
}

void ofPositive(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 0, Role::Positive);
  if (sizeOf(draft, x).least < 0 && draft.dice.chance(0.9))
    x = draft.dice.chance(0.5)
            ? loadOperand(draft, draft.typeOf(x), Role::Positive)
            : combine(draft, OpKind::Mul, x, x);
  deliver(draft, apply(draft, kind, {x}));
}

void callLibrary(Draft &draft, OpKind) {
  using enum OpKind;
  std::vector<OpKind> kinds;
  for (const OpInfo &row : opTable)
    if (isLibrary(row.kind) && draft.style.allows(row.keyword))
      kinds.push_back(row.kind);
  require(!kinds.empty());
  OpKind kind = kinds[draft.dice.below(kinds.size())];
  auto isAmong = [&](std::initializer_list<OpKind> some) {
    return llvm::is_contained(some, preciseOf(kind));
  };
  if (isAmong({Log, Log2, Log10, Log1p}))
    return ofPositive(draft, kind);
  if (isAmong({Trunc, Round, Rint}))
    return unary(draft, kind);
  if (isAmong({Div, Fmod, Atan2}))
    return divide(draft, kind);
  Values operands;
  if (isAmong({Pow, Acosh})) {
    ValueId x = operandFor(draft, kind);
    operands = {loadOperand(draft, draft.typeOf(x), Role::Positive)};
    if (kind == Pow)
      operands.push_back(scaleWithin(draft, x, 2));
    else
      operands[0] = applyConstant(draft, Add, operands[0], 1);
  } else {
    double bound = isAmong({Asin, Acos, Atanh, Tan}) ? 0.9 : 3;
    operands = {scaleWithin(draft, operandFor(draft, kind), bound)};
  }
  deliver(draft, apply(draft, kind, operands));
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
  ValueId y = draft.dice.chance(0.2) ? drawEdgeConstant(draft, draft.typeOf(x))
                                     : partnerOf(draft, x);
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

/// A dtype other than `from`: any, or one of its width.
static DType drawOther(Draft &draft, DType from, bool keepsWidth) {
  DTypeSet others;
  for (const DTypeInfo &row : dtypeTable)
    if (row.dtype != from && (!keepsWidth || row.bits == bitWidth(from)))
      others = others | DTypeSet{row.dtype};
  return draft.style.drawDType(draft.dice, others, OpKind::Store);
}

void reinterpret(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  DType from = draft.dtypeOf(x);
  DType dtype = drawOther(draft, from, true);
  if (isInteger(from) && isFloat(dtype)) {
    // A small integer would be a subnormal or a NaN, so it only toggles the
    // fraction of a float.
    ValueId real =
        loadOperand(draft, draft.typeOf(x).withDType(dtype), Role::Term);
    int shift = info(dtype).fractionBits() - 2;
    ValueId toggles = applyConstant(draft, OpKind::And, x, 3);
    if (shift > 0)
      toggles = applyConstant(draft, OpKind::Shl, toggles, shift);
    x = apply(draft, OpKind::Xor, {bitcast(draft, real, from), toggles});
  }
  deliver(draft, bitcast(draft, x, dtype));
}

void changeDType(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind);
  DType dtype = drawOther(draft, draft.dtypeOf(x), false);
  // Few values are zero, so nearly all would give 1.
  if (dtype == DType::I1)
    x = loadOperand(draft, draft.typeOf(x), Role::Label);
  deliver(draft, convert(draft, x, dtype));
}

} // namespace tilefuzz::generator::rules
