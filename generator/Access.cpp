// Chooses how memory is accessed, and with which mask and padding.

#include "generator/Access.h"

#include "generator/Array.h"
#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"

#include <cmath>

namespace tilefuzz::generator {
namespace {

/// The bounds mask, and in some programs a further condition.
std::optional<ValueId> drawMask(Draft &draft, const Frame &frame,
                                bool mayRestrict) {
  std::optional<ValueId> mask = boundsMask(draft, frame);
  if (!mayRestrict || frame.empty() || !draft.wants(Theme::Masks, 0.2))
    return mask;
  ValueId condition = drawPredicate(draft, frame);
  return mask ? draft.emit("mask", OpKind::And, {*mask, condition}) : condition;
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
  return draft.dice.pick({1, -1, 2, -3, 7});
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
  Values operands = {array.pointers(), value};
  if (std::optional<ValueId> mask =
          drawMask(draft, frame, draft.dice.chance(0.3)))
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
  bool mayBeWindow = !shunsZero(how.role) && !how.isIndirect;

  if (!shunsZero(how.role) &&
      array.drawsRows(OpKind::GatherDesc, how.isIndirect ? 0.5 : 0.06)) {
    array.allocate(std::move(recipes));
    return draft.emit(name, OpKind::GatherDesc, array.rows(OpKind::GatherDesc));
  }
  if (mayBeWindow && array.drawsDescriptor(OpKind::LoadDesc)) {
    array.allocate(std::move(recipes));
    return draft.emit(name, OpKind::LoadDesc, array.descriptor(!isPlain));
  }
  if (mayBeWindow && array.drawsBlockPointer(OpKind::LoadBlock)) {
    array.allocate(std::move(recipes));
    Attributes attributes;
    ValueId block = array.blockPointer(attributes.checkedAxes, !isPlain);
    if (!attributes.checkedAxes.empty())
      attributes.padding = drawPadding(draft, dtype, how);
    return draft.emit(name, OpKind::LoadBlock, {block}, std::move(attributes));
  }

  if (how.isIndirect ||
      (!isPlain && !frame.empty() && draft.wants(Theme::Indices, 0.7)))
    array.scrambleAnAxis(how.isIndirect || draft.dice.chance(0.15));
  array.allocate(std::move(recipes));
  Values operands = {array.pointers()};
  if (std::optional<ValueId> mask = drawMask(draft, frame, !isPlain)) {
    operands.push_back(*mask);
    if (!how.isBare)
      operands.push_back(constant(draft, Type::number(dtype, shapeOf(frame)),
                                  drawOther(draft, dtype, how)));
  }
  return draft.emit(name, OpKind::Load, std::move(operands));
}

ValueId load(Draft &draft, const Type &type, const Load &how) {
  return load(draft, frameFor(draft, type.shape), type.dtype, how);
}

void store(Draft &draft, const Frame &frame, ValueId value) {
  Array array(draft, frame, draft.dtypeOf(value), "out", {.isOutput = true});
  bool scatters = array.drawsRows(OpKind::ScatterDesc, 0.08);
  bool isDescribed = scatters || array.drawsDescriptor(OpKind::StoreDesc);
  array.allocate(std::vector<Recipe>(draft.style.inputSets.size()));
  if (isDescribed) {
    writeDescribed(draft, scatters ? OpKind::ScatterDesc : OpKind::StoreDesc,
                   array, value);
  } else if (array.drawsBlockPointer(OpKind::StoreBlock)) {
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
