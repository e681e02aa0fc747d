// The index grammar. Each step carries the range of its result along, so that
// an array can be sized before anything is evaluated.

#include "generator/Indices.h"

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Inputs.h"
#include "generator/View.h"

#include <llvm/Support/MathExtras.h>

namespace tilefuzz::generator {

Amount startOf(Draft &draft, const Axis &axis) {
  return plus(draft, times(draft, axis.position, {axis.scale}), {axis.offset});
}

ValueId perhapsHinted(Draft &draft, ValueId value, int64_t multiple,
                      int64_t run) {
  if (!draft.wants(Theme::Hints, 0.6))
    return value;
  // A promise may be weaker than the truth.
  int64_t contiguous = draft.dice.chance(0.7) ? run : drawExtent(draft, 1, run);
  multiple = std::gcd(multiple, contiguous < run ? contiguous : 256);
  if (multiple == 1 && contiguous == 1)
    return value;
  return draft.emit("hinted", OpKind::Hint, {value},
                    {.multiple = static_cast<int32_t>(multiple),
                     .contiguous = static_cast<int32_t>(contiguous)});
}

static std::string axisName(const Frame &frame, size_t number) {
  static constexpr std::array names = {"cols", "rows", "planes", "groups"};
  return frame.size() == 1 ? "index" : names[frame.size() - 1 - number];
}

Index indexOf(Draft &draft, const Frame &frame, size_t number) {
  const Axis &axis = frame[number];
  Amount start = times(draft, axis.position, {axis.scale});
  std::string name = axisName(frame, number);
  ValueId index = draft.emit(start.is(0) ? name : "lanes", OpKind::Range, {},
                             {.start = static_cast<int32_t>(axis.offset)},
                             Type::number(DType::I32, {axis.extent}));
  if (start.runTime)
    start.runTime = perhapsHinted(draft, *start.runTime, axis.pace, 1);
  if (!start.is(0))
    index = draft.emit(name, OpKind::Add,
                       {filledWith(draft, start, {axis.extent}), index});
  return {index, axis.offset, axis.span() - 1};
}

namespace {

/// A constant or a parameter, in the shape of `x`.
ValueId beside(Draft &draft, const Index &x, int64_t value) {
  return filledWith(draft, drawAmount(draft, "k", value),
                    draft.shapeOf(x.value));
}

ValueId with(Draft &draft, OpKind kind, const Index &x, int64_t value) {
  using enum OpKind;
  Values operands = {x.value, beside(draft, x, value)};
  // Analyses treat the two sides of an op apart.
  static constexpr std::pair<OpKind, OpKind> mirrors[] = {
      {Mul, Mul}, {Min, Min}, {Max, Max}, {And, And}, {Or, Or}, {Xor, Xor},
      {Ne, Ne},   {Lt, Gt},   {Le, Ge},   {Gt, Lt},   {Ge, Le}};
  for (auto [one, other] : mirrors)
    if (one == kind && draft.dice.chance(0.3))
      return apply(draft, other, {operands[1], operands[0]});
  return apply(draft, kind, operands);
}

/// Often `value` rounded toward `limit`, to a multiple of a power of two. An
/// analysis claims most about such numbers.
int64_t perhapsRounded(Draft &draft, int64_t value, int64_t limit) {
  int64_t granule = draft.dice.pick({1, 1, 1, 4, 16, 16});
  int64_t down = value & -granule;
  int64_t rounded = limit < value || down == value ? down : down + granule;
  return std::abs(rounded - value) <= std::abs(limit - value) ? rounded : value;
}

/// A number in the lower or the upper half of the range.
int64_t cut(Draft &draft, const Index &x, bool isUpper) {
  int64_t inset = draft.dice.between(0, (x.greatest - x.least) / 2);
  return isUpper ? perhapsRounded(draft, x.greatest - inset, x.greatest)
                 : perhapsRounded(draft, x.least + inset, x.least);
}

Index shift(Draft &draft, const Index &x) {
  int64_t by = draft.dice.between(1, x.greatest - x.least + 1);
  by = perhapsRounded(draft, by, x.greatest - x.least + 1);
  return {with(draft, OpKind::Sub, x, by), x.least - by, x.greatest - by};
}

Index reverse(Draft &draft, const Index &x) {
  if (draft.dice.chance(0.3))
    return {apply(draft, OpKind::Neg, {x.value}), -x.greatest, -x.least};
  return {apply(draft, OpKind::Sub, {beside(draft, x, x.greatest), x.value}), 0,
          x.greatest - x.least};
}

Index stretch(Draft &draft, const Index &x) {
  require(x.greatest - x.least < 256);
  int64_t by = draft.dice.pick({2, 3, -2});
  return {with(draft, OpKind::Mul, x, by),
          std::min(x.least * by, x.greatest * by),
          std::max(x.least * by, x.greatest * by)};
}

Index divide(Draft &draft, const Index &x) {
  int64_t by = draft.dice.pick({2, 2, 3, 4, 8, -2});
  return {with(draft, OpKind::Div, x, by),
          std::min(x.least / by, x.greatest / by),
          std::max(x.least / by, x.greatest / by)};
}

Index shiftBits(Draft &draft, const Index &x) {
  int64_t by = draft.dice.pick({1, 1, 2});
  if (x.greatest - x.least < 128 && draft.dice.chance(0.5))
    return {with(draft, OpKind::Shl, x, by), x.least << by, x.greatest << by};
  return {with(draft, OpKind::Shr, x, by), x.least >> by, x.greatest >> by};
}

/// Folds the range at its middle, or mirrors it bit by bit.
Index mirror(Draft &draft, const Index &x) {
  if (draft.dice.chance(0.4))
    return {apply(draft, OpKind::Not, {x.value}), ~x.greatest, ~x.least};
  int64_t middle = cut(draft, x, false);
  return {apply(draft, OpKind::Abs, {with(draft, OpKind::Sub, x, middle)}), 0,
          x.greatest - middle};
}

Index wrap(Draft &draft, const Index &x) {
  int64_t by =
      draft.dice.between(3, std::max<int64_t>(4, (x.greatest - x.least) / 2));
  if (draft.dice.chance(0.5))
    by = static_cast<int64_t>(llvm::bit_floor(uint64_t(by)));
  return {with(draft, OpKind::Rem, x, by), x.least < 0 ? 1 - by : 0,
          x.greatest > 0 ? by - 1 : 0};
}

Index clampAbove(Draft &draft, const Index &x) {
  int64_t limit = cut(draft, x, true);
  return {with(draft, OpKind::Min, x, limit), x.least, limit};
}

Index clampBelow(Draft &draft, const Index &x) {
  int64_t limit = cut(draft, x, false);
  return {with(draft, OpKind::Max, x, limit), limit, x.greatest};
}

Index swapNeighbours(Draft &draft, const Index &x) {
  int64_t bits = draft.dice.pick({1, 2, 3, 7});
  return {with(draft, OpKind::Xor, x, bits), x.least & ~7, x.greatest | 7};
}

/// An op that changes nothing, which an analysis has a case for.
Index keep(Draft &draft, const Index &x) {
  using enum OpKind;
  auto [kind, value] = draft.dice.pick<std::pair<OpKind, int>>(
      {{Mul, 1}, {Div, 1}, {Shl, 0}, {Shr, 0}, {Or, 0}, {And, -1}});
  return {with(draft, kind, x, value), x.least, x.greatest};
}

/// Clears or sets some of the low bits.
Index roundOff(Draft &draft, const Index &x) {
  int64_t bits = draft.dice.pick({1, 2, 3, 4, 7});
  return {draft.dice.chance(0.6) ? with(draft, OpKind::And, x, ~bits)
                                 : with(draft, OpKind::Or, x, bits),
          x.least & ~7, x.greatest | 7};
}

/// Through 8 bits, where it may wrap around, or through any other integer.
Index narrow(Draft &draft, const Index &x) {
  using enum DType;
  DType via = draft.dice.pick({I8, I8, U8, I16, U32, I64});
  ValueId value = x.value;
  if (bitWidth(via) == 8)
    value = with(draft, OpKind::Add, x, draft.dice.pick({0, 112, 125, 254}));
  value = cast(draft, cast(draft, value, via), I32);
  if (bitWidth(via) > 8)
    return {value, x.least, x.greatest};
  return via == I8 ? Index{value, -128, 127} : Index{value, 0, 255};
}

/// The sum or the difference of two indices that both vary.
Index mix(Draft &draft, const Index &x) {
  Index y = draft.dice.pick({divide, wrap, roundOff})(draft, x);
  if (draft.dice.chance(0.5))
    return {apply(draft, OpKind::Add, {x.value, y.value}), x.least + y.least,
            x.greatest + y.greatest};
  return {apply(draft, OpKind::Sub, {x.value, y.value}), x.least - y.greatest,
          x.greatest - y.least};
}

Index permute(Draft &draft, const Index &x) {
  Shape shape = draft.shapeOf(x.value);
  return {View(draft, shape, shape).of(draft, x.value), x.least, x.greatest};
}

Index select(Draft &draft, const Index &x) {
  ValueId keeps = with(draft, OpKind::Lt, x, cut(draft, x, true));
  Index other = draft.dice.chance(0.5) ? shift(draft, x) : reverse(draft, x);
  return {apply(draft, OpKind::Where, {keeps, x.value, other.value}),
          std::min(x.least, other.least), std::max(x.greatest, other.greatest)};
}

/// A condition on one axis.
ValueId drawLaneTest(Draft &draft, const Frame &frame) {
  size_t number = draft.dice.below(frame.size());
  Index index = indexOf(draft, frame, number);
  if (draft.wants(Theme::Indices))
    index = scramble(draft, index);
  using enum OpKind;
  OpKind kind = draft.dice.pick({Lt, Lt, Le, Gt, Ge, Ne});
  if (kind == Ne)
    index = wrap(draft, index);
  ValueId holds =
      with(draft, kind, index, cut(draft, index, kind == Lt || kind == Le));
  return spreadAlong(draft, holds, number, shapeOf(frame));
}

/// A triangle or a band of the last two axes, as in causal attention.
ValueId drawDiagonal(Draft &draft, const Frame &frame) {
  auto along = [&](size_t number, bool isShifted) {
    Index index = indexOf(draft, frame, number);
    return spreadAlong(draft, (isShifted ? shift(draft, index) : index).value,
                       number, shapeOf(frame));
  };
  OpKind kind =
      draft.dice.pick({OpKind::Ge, OpKind::Ge, OpKind::Gt, OpKind::Ne});
  return apply(draft, kind,
               {along(frame.size() - 2, false),
                along(frame.size() - 1, draft.dice.chance(0.5))});
}

} // namespace

Index scramble(Draft &draft, Index index) {
  static constexpr std::array steps = {
      shift,      shift,          shift,  reverse,   stretch, divide,
      divide,     divide,         wrap,   wrap,      wrap,    clampAbove,
      clampBelow, swapNeighbours, select, shiftBits, mirror,  keep,
      roundOff,   narrow,         mix,    permute};
  for (int64_t count = draft.dice.between(1, 3); count > 0; --count) {
    auto *step = draft.dice.pickFrom(steps);
    index = step(draft, index);
  }
  return index;
}

std::optional<ValueId> boundsMask(Draft &draft, const Frame &frame) {
  std::optional<ValueId> mask;
  for (auto [number, axis] : llvm::enumerate(frame)) {
    if (!axis.isRagged)
      continue;
    ValueId inside = draft.emit(axisName(frame, number) + "_ok", OpKind::Lt,
                                {indexOf(draft, frame, number).value,
                                 filledWith(draft, axis.size, {axis.extent})});
    inside = spreadAlong(draft, inside, number, shapeOf(frame));
    mask = mask ? draft.emit("mask", OpKind::And, {*mask, inside}) : inside;
  }
  return mask;
}

ValueId drawPredicate(Draft &draft, const Frame &frame) {
  require(!frame.empty());
  ValueId mask = frame.size() > 1 && draft.dice.chance(0.3)
                     ? drawDiagonal(draft, frame)
                     : drawLaneTest(draft, frame);
  if (!draft.wants(Theme::Indices, 0.4))
    return mask;
  OpKind kind = draft.dice.pick({OpKind::And, OpKind::Or});
  return draft.emit("mask", kind, {mask, drawLaneTest(draft, frame)});
}

} // namespace tilefuzz::generator
