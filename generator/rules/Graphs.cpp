// Rules around free graphs of data movement: by themselves, through the ops
// that need a certain layout, and around a loop.

#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Loop.h"
#include "generator/Moves.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Product.h"
#include "generator/rules/Rules.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator::rules {

/// What a graph makes of `x`, at times with a dot or a store on its way.
static ValueId travel(Draft &draft, ValueId x) {
  if (draft.dice.chance(0.12))
    return throughDot(draft, x);
  x = wander(draft, x);
  if (!draft.dice.chance(0.15))
    return x;
  depart(draft, x);
  return wander(draft, x);
}

/// One value may leave in several directions, which want different layouts.
void moveFreely(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1, Role::Term);
  for (int ways = draft.dice.pick({1, 1, 1, 2, 3}); ways > 0; --ways) {
    ValueId moved = travel(draft, x);
    deliver(draft, moved);
    if (draft.dice.chance(0.5))
      x = moved;
  }
}

/// The next value of `argument`, made from any of those that the loop carries.
static ValueId drawNext(Draft &draft, ValueId argument, const Values &carried) {
  Type type = draft.typeOf(argument);
  ValueId source =
      draft.dice.chance(0.7) ? argument : draft.dice.pickFrom(carried);
  if (draft.dice.chance(0.15))
    source = throughDot(draft, source);
  ValueId next = convert(draft, stir(draft, source, type.shape), type.dtype);
  if (isFp8(type.dtype) || draft.dice.chance(0.4))
    return next;
  ValueId term = draft.dice.chance(0.3)
                     ? argument
                     : arrive(draft, frameFor(draft, type.shape), type.dtype,
                              {.role = Role::Term});
  return apply(draft, drawMerge(draft, type.dtype), {next, term});
}

/// The layout that a trip ends in is not the one that it began with.
void moveInLoop(Draft &draft, OpKind) {
  Values initial = {operandFor(draft, OpKind::Reshape, 1, Role::Term)};
  if (draft.dice.chance(0.25))
    initial[0] = travel(draft, initial[0]);
  while (initial.size() < 3 && draft.dice.chance(0.25))
    initial.push_back(wander(draft, initial.back()));
  require(llvm::all_of(initial, [&](ValueId value) {
    Type type = draft.typeOf(value);
    return !type.isScalar() && type.elements() <= 32 * draft.style.threads();
  }));
  openCountedLoop(draft);
  Values carried;
  for (ValueId value : initial)
    carried.push_back(draft.carry("moving", value));
  for (ValueId argument : carried) {
    if (draft.dice.chance(0.15))
      draft.offer(argument);
    draft.yield(argument, perhapsGuarded(draft, 0.5, argument, [&] {
                  return drawNext(draft, argument, carried);
                }));
  }
  for (ValueId last : closeLoop(draft, carried))
    deliver(draft, draft.dice.chance(0.3) ? travel(draft, last) : last);
}

} // namespace tilefuzz::generator::rules
