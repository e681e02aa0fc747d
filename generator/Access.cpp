// Builds the addresses and masks of loads and stores.

#include "generator/Access.h"

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Indices.h"
#include "generator/Layout.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace tilefuzz::generator {
namespace {

/// One new buffer, and the way to a tile of it.
class Access {
public:
  Access(Draft &draft, const Frame &frame, DType dtype, std::string_view name,
         LayoutNeeds needs)
      : draft(draft), frame(frame), shape(shapeOf(frame)), dtype(dtype),
        name(name), needs(needs), indices(frame.size()) {
    for (const Axis &axis : frame)
      reaches.push_back({0, axis.size.value - 1});
  }

  bool drawsBlockPointer(OpKind kind) {
    bool mayCheck = draft.style.allows("block.check") ||
                    llvm::none_of(frame, std::mem_fn(&Axis::isRagged));
    return !frame.empty() && draft.wants(Theme::BlockPointers) && mayCheck &&
           draft.style.allows(kind, dtype);
  }

  /// Reads one axis at computed indices, or at indices from memory.
  void scrambleAnAxis() {
    size_t number = draft.dice.below(frame.size());
    Index index = draft.dice.chance(0.15)
                      ? gather(frame[number])
                      : scramble(draft, indexOf(draft, frame, number));
    indices[number] = index.value;
    reaches[number] = {index.least, index.greatest};
  }

  void allocate(std::vector<Recipe> recipes) {
    layout = drawLayout(draft, frame, reaches, needs);
    buffer = draft.program.addBuffer(dtype, layout.elements, std::move(recipes),
                                     name);
    if (draft.depth() > 0 && draft.style.allows("for.carry") &&
        draft.dice.chance(0.55))
      carriedBy = draft.scopes.back().sweeps[0];
  }

  ValueId pointers() {
    ValueId from = base();
    std::optional<size_t> moving = rewindFrame();
    ValueId first = addOffsets(from);
    if (!moving)
      return first;
    return carryPointer(first,
                        times(draft, stepOf(*moving), layout.strides[*moving]));
  }

