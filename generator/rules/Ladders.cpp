// Long chains in which each step uses the one before it twice. N such steps
// have 2^N paths, so a pass that follows paths and not ops never ends.

#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Loop.h"
#include "generator/Moves.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/View.h"
#include "generator/rules/Product.h"
#include "generator/rules/Rules.h"

namespace tilefuzz::generator::rules {
namespace {

using enum OpKind;

/// All rungs of one ladder are alike, as those of an unrolled loop are. None
/// loses an error, or rounds a whole number.
class Ladder {
public:
  Ladder(Draft &draft, const Type &type)
      : draft(draft), type(type), view(draft, type.shape, type.shape),
        rungs(draft.dice.between(16, 48)),
        work(draft.dice.pick({Work::Doubles, Work::Doubles, Work::Selects,
                              Work::Moves, Work::Loads, Work::Stores})),
        isGuarded(work == Work::Loads || work == Work::Stores ||
                  draft.dice.chance(0.35)),
        keeps(drawPredicate(draft, frameFor(draft, type.shape))),
        steps(addAmount(draft, "steps", {rungs - 1, rungs / 2, 1})) {}

  ValueId climb(ValueId x) {
    for (int64_t rung = 0; rung < rungs; ++rung) {
      if (!isGuarded) {
        x = step(x);
        continue;
      }
      x = branch(
          draft, [&] { return Values{step(x)}; }, [&] { return Values{x}; },
          applyConstant(draft, Gt, *steps.runTime, double(rung)))[0];
    }
    return x;
  }

private:
  enum class Work : uint8_t { Doubles, Selects, Moves, Loads, Stores };

  Draft &draft;
  Type type;
  View view;
  int64_t rungs;
  Work work;
  bool isGuarded;
  ValueId keeps;
  Amount steps;

  ValueId step(ValueId x) {
    bool wraps = isInteger(type.dtype);
    switch (work) {
    case Work::Doubles:
      return wraps ? apply(draft, Add, {x, applyConstant(draft, Shl, x, 1)})
                   : apply(draft, Sub, {x, apply(draft, Add, {x, x})});
    case Work::Selects:
      return apply(draft, Where, {keeps, x, apply(draft, Neg, {x})});
    case Work::Moves:
      if (!wraps)
        return apply(draft, Where, {keeps, view.of(draft, x), x});
      return apply(draft, Add,
                   {x, applyConstant(draft, Shl, view.of(draft, x), 1)});
    case Work::Loads:
      return apply(draft, Add, {x, load(draft, type, {.role = Role::Term})});
    case Work::Stores:
      store(draft, frameFor(draft, type.shape), x);
      return applyConstant(draft, Add, x, 1);
    }
    llvm_unreachable("every kind of work is handled");
  }
};

/// Compilers follow the operands of dots and of addresses to their sources.
ValueId perhapsUsed(Draft &draft, ValueId x) {
  if (draft.dice.chance(0.3))
    return throughDot(draft, x);
  if (draft.dtypeOf(x) != DType::I32 || draft.dice.chance(0.6))
    return x;
  static constexpr int entries = 64;
  Type type = draft.typeOf(x);
  ValueId table = draft.program.addBuffer(
      DType::I32, entries, drawRecipes(draft, DType::I32, Role::Term), "table");
  ValueId pointers = draft.emit("table_ptrs", AddPtr,
                                {spread(draft, table, type.shape),
                                 applyConstant(draft, And, x, entries - 1)});
  return draft.emit("table_tile", Load, {pointers});
}

} // namespace

void ladder(Draft &draft, OpKind kind) {
  Type type = Type::number(
      draft.dice.pick({DType::I32, DType::I32, DType::F32}),
      drawShapeOf(draft, drawExtent(draft, 16, 2 * draft.style.threads())));
  ValueId x = load(draft, type, {.role = Role::Term});
  Ladder ladder(draft, type);
  if (kind != For) {
    deliver(draft, perhapsUsed(draft, ladder.climb(x)));
    return;
  }
  openCountedLoop(draft);
  // Two values that start equal and go the same way can be merged into one.
  Values carried = {draft.carry("acc", x)};
  if (draft.dice.chance(0.3))
    carried.push_back(draft.carry("twin", x));
  for (ValueId argument : carried) {
    ValueId from = argument;
    if (carried.size() == 1 && draft.dice.chance(0.5))
      from = apply(draft, Add, {from, load(draft, type, {.role = Role::Term})});
    ValueId next = ladder.climb(from);
    draft.yield(argument, next);
    if (ValueId used = perhapsUsed(draft, next); used != next)
      deliver(draft, used);
  }
  for (ValueId last : closeLoop(draft, carried))
    deliver(draft, last);
}

} // namespace tilefuzz::generator::rules
