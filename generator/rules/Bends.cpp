// The ops that come between the steps of a pattern.

#include "generator/rules/Bends.h"

#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Moves.h"
#include "generator/Operands.h"
#include "generator/Quality.h"

namespace tilefuzz::generator::rules {
namespace {

ValueId useAgain(Draft &draft, ValueId x) {
  depart(draft, x);
  return x;
}

ValueId changeSign(Draft &draft, ValueId x) {
  return apply(draft, OpKind::Neg, {x});
}

ValueId scale(Draft &draft, ValueId x) {
  return applyConstant(draft, OpKind::Mul, x,
                       isFloat(draft.dtypeOf(x)) ? 0.5 : 3);
}

ValueId offset(Draft &draft, ValueId x) {
  return apply(
      draft, OpKind::Add,
      {x, load(draft, draft.typeOf(x), {.name = "bias", .role = Role::Term})});
}

ValueId roundTrip(Draft &draft, ValueId x) {
  DType dtype = draft.dtypeOf(x);
  DType via = draft.style.drawDType(
      draft.dice, isFloat(dtype) ? dtypes::floats : dtypes::integers,
      OpKind::Cast);
  return cast(draft, convert(draft, x, via), dtype);
}

ValueId maskOut(Draft &draft, ValueId x) {
  Type type = draft.typeOf(x);
  return apply(draft, OpKind::Where,
               {drawPredicate(draft, frameFor(draft, type.shape)), x,
                constant(draft, type, 1)});
}

} // namespace

ValueId reset(Draft &draft, ValueId x) {
  Values choices = {
      constant(draft, draft.typeOf(x), draft.dice.pick({0, 0, 0, 1})), x};
  draft.dice.shuffle(choices);
  if (draft.dice.chance(0.6))
    return choose(draft, drawCondition(draft), choices[0], choices[1]);
  auto arm = [&](ValueId next) {
    if (next != x)
      depart(draft, x);
    return Values{next};
  };
  return branch(
      draft, [&] { return arm(choices[0]); },
      [&] { return arm(choices[1]); })[0];
}

ValueId bend(Draft &draft, ValueId value) {
  value = perhapsStirred(draft, value, 0.15);
  if (!bends(draft))
    return value;
  static constexpr std::array steps = {useAgain, useAgain,   maskOut, roundTrip,
                                       reset,    changeSign, scale,   offset};
  // Only the first five are defined on fp8 and on flags.
  DType dtype = draft.dtypeOf(value);
  bool computes = !isFp8(dtype) && dtype != DType::I1;
  return steps[draft.dice.below(computes ? steps.size() : 5)](draft, value);
}

ValueId applyInAnyOrder(Draft &draft, OpKind kind, ValueId x, ValueId y) {
  return bends(draft) ? apply(draft, kind, {y, x}) : apply(draft, kind, {x, y});
}

} // namespace tilefuzz::generator::rules
