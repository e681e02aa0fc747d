// Builds the addresses of a tile, in each of the three ways.

#include "generator/Array.h"

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Inputs.h"
#include "program/Limits.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::generator {

Array::Array(Draft &draft, const Frame &frame, DType dtype,
             std::string_view name, LayoutNeeds needs)
    : draft(draft), frame(frame), shape(shapeOf(frame)), dtype(dtype),
      name(name), needs(needs), indices(frame.size()) {
  for (const Axis &axis : frame)
    reaches.push_back({0, axis.size.value - 1});
}

bool Array::drawsDescriptor(OpKind kind) {
  if (frame.empty() || !info(kind).dtypes.contains(dtype))
    return false;
  const Axis &last = frame.back();
  int64_t granule = std::gcd(last.extent, last.startGranule());
  if (info(kind).form == OpForm::StoreDesc)
    granule = std::gcd(granule, last.sizeGranule);
  if (granule * byteSize(dtype) % 16 != 0 || !draft.wants(Theme::Descriptors) ||
      !draft.style.allows(kind, dtype))
    return false;
  needs.isAligned = needs.isRowMajor = true;
  return true;
}

bool Array::drawsRows(OpKind kind, double chance) {
  return shape.size() == 2 && shape[0] >= limits::leastPickedRows &&
         shape[1] * byteSize(dtype) >= limits::leastPickedBytes &&
         draft.dice.chance(chance) && drawsDescriptor(kind);
}

bool Array::drawsBlockPointer(OpKind kind) {
  bool mayCheck = draft.style.allows("block.check") ||
                  llvm::none_of(frame, std::mem_fn(&Axis::isRagged));
  return !frame.empty() && draft.wants(Theme::BlockPointers) && mayCheck &&
         draft.style.allows(kind, dtype);
}

void Array::scrambleAnAxis(bool fromMemory) {
  // An aligned access stays contiguous along its last axis.
  needs.isRowMajor = needs.isAligned;
  size_t number = needs.isAligned ? 0 : draft.dice.below(frame.size());
  Index index = fromMemory ? gather(frame[number])
                           : scramble(draft, indexOf(draft, frame, number));
  indices[number] = index.value;
  reaches[number] = {index.least, index.greatest};
}

void Array::allocate(std::vector<Recipe> recipes) {
  layout = drawLayout(draft, frame, reaches, needs);
  buffer =
      draft.program.addBuffer(dtype, layout.elements, std::move(recipes), name);
  if (draft.scopes.back().isCounted() && draft.style.allows("for.carry") &&
      draft.dice.chance(0.55))
    carriedBy = draft.scopes.back().sweeps[0];
}

ValueId Array::pointers(const std::optional<View> &view) {
  ValueId from = base();
  std::optional<size_t> moving = rewindFrame();
  ValueId first = perhapsStrayed(addOffsets(from, view));
  if (!moving)
    return first;
  return carryPointer(first,
                      times(draft, stepOf(*moving), layout.strides[*moving]));
}

ValueId Array::blockPointer(llvm::SmallVectorImpl<int> &checked,
                            bool mayShift) {
  ValueId from = base();
  std::optional<size_t> moving = rewindFrame();
  llvm::SmallVector<Amount, 3> offsets;
  for (auto [number, axis] : llvm::enumerate(frame)) {
    bool mayCheck = draft.style.allows("block.check") && !needs.isAligned;
    int64_t shift = mayShift && mayCheck ? drawShift(axis, 1) : 0;
    offsets.push_back(plus(draft, startOf(draft, axis), {-shift}));
    if (axis.isRagged || shift != 0 || (mayCheck && draft.dice.chance(0.5)))
      checked.push_back(number);
  }
  ValueId first = window(from, offsets);
  if (!moving)
    return first;
  ValueId current = draft.carry(name + "_block", first);
  llvm::SmallVector<Amount, 3> steps(frame.size());
  steps[*moving] = stepOf(*moving);
  draft.yield(current, advance(current, steps));
  return current;
}

