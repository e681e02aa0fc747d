// Draws strides from the inside out.

#include "generator/Layout.h"

#include "generator/Frames.h"
#include "generator/Inputs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::generator {

/// Larger buffers only slow the oracle down.
static int64_t mostBufferElements(const Style &style) {
  return style.has(Theme::LargeDots) ? 1 << 18 : 1 << 16;
}

static llvm::SmallVector<int, 4> drawOrder(Draft &draft, int rank,
                                           LayoutNeeds needs) {
  llvm::SmallVector<int, 4> order = defaultOrder(OpKind::BlockPtr, rank);
  if (!needs.isRowMajor &&
      (draft.dice.chance(0.3) || draft.wants(Theme::OddStrides, 0.5)))
    draft.dice.shuffle(order);
  return order;
}

/// The stride of an axis around `inner` elements.
static int64_t drawStride(Draft &draft, int64_t inner, LayoutNeeds needs) {
  if (!draft.wants(Theme::OddStrides, 0.6))
    return inner;
  int64_t padded = inner + (inner == 1 ? 1 : draft.dice.pick({1, 2, 3, 8}));
  int64_t rounded = inner == 1 ? 1 : llvm::alignTo(inner + 1, alignment);
  return draft.dice.pick<int64_t>(
      {padded, padded, rounded, -inner, -padded, needs.isOutput ? inner : 0});
}

/// Whether the tiles move with `sweep` already.
static bool follows(const Draft &draft, const Frame &frame,
                    const Sweep &sweep) {
  std::optional<ValueId> position = sweep.position.runTime;
  return llvm::any_of(frame,
                      [&](const Axis &axis) {
                        return axis.position.runTime == position;
                      }) ||
         llvm::any_of(draft.scopes, [&](const Scope &scope) {
           return scope.sharedAmong == position;
         });
}

/// That all the positions of a Sweep of `scope` access the same addresses.
static double chanceToMeet(const Style &style, LayoutNeeds needs,
                           const Scope &scope) {
  if (needs.isShared)
    return 0.8;
  if (needs.isOutput)
    return 0;
  return scope.isLoop() && !style.has(Theme::Invariants) ? 0.05 : 0.6;
}

Layout drawLayout(Draft &draft, const Frame &frame,
                  llvm::ArrayRef<Reach> reaches, LayoutNeeds needs) {
  Layout layout;
  layout.order = drawOrder(draft, frame.size(), needs);
  layout.strides.resize(frame.size());
  auto extend = [&](int64_t stride, Reach reach) {
    layout.origin -= std::min(stride * reach.least, stride * reach.greatest);
    layout.elements += std::abs(stride) * (reach.greatest - reach.least);
    require(layout.elements <= mostBufferElements(draft.style));
  };

  for (int axis : layout.order) {
    int64_t stride = 1;
    if (!needs.isAligned)
      stride = drawStride(draft, layout.elements, needs);
    else if (axis != layout.order.front())
      stride = llvm::alignTo(layout.elements, alignment);
    bool staysConstant =
        stride == 1 && (needs.isAligned || draft.dice.chance(0.85));
    layout.strides[axis] =
        staysConstant ? Amount{1} : drawAmount(draft, "stride", stride);
    extend(stride, reaches[axis]);
  }
  for (const Scope &scope : draft.scopes)
    for (const Sweep &sweep : scope.sweeps) {
      if (follows(draft, frame, sweep) ||
          draft.dice.chance(chanceToMeet(draft.style, needs, scope)))
        continue;
      int64_t stride = scaleFor(sweep, layout.elements);
      if (needs.isAligned)
        stride = llvm::alignTo(stride, alignment);
      layout.batches.push_back({sweep, drawAmount(draft, "pitch", stride)});
      extend(stride, {0, sweep.position.value});
    }

  if (!needs.isAligned && draft.wants(Theme::OddStrides, 0.4)) {
    int64_t skipped = draft.dice.pick({1, 1, 2, 3, 4, 8});
    layout.origin += skipped;
    layout.elements += skipped;
  }
  return layout;
}

} // namespace tilefuzz::generator
