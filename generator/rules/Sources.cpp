// Rules that bring new data in: from memory, from indices and from the grid.

#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Rules.h"

namespace tilefuzz::generator::rules {

/// Usually the shape of a tile in the pool, so that the two can meet.
static Shape familiarShape(Draft &draft) {
  std::optional<ValueId> found =
      pick(draft, [](const Type &type) { return !type.isScalar(); });
  return found && draft.dice.chance(0.75) ? draft.shapeOf(*found)
                                          : drawShape(draft);
}

void loadTile(Draft &draft, OpKind kind) {
  DType dtype = draft.style.drawDType(draft.dice, dtypes::all, kind);
  loadOperand(draft, Type::number(dtype, familiarShape(draft)));
}

void loadScalar(Draft &draft, OpKind kind) {
  DType dtype = draft.style.drawDType(draft.dice, dtypes::all, kind);
  loadOperand(draft, Type::number(dtype));
}

void loadIndirectly(Draft &draft, OpKind kind) {
  DType dtype = draft.style.drawDType(draft.dice, dtypes::all, kind);
  deliver(draft, load(draft, Type::number(dtype, familiarShape(draft)),
                      {.name = "table", .isIndirect = true}));
}

/// The lanes that are masked off hold nothing. They may go through arithmetic,
/// and are then dropped by a `where`, or by a store in the same frame.
void loadWithoutOther(Draft &draft, OpKind kind) {
  Frame frame = frameFor(draft, familiarShape(draft));
  std::optional<ValueId> inside = boundsMask(draft, frame);
  require(inside.has_value());
  DType dtype = draft.style.drawDType(draft.dice, dtypes::all, kind);
  ValueId x = load(draft, frame, dtype, {.isBare = true});
  if (dtypes::numbers.contains(dtype) && draft.dice.chance(0.7)) {
    ValueId y = partnerOf(draft, x);
    x = apply(draft, draft.dice.pick({OpKind::Add, OpKind::Sub, OpKind::Mul}),
              {x, y});
  }
  if (draft.dice.chance(0.4))
    store(draft, frame, x);
  else
    deliver(draft,
            apply(draft, OpKind::Where, {*inside, x, partnerOf(draft, x)}));
}

/// A load and a choice on one flag, which a compiler may fold into the load.
void loadUnderFlag(Draft &draft, OpKind kind) {
  Frame frame = frameFor(draft, familiarShape(draft));
  if (draft.dice.chance(0.7))
    frame = unbounded(frame);
  DType dtype = draft.style.drawDType(draft.dice, dtypes::all, kind);
  ValueId flag = drawCondition(draft);
  ValueId x = load(draft, frame, dtype, {.guard = flag});
  Values choices = {bend(draft, x), partnerOf(draft, x)};
  if (draft.dice.chance(0.2))
    std::swap(choices[0], choices[1]);
  if (bends(draft))
    flag = drawCondition(draft);
  deliver(draft, choose(draft, flag, choices[0], choices[1]));
}

void indexAsData(Draft &draft, OpKind) {
  Frame frame = frameFor(draft, familiarShape(draft));
  std::optional<ValueId> sum;
  for (size_t number = 0; number < frame.size(); ++number) {
    if (sum && draft.dice.chance(0.4))
      continue;
    Index index = scramble(draft, indexOf(draft, frame, number));
    ValueId term = spreadAlong(draft, index.value, number, shapeOf(frame));
    sum = sum ? apply(draft, drawMerge(draft, DType::I32), {*sum, term}) : term;
  }
  if (frame.size() == 1 && draft.dice.chance(0.4)) {
    int32_t start = draft.dice.pick({1, 3, 16, 64});
    ValueId counted = draft.emit("counted", OpKind::Range, {}, {.start = start},
                                 draft.typeOf(*sum));
    sum = apply(draft, OpKind::Mul, {*sum, counted});
  }
  deliver(draft, *sum);
}

void maskAsData(Draft &draft, OpKind) {
  deliver(draft, drawPredicate(draft, frameFor(draft, familiarShape(draft))));
}

/// Merges a program id or a loop's counter into a value.
void positionAsData(Draft &draft, OpKind kind) {
  std::vector<Sweep> sweeps = sweepsOf(draft);
  ValueId position =
      sweeps.empty()
          ? draft.emit("pid", kind, {}, {.axis = draft.dice.pick({0, 1, 2})})
          : *draft.dice.pickFrom(sweeps).position.runTime;
  ValueId x = operandFor(draft, OpKind::Add);
  Type type = draft.typeOf(x);
  ValueId term = spread(draft, cast(draft, position, type.dtype), type.shape);
  deliver(draft, apply(draft, drawMerge(draft, type.dtype), {x, term}));
}

/// A true bound on the instance's position.
void assume(Draft &draft, OpKind kind) {
  int axis = static_cast<int>(draft.dice.below(2));
  ValueId position = draft.emit("pid", OpKind::ProgramId, {}, {.axis = axis});
  ValueId holds = draft.dice.chance(0.5)
                      ? applyConstant(draft, OpKind::Ge, position, 0)
                      : applyConstant(draft, OpKind::Lt, position,
                                      draft.style.launch.grid[axis]);
  draft.store(kind, {holds});
}

} // namespace tilefuzz::generator::rules
