// The ops that come between the steps of a pattern.

#include "generator/rules/Bends.h"

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"

namespace tilefuzz::generator::rules {
namespace {

ValueId useAgain(Draft &draft, ValueId x) {
  store(draft, frameFor(draft, draft.shapeOf(x)), x);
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

ValueId bend(Draft &draft, ValueId value) {
  if (!bends(draft))
    return value;
  static constexpr std::array steps = {useAgain,   useAgain, maskOut, roundTrip,
                                       changeSign, scale,    offset};
  // Only the first four are defined on fp8.
  auto *step =
      steps[draft.dice.below(isFp8(draft.dtypeOf(value)) ? 4 : steps.size())];
  return step(draft, value);
}

ValueId applyInAnyOrder(Draft &draft, OpKind kind, ValueId x, ValueId y) {
  return bends(draft) ? apply(draft, kind, {y, x}) : apply(draft, kind, {x, y});
}

} // namespace tilefuzz::generator::rules
