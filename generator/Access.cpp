// Chooses how memory is accessed, and with which mask and padding.

#include "generator/Access.h"

#include "generator/Array.h"
#include "generator/Branch.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "program/Builder.h"

#include <cmath>

namespace tilefuzz::generator {
namespace {

/// The bounds mask, and in some programs a further condition: on the indices,
/// or one for all lanes.
std::optional<ValueId> drawMask(Draft &draft, const Frame &frame,
                                bool mayRestrict, std::optional<ValueId> guard,
                                const std::optional<View> &view) {
  std::optional<ValueId> mask = boundsMask(draft, frame);
  std::optional<ValueId> condition = guard;
  if (!guard && mayRestrict && draft.wants(Theme::Masks, 0.22)) {
    if (draft.dice.chance(0.15))
      condition = drawCondition(draft);
    else if (!frame.empty())
      condition = drawPredicate(draft, frame);
  }
  if (condition) {
    ValueId lanes = spread(draft, *condition, shapeOf(frame));
    mask = mask ? draft.emit("mask", OpKind::And, {*mask, lanes}) : lanes;
  }
  return mask && view ? view->of(draft, *mask) : mask;
}

std::optional<View> drawView(Draft &draft, const Frame &frame,
                             const Shape &shape) {
  if (shapeOf(frame) == shape)
    return std::nullopt;
  return View(draft, shapeOf(frame), shape);
}

/// Like any op, a load leaves the loops that do not change it. In some programs
/// that is left to the compiler.
ValueId read(Draft &draft, std::string_view name, OpKind kind, Values operands,
             Attributes attributes = {}) {
  if (!draft.style.has(Theme::Invariants))
    return draft.emit(name, kind, std::move(operands), std::move(attributes));
  return draft.add(name, makeOp(draft.program, kind, std::move(operands),
                                std::move(attributes)))[0];
}

/// Block pointers and descriptors could pad these only with zeros.
bool shunsZero(Role role) {
  return role == Role::Positive || role == Role::Factor;
}

double drawOther(Draft &draft, DType dtype, const Load &how) {
  if (isScale(how.role))
    return how.role == Role::LeastScale ? 0 : unitScale;
  if (shunsZero(how.role))
    return 1;
  // Tuned kernels pad with zeros, but a zero in one factor of a dot hides a
  // wrong mask on the other.
  double tunedChance = how.role == Role::Term ? 0.5 : 0.85;
  if (draft.dice.chance(how.isAligned ? tunedChance : 0.25))
    return 0;
  if (dtype == DType::I1)
    return 1;
  if (info(dtype).hasInfinity && how.role == Role::Element &&
      draft.dice.chance(0.2))
    return draft.dice.pick({-HUGE_VAL, -HUGE_VAL, HUGE_VAL});
  return draft.dice.pick<double>({1, -1, 2, -3, 7, -0.0});
}

Padding drawPadding(Draft &draft, DType dtype, const Load &how) {
  if (how.isBare)
    return Padding::None;
  bool mayBeNaN = isFloat(dtype) && how.role == Role::Element &&
                  draft.style.allows("pad.nan");
  return mayBeNaN && draft.dice.chance(0.2) ? Padding::NaN : Padding::Zero;
}

/// A store or an atomic through the pointers of `array`.
void write(Draft &draft, OpKind kind, Array &array, const Frame &frame,
           ValueId value) {
  std::optional<View> view = drawView(draft, frame, draft.shapeOf(value));
  Values operands = {array.pointers(view), value};
  if (std::optional<ValueId> mask =
          drawMask(draft, frame, draft.dice.chance(0.3), {}, view))
    operands.push_back(*mask);
  draft.store(kind, std::move(operands));
}

void writeDescribed(Draft &draft, OpKind kind, Array &array, ValueId value) {
  Values operands =
      picksRows(kind) ? array.rows(kind) : array.descriptor(false);
  operands.insert(operands.begin() + 1, value);
  draft.store(kind, std::move(operands));
}

} // namespace

ValueId load(Draft &draft, const Frame &frame, DType dtype, const Load &how) {
  Array array(draft, frame, dtype, how.name, {.isAligned = how.isAligned});
  std::string name = std::string(how.name) + (frame.empty() ? "_0" : "_tile");
  std::vector<Recipe> recipes = drawRecipes(draft, dtype, how.role);
  bool isPlain = how.isAligned || how.isBare;
  Shape shape = how.viewedAs.value_or(shapeOf(frame));
  std::optional<View> view = drawView(draft, frame, shape);
  bool needsPointers = shunsZero(how.role) || view || how.guard;
  bool mayBeWindow = !needsPointers && !how.isIndirect;

  if (!needsPointers &&
      array.drawsRows(OpKind::GatherDesc, how.isIndirect ? 0.5 : 0.06)) {
    array.allocate(std::move(recipes));
    return read(draft, name, OpKind::GatherDesc,
                array.rows(OpKind::GatherDesc));
  }
  if (mayBeWindow && array.drawsDescriptor(OpKind::LoadDesc)) {
    array.allocate(std::move(recipes));
    return read(draft, name, OpKind::LoadDesc, array.descriptor(!isPlain));
  }
  if (mayBeWindow && array.drawsBlockPointer(OpKind::LoadBlock)) {
    array.allocate(std::move(recipes));
    Attributes attributes;
    ValueId block = array.blockPointer(attributes.checkedAxes, !isPlain);
    if (!attributes.checkedAxes.empty())
      attributes.padding = drawPadding(draft, dtype, how);
    return read(draft, name, OpKind::LoadBlock, {block}, std::move(attributes));
  }

  if (how.isIndirect ||
      (!isPlain && !frame.empty() && draft.wants(Theme::Indices, 0.7)))
    array.scrambleAnAxis(how.isIndirect || draft.dice.chance(0.15));
  array.allocate(std::move(recipes));
  Values operands = {array.pointers(view)};
  if (std::optional<ValueId> mask =
          drawMask(draft, frame, !isPlain, how.guard, view)) {
    operands.push_back(*mask);
    if (!how.isBare)
      operands.push_back(constant(draft, Type::number(dtype, shape),
                                  drawOther(draft, dtype, how)));
  }
  return read(draft, name, OpKind::Load, std::move(operands));
}

ValueId load(Draft &draft, const Type &type, const Load &how) {
  return load(draft, frameFor(draft, type.shape), type.dtype, how);
}

void store(Draft &draft, const Frame &frame, ValueId value) {
  Array array(draft, frame, draft.dtypeOf(value), "out", {.isOutput = true});
  bool mayBeWindow = shapeOf(frame) == draft.shapeOf(value);
  bool scatters = mayBeWindow && array.drawsRows(OpKind::ScatterDesc, 0.08);
  bool isDescribed =
      scatters || (mayBeWindow && array.drawsDescriptor(OpKind::StoreDesc));
  array.allocate(std::vector<Recipe>(draft.style.inputSets.size()));
  if (isDescribed) {
    writeDescribed(draft, scatters ? OpKind::ScatterDesc : OpKind::StoreDesc,
                   array, value);
  } else if (mayBeWindow && array.drawsBlockPointer(OpKind::StoreBlock)) {
    Attributes attributes;
    ValueId block = array.blockPointer(attributes.checkedAxes, false);
    draft.store(OpKind::StoreBlock, {block, value}, std::move(attributes));
  } else {
    write(draft, OpKind::Store, array, frame, value);
  }
}

void update(Draft &draft, OpKind kind, ValueId value) {
  bool isDescribed = info(kind).form == OpForm::StoreDesc;
  int64_t granule = isDescribed ? alignment : 1;
  Frame frame = frameFor(draft, draft.shapeOf(value), granule);
  // Tiles that follow the grid or a loop never meet.
  if (draft.dice.chance(0.6))
    for (Axis &axis : frame)
      axis = drawAxis(draft, axis.extent, nullptr, granule);
  DType dtype = draft.dtypeOf(value);
  // A long sum in 16 bits is too loose to judge.
  bool lanesMeet = !isDescribed && !frame.empty() && bitWidth(dtype) > 16 &&
                   draft.dice.chance(0.6);
  Array array(draft, frame, dtype, "totals",
              {.isOutput = !lanesMeet, .isShared = true});
  require(!isDescribed || array.drawsDescriptor(kind));
  if (lanesMeet)
    array.scrambleAnAxis(draft.dice.chance(0.5));
  array.allocate(drawRecipes(draft, dtype, Role::Term));
  if (isDescribed)
    writeDescribed(draft, kind, array, value);
  else
    write(draft, kind, array, frame, value);
}

} // namespace tilefuzz::generator