ValueId Array::describe(const Shape &window) {
  carriedBy.reset();
  Values operands = {base()};
  for (const Axis &axis : frame) {
    ValueId size = asNumber(draft, axis.size);
    // Hardware describes no array without elements.
    operands.push_back(
        axis.mayBeEmpty ? applyConstant(draft, OpKind::Max, size, 1) : size);
  }
  for (const Amount &stride : layout.strides)
    operands.push_back(asNumber(draft, stride));
  bool isKnownToHost = operands[0] == buffer &&
                       llvm::none_of(frame, std::mem_fn(&Axis::mayBeEmpty));
  bool onHost = isKnownToHost && draft.style.allows("descriptor.host") &&
                draft.dice.chance(draft.style.isTextbook ? 0.1 : 0.4);
  return draft.emit(name + "_desc", OpKind::Descriptor, std::move(operands),
                    {.onHost = onHost}, Type::descriptor(dtype, window));
}

Values Array::rows(OpKind kind) {
  ValueId described = describe({1, shape[1]});
  ValueId picked = 0;
  if (kind == OpKind::GatherDesc) {
    picked = draft.dice.chance(0.6) ? gather(frame[0]).value
                                    : indexOf(draft, frame, 0).value;
    if (draft.wants(Theme::OddStrides, 0.4))
      picked = applyConstant(draft, OpKind::Sub, picked, 2);
  } else {
    picked = indexOf(draft, frame, 0).value;
    // Rows that a ragged array lacks may hold undefined lanes, and must stay
    // out.
    if (!frame[0].isRagged && frame[0].startGranule() % shape[0] == 0)
      picked = applyConstant(draft, OpKind::Xor, picked,
                             double(draft.dice.between(1, shape[0] - 1)));
  }
  return {described, picked, asNumber(draft, startOf(draft, frame[1]))};
}

Values Array::descriptor(bool mayShift) {
  Values access = {describe(shape)};
  for (const Axis &axis : frame) {
    int64_t granule = &axis == &frame.back() ? 16 / byteSize(dtype) : 1;
    int64_t shift = mayShift ? drawShift(axis, granule) : 0;
    access.push_back(
        asNumber(draft, plus(draft, startOf(draft, axis), {-shift})));
  }
  return access;
}

/// Usually 0. Else what makes the first window start before its array.
int64_t Array::drawShift(const Axis &axis, int64_t granule) {
  if (axis.extent < 4 * granule || !draft.wants(Theme::OddStrides, 0.4))
    return 0;
  return axis.offset +
         granule * draft.dice.between(1, axis.extent / 4 / granule);
}

Index Array::gather(const Axis &axis) {
  Array list(draft, {axis}, DType::I32, "picks", {});
  list.reaches[0].greatest = axis.span() - 1;
  std::vector<Recipe> recipes;
  while (recipes.size() < draft.style.inputSets.size())
    recipes.push_back(
        Recipe::whole(draft.dice.below(10000), 0, axis.span() - 1));
  list.allocate(std::move(recipes));
  return {draft.emit("picked", OpKind::Load, {list.pointers()}), 0,
          axis.span() - 1};
}

bool Array::isCarried(const Amount &position) const {
  return carriedBy && position.runTime == carriedBy->position.runTime;
}

/// Sets the axis that the carrying loop moves to its first trip.
std::optional<size_t> Array::rewindFrame() {
  if (llvm::any_of(indices, [](auto &index) { return index.has_value(); }))
    return std::nullopt;
  for (auto [number, axis] : llvm::enumerate(frame))
    if (isCarried(axis.position)) {
      axis.position = carriedBy->first;
      return number;
    }
  return std::nullopt;
}

Amount Array::stepOf(size_t number) {
  return times(draft, carriedBy->step, {frame[number].scale});
}

ValueId Array::moved(std::string_view suffix, ValueId pointer,
                     const Amount &by) {
  if (by.is(0))
    return pointer;
  return draft.emit(name + std::string(suffix), OpKind::AddPtr,
                    {pointer, filledWith(draft, by, draft.shapeOf(pointer))});
}

ValueId Array::carryPointer(ValueId first, const Amount &step) {
  ValueId current = draft.carry(name + "_at", first);
  draft.yield(current, moved("_next", current, step));
  return current;
}

/// The scalar pointer to where all indices are 0. The innermost loop is the
/// last batch, so what it carries depends on nothing inside it.
ValueId Array::base() {
  ValueId pointer = moved("_base", buffer, {layout.origin});
  for (const auto &[sweep, stride] : layout.batches) {
    bool carries = isCarried(sweep.position);
    pointer =
        moved("_base", pointer,
              times(draft, carries ? sweep.first : sweep.position, stride));
    if (carries)
      pointer = carryPointer(pointer, times(draft, sweep.step, stride));
  }
  return pointer;
}

