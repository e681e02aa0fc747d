// The steps of a graph of data movement, and the walk that draws them.

#include "generator/Moves.h"

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/View.h"
#include "program/Builder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace tilefuzz::generator {

/// Indices of `shape`: from memory, or computed from one or two of its axes.
static ValueId drawPicks(Draft &draft, const Shape &shape, int axis) {
  if (draft.dice.chance(0.5))
    return arrive(draft, frameFor(draft, shape), DType::I32, {.name = "picks"});
  Frame frame = frameFor(draft, shape);
  auto along = [&](size_t number) {
    Index index = scramble(draft, indexOf(draft, frame, number));
    return spreadAlong(draft, index.value, number, shape);
  };
  ValueId picks = along(axis);
  if (shape.size() > 1 && draft.dice.chance(0.5))
    picks =
        apply(draft, OpKind::Add, {picks, along((axis + 1) % shape.size())});
  return picks;
}

ValueId gatherAlong(Draft &draft, ValueId x, int axis, int64_t count) {
  Shape shape = draft.shapeOf(x);
  int64_t extent = std::exchange(shape[axis], count);
  ValueId picks = applyConstant(draft, OpKind::And,
                                drawPicks(draft, shape, axis), extent - 1);
  return apply(draft, OpKind::Gather, {x, picks}, {.axis = axis});
}

/// Takes axis `from` out, and puts it back at `to`.
static ValueId moveAxis(Draft &draft, ValueId x, int from, int to) {
  if (from == to)
    return x;
  auto order = llvm::to_vector<4>(llvm::seq<int>(draft.typeOf(x).rank()));
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return apply(draft, OpKind::Transpose, {x}, {.order = order});
}

Values halve(Draft &draft, ValueId x, int axis, bool takesEnds) {
  Shape shape = draft.shapeOf(x);
  require(shape[axis] > 1);
  if (shape[axis] > 2) {
    require(std::ssize(shape) < mostAxes(draft));
    shape[axis] /= 2;
    axis += !takesEnds;
    shape.insert(shape.begin() + axis, 2);
  }
  x = moveAxis(draft, reshape(draft, x, shape), axis, int(shape.size()) - 1);
  return draft.add("half", makeOp(draft.program, OpKind::Split, {x}));
}

ValueId unite(Draft &draft, ValueId x, ValueId y, int axis, bool asEnds) {
  Shape shape = draft.shapeOf(x);
  require(std::ssize(shape) < mostAxes(draft));
  ValueId pairs = moveAxis(draft, apply(draft, OpKind::Join, {x, y}),
                           int(shape.size()), axis + !asEnds);
  shape[axis] *= 2;
  return reshape(draft, pairs, shape);
}

namespace {

/// Each step goes on from the latest value, and some take an earlier one too.
class Walk {
public:
  Walk(Draft &draft, ValueId start, Freedom freedom)
      : draft(draft), dice(draft.dice), computes(freedom == Freedom::Computes),
        x(start), type(draft.typeOf(start)),
        room(std::max(type.elements(), roomForTile(draft))) {}

  ValueId wander();
  /// Goes on until the latest value is of `shape`.
  ValueId fit(const Shape &shape);

private:
  struct Step {
    ValueId (Walk::*take)();
    int weight;
  };

  Draft &draft;
  Dice &dice;
  bool computes;
  /// The latest value, with its type, and those before it.
  ValueId x;
  Type type;
  Values earlier;
  /// The most elements of any value.
  int64_t room;

  void advance(ValueId next) {
    earlier.push_back(std::exchange(x, next));
    type = draft.typeOf(x);
  }

  bool tryStep(llvm::function_ref<ValueId()> step) {
    size_t known = earlier.size();
    ValueId next = x;
    if (!draft.attempt([&] { next = step(); })) {
      earlier.resize(known);
      return false;
    }
    advance(next);
    return true;
  }

  int drawAxis() {
    require(!type.isScalar());
    return int(dice.below(type.rank()));
  }