  /// `checked` receives the axes that an access must check.
  ValueId blockPointer(llvm::SmallVectorImpl<int> &checked, bool mayShift) {
    ValueId from = base();
    std::optional<size_t> moving = rewindFrame();
    llvm::SmallVector<Amount, 3> offsets;
    for (auto [number, axis] : llvm::enumerate(frame)) {
      bool mayCheck = draft.style.allows("block.check") && !needs.isAligned;
      bool isShifted = mayShift && mayCheck && axis.extent >= 4 &&
                       draft.wants(Theme::OddStrides, 0.4);
      int64_t shift =
          isShifted ? axis.offset + draft.dice.between(1, axis.extent / 4) : 0;
      offsets.push_back(plus(draft, startOf(draft, axis), {-shift}));
      if (axis.isRagged || isShifted || (mayCheck && draft.dice.chance(0.5)))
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

private:
  Draft &draft;
  Frame frame;
  Shape shape;
  DType dtype;
  std::string name;
  LayoutNeeds needs;
  llvm::SmallVector<Reach, 3> reaches;
  /// By axis, where it is not the frame's own.
  llvm::SmallVector<std::optional<ValueId>, 3> indices;
  Layout layout;
  ValueId buffer = 0;
  /// The loop that carries the address, if that is not computed on each trip.
  std::optional<Sweep> carriedBy;

  Index gather(const Axis &axis) {
    Access list(draft, {axis}, DType::I32, "picks", {});
    list.reaches[0].greatest = axis.span() - 1;
    std::vector<Recipe> recipes;
    while (recipes.size() < draft.style.inputSets.size())
      recipes.push_back(
          Recipe::whole(draft.dice.below(10000), 0, axis.span() - 1));
    list.allocate(std::move(recipes));
    return {draft.emit("picked", OpKind::Load, {list.pointers()}), 0,
            axis.span() - 1};
  }

  bool isCarried(const Amount &position) const {
    return carriedBy && position.runTime == carriedBy->position.runTime;
  }

  /// Sets the axis that the carrying loop moves to its first trip.
  std::optional<size_t> rewindFrame() {
    if (llvm::any_of(indices, [](auto &index) { return index.has_value(); }))
      return std::nullopt;
    for (auto [number, axis] : llvm::enumerate(frame))
      if (isCarried(axis.position)) {
        axis.position = carriedBy->first;
        return number;
      }
    return std::nullopt;
  }

  Amount stepOf(size_t number) {
    return times(draft, carriedBy->step, {frame[number].scale});
  }

  ValueId moved(std::string_view suffix, ValueId pointer, const Amount &by) {
    if (by.is(0))
      return pointer;
    return draft.emit(name + std::string(suffix), OpKind::AddPtr,
                      {pointer, filledWith(draft, by, draft.shapeOf(pointer))});
  }

  ValueId carryPointer(ValueId first, const Amount &step) {
    ValueId current = draft.carry(name + "_at", first);
    draft.yield(current, moved("_next", current, step));
    return current;
  }

  /// The scalar pointer to where all indices are 0. The innermost loop is the
  /// last batch, so what it carries depends on nothing inside it.
  ValueId base() {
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
  ValueId offsetsAlong(size_t number, DType width) {
    ValueId offsets = indices[number] ? *indices[number]
                                      : indexOf(draft, frame, number).value;
    if (!layout.strides[number].is(1))
      offsets = draft.emit("steps", OpKind::Mul,
                           {offsets, filledWith(draft, layout.strides[number],
                                                {shape[number]})});
    return orient(draft, cast(draft, offsets, width), number, frame.size());
  }

  /// Either sums the offsets first, or moves the pointers one axis at a time.
  ValueId addOffsets(ValueId pointers) {
    bool isWide = draft.dice.chance(0.1) && draft.style.allows("i64");
    bool sumsFirst = draft.dice.chance(0.4);
    Shape covered(shape.size(), 1);
    std::optional<ValueId> sum;
    for (size_t number = 0; number < shape.size(); ++number) {
      covered[number] = shape[number];
      ValueId offsets =
          spread(draft, offsetsAlong(number, isWide ? DType::I64 : DType::I32),
                 covered);
      if (sum)
        offsets = draft.emit("offsets", OpKind::Add,
                             {spread(draft, *sum, covered), offsets});
      if (sumsFirst && number + 1 < shape.size())
        sum = offsets;
      else
        pointers = draft.emit(name + "_ptrs", OpKind::AddPtr,
                              {spread(draft, pointers, covered), offsets});
    }
    return pointers;
  }

  ValueId advance(ValueId block, llvm::ArrayRef<Amount> offsets) {
    Values operands = {block};
    for (const Amount &offset : offsets)
      operands.push_back(asNumber(draft, offset));
    return draft.emit(name + "_next", OpKind::Advance, std::move(operands));
  }

  /// A block pointer that is made at `offsets`, or advanced to there.
  ValueId window(ValueId from, llvm::ArrayRef<Amount> offsets) {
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
};

/// The bounds mask, and in some programs a further condition.
std::optional<ValueId> drawMask(Draft &draft, const Frame &frame,
                                bool mayRestrict) {
  std::optional<ValueId> mask = boundsMask(draft, frame);
  if (!mayRestrict || frame.empty() || !draft.wants(Theme::Masks, 0.2))
    return mask;
  ValueId condition = drawPredicate(draft, frame);
  return mask ? draft.emit("mask", OpKind::And, {*mask, condition}) : condition;
}

double drawOther(Draft &draft, DType dtype, const Load &how) {
  if (how.role == Role::Positive)
    return 1;
  // A zero in one factor of a dot hides a wrong mask on the other.
  if (draft.dice.chance(how.isAligned ? 0.5 : 0.25))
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

} // namespace

ValueId load(Draft &draft, const Frame &frame, DType dtype, const Load &how) {
  Access access(draft, frame, dtype, how.name, {.isAligned = how.isAligned});
  std::string name = std::string(how.name) + (frame.empty() ? "_0" : "_tile");
  bool isPlain = how.isAligned || how.isBare;
  // A block pointer could pad a divisor only with zeros.
  if (how.role != Role::Positive &&
      access.drawsBlockPointer(OpKind::LoadBlock)) {
    access.allocate(drawRecipes(draft, dtype, how.role));
    Attributes attributes;
    ValueId block = access.blockPointer(attributes.checkedAxes, !isPlain);
    if (!attributes.checkedAxes.empty())
      attributes.padding = drawPadding(draft, dtype, how);
    return draft.emit(name, OpKind::LoadBlock, {block}, std::move(attributes));
  }

  if (!isPlain && !frame.empty() && draft.wants(Theme::Indices, 0.7))
    access.scrambleAnAxis();
  access.allocate(drawRecipes(draft, dtype, how.role));
  Values operands = {access.pointers()};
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
  Access access(draft, frame, draft.dtypeOf(value), "out", {.isOutput = true});
  access.allocate(std::vector<Recipe>(draft.style.inputSets.size()));
  if (access.drawsBlockPointer(OpKind::StoreBlock)) {
    Attributes attributes;
    ValueId block = access.blockPointer(attributes.checkedAxes, false);
    draft.store(OpKind::StoreBlock, {block, value}, std::move(attributes));
    return;
  }
  Values operands = {access.pointers(), value};
  if (std::optional<ValueId> mask =
          drawMask(draft, frame, draft.dice.chance(0.3)))
    operands.push_back(*mask);
  draft.store(OpKind::Store, std::move(operands));
}

} // namespace tilefuzz::generator