/// The offsets along one axis, with extents of 1 on the others.
ValueId Array::offsetsAlong(size_t number, DType width) {
  ValueId offsets =
      indices[number] ? *indices[number] : indexOf(draft, frame, number).value;
  if (!layout.strides[number].is(1))
    offsets = draft.emit(
        "steps", OpKind::Mul,
        {offsets, filledWith(draft, layout.strides[number], {shape[number]})});
  offsets = cast(draft, offsets, width);
  const Axis &axis = frame[number];
  int64_t stride = layout.strides[number].value;
  if (!indices[number])
    offsets = stride == 1 ? perhapsHinted(draft, offsets, axis.startGranule(),
                                          axis.extent)
                          : perhapsHinted(draft, offsets, stride, 1);
  return orient(draft, offsets, number, frame.size());
}

/// Either sums the offsets first, or moves the pointers one axis at a time.
ValueId Array::addOffsets(ValueId pointers, const std::optional<View> &view) {
  bool isWide = draft.dice.chance(0.1) && draft.style.allows("i64");
  bool sumsFirst = draft.dice.chance(0.4) || view;
  Shape covered(shape.size(), 1);
  std::optional<ValueId> sum;
  for (size_t number = 0; number < shape.size(); ++number) {
    covered[number] = shape[number];
    ValueId offsets = spread(
        draft, offsetsAlong(number, isWide ? DType::I64 : DType::I32), covered);
    if (sum)
      offsets = draft.emit("offsets", OpKind::Add,
                           {spread(draft, *sum, covered), offsets});
    if (sumsFirst && number + 1 < shape.size()) {
      sum = offsets;
      continue;
    }
    if (view)
      offsets = view->of(draft, offsets);
    pointers =
        draft.emit(name + "_ptrs", OpKind::AddPtr,
                   {spread(draft, pointers, draft.shapeOf(offsets)), offsets});
  }
  return pointers;
}

/// The same addresses, in some programs after steps that lead away and back.
/// Two such steps may have a sum that does not fit their dtype.
ValueId Array::perhapsStrayed(ValueId pointers) {
  if (needs.isAligned || !draft.wants(Theme::OddStrides, 0.05))
    return pointers;
  double far = draft.dice.pick({1.0, 16.0, 0x1p30});
  for (double step : {far, far, -2 * far}) {
    DType width = draft.dice.pick({DType::I32, DType::I32, DType::I64});
    Type type = Type::number(width, draft.shapeOf(pointers));
    pointers = draft.emit(name + "_ptrs", OpKind::AddPtr,
                          {pointers, constant(draft, type, step)});
  }
  return pointers;
}

ValueId Array::advance(ValueId block, llvm::ArrayRef<Amount> offsets) {
  Values operands = {block};
  for (const Amount &offset : offsets)
    operands.push_back(asNumber(draft, offset));
  return draft.emit(name + "_next", OpKind::Advance, std::move(operands));
}

/// A block pointer that is made at `offsets`, or advanced to there.
ValueId Array::window(ValueId from, llvm::ArrayRef<Amount> offsets) {
  bool advances =
      draft.dice.chance(0.15) && draft.style.allows(OpKind::Advance, dtype);
  Values operands = {from};
  for (const Axis &axis : frame)
    operands.push_back(asNumber(draft, axis.size));
  for (const Amount &stride : layout.strides)
    operands.push_back(asNumber(draft, stride));
  llvm::SmallVector<Amount, 3> remaining;
  for (const Amount &offset : offsets) {
    int64_t madeAt = advances ? draft.dice.pick({0, 0, 16}) : 0;
    operands.push_back(asNumber(draft, advances ? Amount{madeAt} : offset));
    remaining.push_back(plus(draft, offset, {-madeAt}));
  }
  ValueId block =
      draft.emit(name + "_block", OpKind::BlockPtr, std::move(operands),
                 {.order = layout.order}, Type::blockPointer(dtype, shape));
  return advances ? advance(block, remaining) : block;
}

} // namespace tilefuzz::generator