  /// Compilers unroll the dearer steps over a thread's elements, or over their
  /// square.
  bool isSmall(int64_t perThread) const {
    return type.elements() <= perThread * draft.style.threads();
  }

  bool canAdd() const {
    return computes && dtypes::numbers.contains(type.dtype);
  }

  ValueId merged(ValueId left, ValueId right) {
    return apply(draft, drawMerge(draft, type.dtype), {left, right});
  }

  ValueId companion();
  ValueId regroup() {
    require(!type.isScalar());
    return reshape(draft, x, drawRegrouped(draft, type.shape));
  }
  ValueId transpose();
  ValueId expand();
  ValueId broadcast();
  ValueId join();
  ValueId split();
  ValueId flip();
  ValueId gather();
  ValueId reduce();
  ValueId scan();
  ValueId merge() {
    require(canAdd());
    return merged(x, companion());
  }
  ValueId widen();
  ValueId grow(int64_t factor);
  ValueId shrink();
};

/// Another value of the latest one's type.
ValueId Walk::companion() {
  auto alike = llvm::filter_to_vector(earlier, [&](ValueId other) {
    return other != x && draft.dtypeOf(other) == type.dtype &&
           draft.typeOf(other).elements() == type.elements() &&
           draft.typeOf(other).isScalar() == type.isScalar();
  });
  if (!alike.empty() && dice.chance(0.7)) {
    ValueId other = dice.pickFrom(alike);
    Shape shape = draft.shapeOf(other);
    return shape == type.shape
               ? other
               : View(draft, shape, type.shape).of(draft, other);
  }
  if (computes && isSmall(32) && dice.chance(0.5))
    return dice.chance(0.8) ? load(draft, type, {.role = Role::Term})
                            : constant(draft, type, dice.pick({0, 1, 3}));
  if (type.isScalar() || dice.chance(0.3))
    return x;
  return View(draft, type.shape, type.shape).of(draft, x);
}

ValueId Walk::transpose() {
  require(type.rank() > 1);
  auto order = llvm::to_vector<4>(llvm::seq<int>(type.rank()));
  dice.shuffle(order);
  if (llvm::is_sorted(order) && dice.chance(0.9))
    std::ranges::reverse(order);
  return apply(draft, OpKind::Transpose, {x}, {.order = order});
}

ValueId Walk::expand() {
  if (type.isScalar())
    return spread(draft, x, {1});
  require(type.rank() < mostAxes(draft));
  return draft.emit("expanded", OpKind::Expand, {x},
                    {.axis = int(dice.between(0, type.rank()))});
}

ValueId Walk::broadcast() {
  require(2 * type.elements() <= room);
  return grow(
      drawExtent(draft, 2, std::min<int64_t>(8, room / type.elements())));
}

/// Repeats the tile along an extent of 1.
ValueId Walk::grow(int64_t factor) {
  ValueId line = llvm::is_contained(type.shape, 1) ? x : expand();
  Shape shape = draft.shapeOf(line);
  auto weights = llvm::map_to_vector(
      shape, [](int64_t extent) { return int(extent == 1); });
  shape[*dice.weighted(weights)] = factor;
  return spread(draft, line, shape);
}

ValueId Walk::join() {
  require(2 * type.elements() <= room && type.rank() < mostAxes(draft));
  Values pair = {x, companion()};
  dice.shuffle(pair);
  if (type.isScalar() || dice.chance(0.6))
    return apply(draft, OpKind::Join, pair);
  int axis = drawAxis();
  return unite(draft, pair[0], pair[1], axis, dice.chance(0.5));
}

ValueId Walk::split() {
  int axis = drawAxis();
  if (type.shape.back() == 2 && dice.chance(0.7))
    axis = type.rank() - 1;
  Values halves = halve(draft, x, axis, dice.chance(0.4));
  dice.shuffle(halves);
  if (canAdd() && dice.chance(0.5))
    return merged(halves[0], halves[1]);
  earlier.push_back(halves[1]);
  return halves[0];
}

ValueId Walk::flip() {
  int axis = drawAxis();
  require(type.shape[axis] <= 16 && isSmall(16));
  return apply(draft, OpKind::Flip, {x}, {.axis = axis});
}

ValueId Walk::gather() {
  int axis = drawAxis();
  require(isSmall(8));
  int64_t extent = type.shape[axis];
  int64_t most = extent * std::min<int64_t>(4, room / type.elements());
  return gatherAlong(
      draft, x, axis,
      dice.chance(0.5) ? extent : drawExtent(draft, (extent + 1) / 2, most));
}

/// Most leave enough elements for the graph to go on.
ValueId Walk::reduce() {
  int axis = drawAxis();
  int64_t extent = type.shape[axis];
  require(dtypes::numbers.contains(type.dtype) &&
          (extent <= 4 || dice.chance(0.2)));
  bool sums = extent == 1 ||
              (computes && (extent == 2 || sumDType(type.dtype) == type.dtype));
  // An extreme hides an error in all the other elements.
  require(sums || dice.chance(0.15));
  OpKind kind = sums && (extent > 1 || dice.chance(0.5))
                    ? OpKind::ReduceSum
                    : dice.pick({OpKind::ReduceMax, OpKind::ReduceMin});
  return apply(draft, kind, {x}, {.axis = axis});
}

ValueId Walk::scan() {
  int axis = drawAxis();
  require(canAdd() && isSmall(16) &&
          (isInteger(type.dtype) || type.shape[axis] <= 4));
  return combineAlong(draft, OpKind::Scan, OpKind::Add, x,
                      {.axis = axis, .reverse = dice.chance(0.3)});
}

ValueId Walk::widen() {
  require(computes && bitWidth(type.dtype) < 32 && type.dtype != DType::I1);
  if (isInteger(type.dtype))
    return cast(draft, x, DType::I32);
  return cast(draft, x, isFp8(type.dtype) ? DType::F16 : DType::F32);
}

ValueId Walk::wander() {
  static constexpr auto steps = std::to_array<Step>({{&Walk::regroup, 9},
                                                     {&Walk::transpose, 9},
                                                     {&Walk::expand, 4},
                                                     {&Walk::broadcast, 6},
                                                     {&Walk::join, 7},
                                                     {&Walk::split, 6},
                                                     {&Walk::flip, 2},
                                                     {&Walk::gather, 3},
                                                     {&Walk::reduce, 5},
                                                     {&Walk::scan, 2},
                                                     {&Walk::merge, 4},
                                                     {&Walk::widen, 1}});
  // Each graph leaves some steps out, so that the others meet more often.
  llvm::SmallVector<int, 16> weights;
  for (const Step &step : steps)
    weights.push_back(step.weight * dice.pick({0, 1, 1, 2}));
  ++weights[0];
  int64_t count = dice.pick({1, 1, 1, 2, 2, 3, 4, 6});
  while (isSmall(8) && count < 32 && dice.chance(0.12))
    count *= 2;
  for (int64_t tries = 4 * count; count > 0 && tries > 0; --tries) {
    const Step &step = steps[*dice.weighted(weights)];
    count -= tryStep([&] { return (this->*step.take)(); });
  }
  return x;
}

/// Half of the elements, or sums of two.
ValueId Walk::shrink() {
  int axis = drawAxis();
  if (type.shape[axis] == 2 && canAdd() && dice.chance(0.4))
    return apply(draft, OpKind::ReduceSum, {x}, {.axis = axis});
  return split();
}

ValueId Walk::fit(const Shape &shape) {
  int64_t wanted = elementCount(shape);
  room = std::max(room, wanted);
  for (int tries = 0; type.elements() != wanted; ++tries) {
    require(tries < 24);
    int64_t factor = wanted / type.elements();
    bool moved = tryStep([&] {
      if (factor == 0)
        return shrink();
      return factor > 4 || dice.chance(0.35) ? grow(factor) : join();
    });
    if (!moved && type.rank() >= mostAxes(draft))
      tryStep([&] { return regroup(); });
  }
  if (type.isScalar())
    return spread(draft, x, shape);
  return type.shape == shape ? x : View(draft, type.shape, shape).of(draft, x);
}

} // namespace

