// Rules for loops, whose bodies the other rules fill.

#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Engine.h"
#include "generator/Frames.h"
#include "generator/Loop.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Rules.h"

#include <cmath>

namespace tilefuzz::generator::rules {

/// Opens a loop of either kind, in which tiles of `shape` have a frame.
static void openLoopOver(Draft &draft, const Shape &shape) {
  if (shape.empty() || draft.dice.chance(0.65)) {
    openCountedLoop(draft);
    return;
  }
  Frame frame = frameFor(draft, shape);
  size_t number = draft.dice.below(shape.size());
  frame[number] = openTiledLoop(draft, {shape[number]});
  draft.scopes.back().frames.push_back(frame);
}

static void growBody(Draft &draft, const Type &type) {
  loadOperand(draft, type, Role::Term);
  for (int64_t count = draft.dice.between(0, 2); count > 0; --count)
    growOnce(draft);
}

/// A value that fits a loop: one from the pool, or a constant.
static ValueId drawInitial(Draft &draft) {
  std::optional<ValueId> found = pick(draft, [&](const Type &type) {
    return !isFp8(type.dtype) && type.elements() <= 2 * roomForTile(draft);
  });
  if (found && draft.dice.chance(0.75))
    return *found;
  DType dtype = draft.style.drawDType(draft.dice, dtypes::numbers, OpKind::Add);
  Shape shape = found ? draft.shapeOf(*found) : drawShape(draft);
  return constant(draft, Type::number(dtype, shape),
                  draft.dice.pick({0, 1, 5, -9}));
}

/// Folds something from the loop's body into `acc`.
static ValueId fold(Draft &draft, ValueId acc) {
  DType dtype = draft.dtypeOf(acc);
  ValueId term = partnerOf(draft, acc, Role::Term);
  if (dtype == DType::I1)
    return apply(draft, OpKind::Xor, {acc, term});
  OpKind kind = usually(draft, drawMerge(draft, dtype),
                        {OpKind::Max, OpKind::Min, OpKind::Mul});
  return applyInAnyOrder(draft, kind, bend(draft, acc), term);
}

void accumulateLoop(Draft &draft, OpKind) {
  ValueId initial = drawInitial(draft);
  Type type = draft.typeOf(initial);
  ValueId tally = constant(draft, Type(), 1);
  openLoopOver(draft, type.shape);
  Values carried = {draft.carry("acc", initial)};
  if (draft.dice.chance(0.3))
    draft.offer(carried[0]);
  growBody(draft, type);
  draft.yield(carried[0], perhapsGuarded(draft, 0.4, carried[0], [&] {
                return fold(draft, carried[0]);
              }));

  // A second value trails the first by a trip, or counts on its own.
  if (draft.dice.chance(0.12)) {
    carried.push_back(draft.carry("previous", initial));
    draft.yield(carried[1], carried[0]);
  } else if (draft.dice.chance(0.2)) {
    carried.push_back(draft.carry("tally", tally));
    ValueId counter = draft.scopes.back().counter;
    draft.yield(carried[1],
                apply(draft, OpKind::Add,
                      {carried[1], draft.dice.pick({counter, tally})}));
  }
  Values last = closeLoop(draft, carried);
  deliver(draft, last[0]);
  for (ValueId other : llvm::drop_begin(last))
    draft.offer(other);
}

/// One value passes through both loops. The outer one may work on it before and
/// after the inner one, which a compiler that fuses the two must keep apart.
void nestedLoops(Draft &draft, OpKind) {
  ValueId initial = drawInitial(draft);
  Shape shape = draft.shapeOf(initial);
  auto perhapsFolded = [&](ValueId acc) {
    return draft.dice.chance(0.4) ? fold(draft, acc) : acc;
  };
  openCountedLoop(draft);
  ValueId outer = draft.carry("outer", initial);
  ValueId start = perhapsFolded(outer);
  openLoopOver(draft, shape);
  ValueId acc = draft.carry("acc", start);
  if (draft.dice.chance(0.6))
    growBody(draft, draft.typeOf(acc));
  draft.yield(acc, fold(draft, acc));
  draft.yield(outer, perhapsFolded(closeLoop(draft, {acc})[0]));
  deliver(draft, closeLoop(draft, {outer})[0]);
}

void storeLoop(Draft &draft, OpKind) {
  DType dtype = draft.style.drawDType(draft.dice, dtypes::all, OpKind::Load);
  Type type = Type::number(dtype, drawShape(draft));
  openLoopOver(draft, type.shape);
  growBody(draft, type);
  growOnce(draft);
  closeLoop(draft, {});
}

/// Reduces a long axis tile by tile: on each trip, or once after the loop.
void runningReduction(Draft &draft, OpKind) {
  using enum OpKind;
  using Pair = std::pair<OpKind, OpKind>;
  auto [reduction, merge] = draft.dice.pick<Pair>({{ReduceSum, Add},
                                                   {ReduceSum, Add},
                                                   {ReduceSum, Add},
                                                   {ReduceSum, Add},
                                                   {ReduceMax, Max},
                                                   {ReduceMin, Min}});
  DType dtype = draft.style.drawDType(draft.dice, dtypes::numbers, reduction);
  DType wide = sumDType(dtype);
  Frame frame = frameFor(draft, drawShape(draft));
  int last = static_cast<int>(frame.size()) - 1;
  int axis = draft.dice.chance(0.6) ? last : int(draft.dice.between(0, last));
  bool reducesInside = draft.dice.chance(0.75);
  Shape shape = shapeOf(frame);
  if (reducesInside)
    shape.erase(shape.begin() + axis);
  double bound = isFloat(wide) ? HUGE_VAL : 100;
  double identity = merge == Add ? 0 : (merge == Max ? -bound : bound);
  if (isUnsigned(wide))
    identity = merge == Min ? -1 : 0;
  ValueId initial = constant(draft, Type::number(wide, shape),
                             usually(draft, identity, {1.0, -3.0}));

  frame[axis] = openTiledLoop(draft, {frame[axis].extent, 1, merge == Add});
  ValueId acc = draft.carry("acc", initial);
  ValueId tile = load(draft, frame, dtype, {.role = Role::Term});
  draft.offer(tile);
  ValueId term = bend(draft, convert(draft, tile, wide));
  if (reducesInside)
    term = bend(draft, apply(draft, reduction, {term}, {.axis = axis}));
  merge = usually(draft, merge, {Add, Sub, Max, Min});
  draft.yield(acc, applyInAnyOrder(draft, merge, bend(draft, acc), term));
  ValueId result = closeLoop(draft, {acc})[0];
  if (!reducesInside)
    result = apply(draft, reduction, {result}, {.axis = axis});
  deliver(draft, result);
}

} // namespace tilefuzz::generator::rules
