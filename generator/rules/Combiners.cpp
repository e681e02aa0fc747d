// Rules for reductions and scans that bring their own combiner.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Bends.h"
#include "generator/rules/Rules.h"
#include "program/Builder.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator::rules {
namespace {

using enum OpKind;

/// The region of a `reduce` or a `scan` over some tiles.
class Combiner {
public:
  Combiner(Draft &draft, Values operands)
      : draft(draft), tiles(std::move(operands)) {
    for (Values *side : {&earlier, &later})
      for (ValueId tile : tiles) {
        side->push_back(
            draft.program.addValue(Type::number(draft.dtypeOf(tile)),
                                   side == &earlier ? "earlier" : "later"));
        body.arguments.push_back(side->back());
      }
  }

  /// The arguments, by tile.
  Values earlier, later;

  ValueId emit(OpKind kind, Values operands) {
    return named(
        draft, nounFor(kind),
        Builder(draft.program, body.ops).emit(kind, std::move(operands)));
  }

  ValueId zeroLike(ValueId value) {
    return named(
        draft, "zero",
        Builder(draft.program, body.ops).constant(draft.typeOf(value), 0));
  }

  /// A commutative op on both sides of one tile.
  ValueId merge(OpKind kind, size_t tile) {
    return bends(draft) ? emit(kind, {later[tile], earlier[tile]})
                        : emit(kind, {earlier[tile], later[tile]});
  }

  /// Adds the op, and offers its results. The others may only serve the first.
  void finish(OpKind kind, int axis, Values yields) {
    Attributes attributes{.axis = axis};
    attributes.reverse = kind == Scan && draft.dice.chance(0.35) &&
                         draft.style.allows("scan.reverse");
    Op op = makeOp(draft.program, kind, tiles, attributes);
    body.yields = std::move(yields);
    op.regions.push_back(std::move(body));
    Values results =
        draft.add(kind == Scan ? "running" : "combined", std::move(op));
    deliver(draft, results[0]);
    for (ValueId other : llvm::drop_begin(results))
      if (draft.dice.chance(0.9))
        draft.attempt([&] { deliver(draft, other); });
  }

private:
  Draft &draft;
  Values tiles;
  Block body;
};

int drawAxisOf(Draft &draft, ValueId tile) {
  return static_cast<int>(draft.dice.below(draft.typeOf(tile).rank()));
}

/// A tile, and an associative op that leaves its results varied.
struct Stream {
  ValueId tile;
  OpKind kind;
};

Stream drawStream(Draft &draft, ValueId tile, int axis) {
  Type type = draft.typeOf(tile);
  OpKind kind = draft.dice.pick({Add, Add, Add, Add, Mul, Min, Max});
  if (type.dtype == DType::I1 ||
      (isInteger(type.dtype) && draft.dice.chance(0.4)))
    kind = type.shape[axis] <= 4 ? draft.dice.pick({And, Or, Xor})
                                 : draft.dice.pick({And, Or, Xor, Xor, Xor});
  if (kind == Mul)
    tile = loadOperand(draft, type, Role::Factor);
  if ((kind == Add || kind == Mul) && type.shape[axis] > 8)
    tile = convert(draft, tile, sumDType(type.dtype));
  return {tile, kind};
}

} // namespace

void combineOne(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1, Role::Term);
  int axis = drawAxisOf(draft, x);
  Stream stream = drawStream(draft, x, axis);
  Combiner combiner(draft, {stream.tile});
  combiner.finish(kind, axis, {combiner.merge(stream.kind, 0)});
}

/// Two tiles that have nothing to do with each other, often of two widths.
void combineTwo(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1, Role::Term);
  int axis = drawAxisOf(draft, x);
  DType dtype = draft.style.drawDType(draft.dice, info(kind).dtypes, kind);
  ValueId y = loadOperand(draft, draft.typeOf(x).withDType(dtype), Role::Term);
  std::array streams = {drawStream(draft, x, axis), drawStream(draft, y, axis)};
  Combiner combiner(draft, {streams[0].tile, streams[1].tile});
  combiner.finish(
      kind, axis,
      {combiner.merge(streams[0].kind, 0), combiner.merge(streams[1].kind, 1)});
}

