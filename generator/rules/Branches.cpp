// Rules for `if`, whose arms the other rules fill.

#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Engine.h"
#include "generator/Frames.h"
#include "generator/Moves.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"

namespace tilefuzz::generator::rules {

/// Something of the type of `x`, which an arm computes or loads.
static ValueId vary(Draft &draft, ValueId x) {
  if (draft.dice.chance(0.35))
    growOnce(draft);
  if (ValueId moved = perhapsStirred(draft, x, 0.6); moved != x)
    return moved;
  DType dtype = draft.dtypeOf(x);
  if (isFp8(dtype) || draft.dice.chance(0.25))
    return loadOperand(draft, draft.typeOf(x));
  ValueId y = partnerOf(draft, x);
  return combine(draft, drawMerge(draft, dtype), x, y);
}

void branchWithResults(Draft &draft, OpKind) {
  Values before = {operandFor(draft, OpKind::Where)};
  if (draft.dice.chance(0.2))
    before.push_back(operandFor(draft, OpKind::Where));
  auto arm = [&](double chanceToVary) {
    Values after = before;
    for (ValueId &value : after)
      if (draft.dice.chance(chanceToVary))
        value = vary(draft, value);
    return after;
  };
  for (ValueId result :
       branch(draft, [&] { return arm(1); }, [&] { return arm(0.5); }))
    deliver(draft, result);
}

void branchWithStores(Draft &draft, OpKind) {
  ValueId x = operandFor(draft, OpKind::Store);
  auto arm = [&](double chanceToStore) {
    if (draft.dice.chance(chanceToStore)) {
      ValueId value = draft.dice.chance(0.7) ? vary(draft, x) : x;
      store(draft, frameFor(draft, draft.shapeOf(x)), value);
    }
    return Values();
  };
  branch(draft, [&] { return arm(1); }, [&] { return arm(0.4); });
}

/// A choice and a branch on one condition, which a compiler may merge. The
/// chosen value is used in the branch, after it, or by another choice.
void selectBesideBranch(Draft &draft, OpKind) {
  ValueId x = operandFor(draft, OpKind::Where, 1);
  ValueId condition = drawCondition(draft);
  ValueId chosen = x;
  for (int count = draft.dice.pick({1, 1, 2}); count > 0; --count)
    chosen = choose(draft, condition, partnerOf(draft, x), chosen);
  auto arm = [&] {
    if (draft.dice.chance(0.6))
      depart(draft, draft.dice.pick({x, chosen}));
    return Values();
  };
  branch(draft, arm, arm, condition);
  deliver(draft, chosen);
}

} // namespace tilefuzz::generator::rules