ValueId wander(Draft &draft, ValueId x, Freedom freedom) {
  return Walk(draft, x, freedom).wander();
}

ValueId stir(Draft &draft, ValueId x, const Shape &shape, Freedom freedom) {
  if (shape.empty()) {
    require(draft.typeOf(x).isScalar());
    return x;
  }
  Walk walk(draft, x, freedom);
  if (draft.shapeOf(x) == shape || draft.dice.chance(0.6))
    walk.wander();
  return cast(draft, walk.fit(shape), draft.dtypeOf(x));
}

ValueId perhapsStirred(Draft &draft, ValueId x, double chance) {
  ValueId stirred = x;
  if (draft.wants(Theme::Moves, chance) &&
      !draft.attempt([&] { stirred = stir(draft, x, draft.shapeOf(x)); }))
    return x;
  return stirred;
}

static ValueId loadElsewhere(Draft &draft, Frame frame, DType dtype, Load how) {
  Shape wanted = shapeOf(frame);
  int64_t granule = how.isAligned ? alignment : 1;
  switch (draft.dice.below(5)) {
  case 0: // As a kernel takes one matrix of a batch.
    do {
      size_t at =
          draft.dice.chance(0.7) ? 0 : draft.dice.below(frame.size() + 1);
      frame.insert(frame.begin() + at, drawAxis(draft, 1, nullptr, granule));
    } while (frame.size() < 4 && draft.dice.chance(0.25));
    require(frame.size() <= 4);
    return reshape(draft, load(draft, frame, dtype, how), wanted);
  case 1:
    how.viewedAs = wanted;
    frame = frameFor(draft, drawShapeOf(draft, elementCount(wanted)), granule);
    return load(draft, frame, dtype, how);
  case 2: { // As packed numbers are put side by side.
    int axis = int(draft.dice.below(frame.size()));
    Shape half = wanted;
    half[axis] /= 2;
    require(half[axis] > 0);
    frame = frameFor(draft, half, granule);
    ValueId first = load(draft, frame, dtype, how);
    ValueId second = dtypes::integers.contains(dtype) && how.role == Role::Term
                         ? applyConstant(draft, OpKind::Shr, first, 1)
                         : load(draft, frame, dtype, how);
    return unite(draft, first, second, axis, draft.dice.chance(0.4));
  }
  case 3:
    frame = frameFor(draft, drawShapeOf(draft, elementCount(wanted)), granule);
    break;
  default:
    break;
  }
  return stir(draft, load(draft, frame, dtype, how), wanted, Freedom::Moves);
}

ValueId arrive(Draft &draft, const Frame &frame, DType dtype, const Load &how) {
  ValueId tile = 0;
  if (!frame.empty() && draft.wants(Theme::Moves, 0.3) &&
      draft.attempt([&] { tile = loadElsewhere(draft, frame, dtype, how); }))
    return tile;
  return load(draft, frame, dtype, how);
}

void depart(Draft &draft, ValueId x) {
  Shape shape = draft.shapeOf(x);
  if (shape.empty() || !draft.wants(Theme::Moves, 0.3)) {
    store(draft, frameFor(draft, shape), x);
    return;
  }
  // As an epilogue writes a large result in parts.
  if (draft.dice.chance(0.4)) {
    int axis = draft.dice.chance(0.7) ? int(shape.size()) - 1
                                      : int(draft.dice.below(shape.size()));
    for (ValueId half : halve(draft, x, axis, draft.dice.chance(0.7)))
      depart(draft, half);
    return;
  }
  Shape other = drawShapeOf(draft, elementCount(shape));
  if (draft.dice.chance(0.6))
    x = View(draft, shape, other).of(draft, x);
  store(draft, frameFor(draft, other), x);
}

} // namespace tilefuzz::generator
