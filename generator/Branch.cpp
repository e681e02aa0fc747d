// Draws conditions, and opens a scope for each arm.

#include "generator/Branch.h"

#include "generator/Access.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Operands.h"
#include "generator/Outputs.h"
#include "program/Builder.h"

namespace tilefuzz::generator {

/// Every other position of `sweep`, the first alone, or all but the first.
static ValueId testPosition(Draft &draft, const Sweep &sweep) {
  using enum OpKind;
  ValueId position = *sweep.position.runTime;
  if (sweep.step.value % 2 != 0 && draft.dice.chance(0.5)) {
    ValueId parity = applyConstant(draft, And, position, 1);
    return applyConstant(draft, draft.dice.pick({Eq, Ne}), parity, 0);
  }
  // The grid may count from 1, so only its last position is known.
  Amount marked =
      draft.depthOf(position) == 0 ? Amount{sweep.position.value} : sweep.first;
  OpKind kind = draft.dice.pick({Eq, Ne, Ne});
  return apply(draft, kind, {position, filledWith(draft, marked)});
}

static ValueId drawTest(Draft &draft) {
  std::vector<Sweep> sweeps = sweepsOf(draft);
  if (!sweeps.empty() && draft.dice.chance(0.7))
    return testPosition(draft, draft.dice.chance(0.7)
                                   ? sweeps.back()
                                   : draft.dice.pickFrom(sweeps));
  if (draft.dice.chance(0.4))
    return load(draft, Type::number(DType::I1), {.name = "flag"});
  if (draft.wants(Theme::OddBounds, 0.1))
    return constant(draft, Type::number(DType::I1), draft.dice.pick({0, 1}));
  int64_t first = draft.dice.between(0, 1);
  ValueId mode = *addAmount(draft, "mode", {first, 1 - first}).runTime;
  return applyConstant(draft, draft.dice.pick({OpKind::Gt, OpKind::Eq}), mode,
                       0);
}

ValueId drawCondition(Draft &draft) {
  using enum OpKind;
  for (const Scope &scope : llvm::reverse(draft.scopes))
    if (!scope.conditions.empty() && draft.dice.chance(0.35))
      return draft.dice.pickFrom(scope.conditions);
  ValueId condition = drawTest(draft);
  if (draft.dice.chance(0.1)) {
    ValueId other = drawTest(draft);
    condition =
        apply(draft, draft.dice.pick({And, Or, Xor}), {condition, other});
  }
  draft.scopes[draft.depthOf(condition)].conditions.push_back(condition);
  return condition;
}

std::optional<ValueId> testData(Draft &draft) {
  std::optional<ValueId> x = pick(draft, [](const Type &type) {
    return dtypes::integers.contains(type.dtype);
  });
  if (!x)
    return std::nullopt;
  while (!draft.typeOf(*x).isScalar())
    x = apply(draft, OpKind::ReduceSum, {*x}, {.axis = 0});
  return applyConstant(draft, OpKind::Ne,
                       applyConstant(draft, OpKind::And, *x, 3), 0);
}

static Block fill(Draft &draft, Arm arm) {
  draft.scopes.push_back({.owner = OpKind::If});
  Values yields = arm();
  draft.scopes.back().yields = yields;
  storeLeftovers(draft);
  Block block{{}, std::move(draft.scopes.back().ops), yields};
  draft.scopes.pop_back();
  return block;
}

Values branch(Draft &draft, Arm thenArm, Arm elseArm,
              std::optional<ValueId> condition) {
  require(draft.depth() - draft.loops() <
          (draft.style.has(Theme::DeepNests) ? 3U : 2U));
  if (!condition && draft.wants(Theme::FromMemory, 0.6))
    condition = testData(draft);
  if (!condition)
    condition = drawCondition(draft);
  Block thenBlock = fill(draft, thenArm);
  Block elseBlock = fill(draft, elseArm);
  return draft.add("taken", makeIf(draft.program, *condition,
                                   std::move(thenBlock), std::move(elseBlock)));
}

ValueId choose(Draft &draft, ValueId condition, ValueId x, ValueId y) {
  if (draft.dice.chance(0.25) || !draft.style.allows("if"))
    return apply(draft, OpKind::Where,
                 {spread(draft, condition, draft.shapeOf(x)), x, y});
  return branch(
      draft, [&] { return Values{x}; }, [&] { return Values{y}; },
      condition)[0];
}

ValueId perhapsGuarded(Draft &draft, double chance, ValueId otherwise,
                       llvm::function_ref<ValueId()> compute) {
  if (!draft.wants(Theme::Branches, chance) || !draft.style.allows("if"))
    return compute();
  return branch(
      draft, [&] { return Values{compute()}; },
      [&] { return Values{otherwise}; })[0];
}

} // namespace tilefuzz::generator