void combineMany(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, kind, 1, Role::Term);
  int axis = drawAxisOf(draft, x);
  std::vector<Stream> streams = {drawStream(draft, x, axis)};
  Values tiles = {streams[0].tile};
  for (size_t count = draft.dice.pick({3, 3, 4}); tiles.size() < count;) {
    DType dtype = draft.style.drawDType(draft.dice, info(kind).dtypes, kind);
    ValueId y =
        loadOperand(draft, draft.typeOf(x).withDType(dtype), Role::Term);
    tiles.push_back(streams.emplace_back(drawStream(draft, y, axis)).tile);
  }
  Combiner combiner(draft, tiles);
  Values yields;
  for (auto [index, stream] : llvm::enumerate(streams))
    yields.push_back(combiner.merge(stream.kind, index));
  combiner.finish(kind, axis, yields);
}

/// The mean and the squared deviations, as a normalisation finds them.
void welford(Draft &draft, OpKind kind) {
  ValueId x = convert(draft, operandFor(draft, Exp, 1, Role::Term), DType::F32);
  Type type = draft.typeOf(x);
  Combiner combiner(draft,
                    {x, constant(draft, type, 0), constant(draft, type, 1)});
  const Values &a = combiner.earlier;
  const Values &b = combiner.later;
  ValueId weight = combiner.merge(Add, 2);
  ValueId gap = combiner.emit(Sub, {b[0], a[0]});
  ValueId shift = combiner.emit(Mul, {gap, combiner.emit(Div, {b[2], weight})});
  ValueId between =
      combiner.emit(Mul, {combiner.emit(Mul, {gap, a[2]}), shift});
  combiner.finish(kind, drawAxisOf(draft, x),
                  {combiner.emit(Add, {a[0], shift}),
                   combiner.emit(Add, {combiner.merge(Add, 1), between}),
                   weight});
}

/// The greatest or least element with its index. The index breaks ties.
void combineWithIndex(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, ArgMax, 1, Role::Term);
  int axis = drawAxisOf(draft, x);
  Shape shape = draft.shapeOf(x);
  Index index = indexOf(draft, frameFor(draft, shape), axis);
  Combiner combiner(draft, {x, spreadAlong(draft, index.value, axis, shape)});
  const Values &a = combiner.earlier;
  const Values &b = combiner.later;
  ValueId beats = combiner.emit(draft.dice.pick({Gt, Lt}), {a[0], b[0]});
  ValueId ties = combiner.emit(Eq, {a[0], b[0]});
  ValueId leads = combiner.emit(usually(draft, Lt, {Gt}), {a[1], b[1]});
  ValueId wins = combiner.emit(Or, {beats, combiner.emit(And, {ties, leads})});
  combiner.finish(kind, axis,
                  {combiner.emit(Where, {wins, a[0], b[0]}),
                   combiner.emit(Where, {wins, a[1], b[1]})});
}

/// `state = state * rate + x`, in which the order of the sides matters.
void linearRecurrence(Draft &draft, OpKind kind) {
  ValueId x = operandFor(draft, Add, 1, Role::Term);
  x = convert(draft, x, sumDType(draft.dtypeOf(x)));
  int axis = drawAxisOf(draft, x);
  Combiner combiner(draft, {x, partnerOf(draft, x, Role::Factor)});
  ValueId kept = combiner.emit(Mul, {combiner.earlier[0], combiner.later[1]});
  combiner.finish(
      kind, axis,
      {combiner.emit(Add, {kept, combiner.later[0]}), combiner.merge(Mul, 1)});
}

/// Each zero takes the last element before it that is not zero.
void fillForward(Draft &draft, OpKind kind) {
  DType dtype = draft.style.drawDType(draft.dice, dtypes::integers, kind);
  ValueId x =
      loadOperand(draft, Type::number(dtype, drawShape(draft)), Role::Label);
  int axis = drawAxisOf(draft, x);
  Combiner combiner(draft, {x});
  ValueId later = combiner.later[0];
  ValueId isSet = combiner.emit(Ne, {later, combiner.zeroLike(later)});
  combiner.finish(kind, axis,
                  {combiner.emit(Where, {isSet, later, combiner.earlier[0]})});
}

} // namespace tilefuzz::generator::rules
