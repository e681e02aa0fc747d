// Draws strides from the inside out.

#include "generator/Layout.h"

#include "generator/Frames.h"
#include "generator/Inputs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace tilefuzz::generator {

/// Larger buffers only slow the oracle down.
static constexpr int64_t mostBufferElements = 1 << 16;

static llvm::SmallVector<int, 4> drawOrder(Draft &draft, int rank) {
  llvm::SmallVector<int, 4> order = defaultOrder(OpKind::BlockPtr, rank);
  if (draft.dice.chance(0.3) || draft.wants(Theme::OddStrides, 0.5))
    draft.dice.shuffle(order);
  return order;
}

/// The stride of an axis around `inner` elements.
static int64_t drawStride(Draft &draft, int64_t inner, LayoutNeeds needs) {
  if (needs.isAligned)
    return inner == 1 ? 1 : llvm::alignTo(inner, alignment);
  if (!draft.wants(Theme::OddStrides, 0.6))
    return inner;
  int64_t padded = inner + (inner == 1 ? 1 : draft.dice.pick({1, 2, 3, 8}));
  int64_t rounded = inner == 1 ? 1 : llvm::alignTo(inner + 1, alignment);
  return draft.dice.pick<int64_t>(
      {padded, padded, rounded, -inner, -padded, needs.isOutput ? inner : 0});
}

static bool follows(const Frame &frame, const Sweep &sweep) {
  return llvm::any_of(frame, [&](const Axis &axis) {
    return axis.position.runTime == sweep.position.runTime;
  });
}

Layout drawLayout(Draft &draft, const Frame &frame,
                  llvm::ArrayRef<Reach> reaches, LayoutNeeds needs) {
  Layout layout;
  layout.order = drawOrder(draft, frame.size());
  layout.strides.resize(frame.size());
  auto extend = [&](int64_t stride, Reach reach) {
    layout.origin -= std::min(stride * reach.least, stride * reach.greatest);
    layout.elements += std::abs(stride) * (reach.greatest - reach.least);
    require(layout.elements <= mostBufferElements);
  };

  for (int axis : layout.order) {
    int64_t stride = drawStride(draft, layout.elements, needs);
    bool staysConstant =
        stride == 1 && (needs.isAligned || draft.dice.chance(0.85));
    layout.strides[axis] =
        staysConstant ? Amount{1} : drawAmount(draft, "stride", stride);
    extend(stride, reaches[axis]);
  }
  for (auto [depth, scope] : llvm::enumerate(draft.scopes))
    for (const Sweep &sweep : scope.sweeps) {
      if (follows(frame, sweep) ||
          (!needs.isOutput && draft.dice.chance(depth == 0 ? 0.6 : 0.05)))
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
