// A reduction of a long axis, tile by tile, and its near misses.
//
// A compiler may keep partial results in each thread, and reduce them once
// after the loop. That is right only for some reductions, updates, first values
// and uses, so each of these varies by itself.

#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Loop.h"
#include "generator/Moves.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Rules.h"

#include <cmath>

namespace tilefuzz::generator::rules {
namespace {

using enum OpKind;

bool departs(Draft &draft) { return draft.dice.chance(0.12); }

ValueId reduceBy(Draft &draft, OpKind merge, ValueId x, int axis) {
  if (merge == Mul || departs(draft))
    return combineAlong(draft, Reduce, merge, x, {.axis = axis});
  OpKind kind =
      merge == Add ? ReduceSum : (merge == Max ? ReduceMax : ReduceMin);
  return apply(draft, kind, {x}, {.axis = axis});
}

double identityOf(OpKind merge, DType dtype) {
  if (merge == Add || merge == Mul)
    return merge == Mul;
  if (isUnsigned(dtype))
    return merge == Min ? -1 : 0;
  double bound = isFloat(dtype) ? HUGE_VAL : 100;
  return merge == Max ? -bound : bound;
}

/// Usually `merge` of the two. Else another op, of any arity, that may have
/// something else in the accumulator's place.
ValueId drawUpdate(Draft &draft, OpKind merge, ValueId acc, ValueId term) {
  Dice &dice = draft.dice;
  Type type = draft.typeOf(acc);
  Values operands = {acc, term};
  if (dice.chance(0.4)) {
    merge = dice.pick({Add, Sub, Mul, Max, Max, Min, Fma, Where, Neg});
    if (merge == Fma && !isFloat(type.dtype))
      merge = Xor;
  }
  if (merge == Neg)
    return apply(draft, merge, {term});
  if (merge == Fma)
    operands.push_back(constant(draft, type, 0.5));
  if (dice.chance(0.3))
    dice.shuffle(operands);
  if (merge == Where)
    return choose(draft, drawCondition(draft), operands[0], operands[1]);
  return apply(draft, merge, operands);
}

} // namespace

void runningReduction(Draft &draft, OpKind) {
  Dice &dice = draft.dice;
  OpKind merge = dice.pick({Add, Add, Add, Add, Max, Min, Mul});
  // The rewrite takes rows of floats, straight from memory.
  bool isUsual = dice.chance(0.65) && draft.style.allows(ReduceSum, DType::F32);
  DType dtype = isUsual
                    ? DType::F32
                    : draft.style.drawDType(dice, dtypes::numbers, ReduceSum);
  DType wide = merge == Max || merge == Min ? dtype : sumDType(dtype);
  Frame frame = frameFor(draft, drawShape(draft, isUsual ? 2 : 1));
  int last = static_cast<int>(frame.size()) - 1;
  int axis = dice.chance(0.7) ? last : int(dice.between(0, last));
  bool reducesInside = dice.chance(0.85);
  Type type = Type::number(wide, shapeOf(frame));
  if (reducesInside)
    type.shape.erase(type.shape.begin() + axis);
  auto drawInitial = [&] {
    if (dice.chance(0.06))
      return load(draft, type, {.role = Role::Term});
    return constant(draft, type,
                    dice.chance(0.3) ? dice.pick({1, -3, 5})
                                     : identityOf(merge, wide));
  };
  Values initial = {drawInitial()};
  if (departs(draft))
    initial.push_back(drawInitial());

  frame[axis] = openTiledLoop(draft, {frame[axis].extent, 1, merge == Add});
  Values carried;
  for (ValueId first : initial)
    carried.push_back(draft.carry("acc", first));
  ValueId tile = arrive(draft, frame, dtype,
                        {.role = merge == Mul ? Role::Factor : Role::Term});
  draft.offer(tile);
  for (ValueId acc : carried) {
    if (departs(draft))
      depart(draft, acc);
    ValueId term = bend(draft, convert(draft, tile, wide));
    if (reducesInside)
      term = bend(draft, reduceBy(draft, merge, term, axis));
    ValueId before = dice.pickFrom(carried);
    if (dice.chance(0.04))
      before = initial[0];
    draft.yield(acc, drawUpdate(draft, merge, bend(draft, before), term));
  }
  for (ValueId result : closeLoop(draft, carried)) {
    if (departs(draft))
      depart(draft, result);
    if (!reducesInside)
      result = reduceBy(draft, merge, result, axis);
    deliver(draft, result);
  }
}

} // namespace tilefuzz::generator::rules
