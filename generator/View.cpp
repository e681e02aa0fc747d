// Draws shapes of a given size, and the ways between them.

#include "generator/View.h"

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "program/Limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace tilefuzz::generator {

int mostAxes(const Draft &draft) {
  return limits::usualRank + (draft.style.has(Theme::Extras) ? 2 : 0);
}

static Shape drawAnyShape(Draft &draft, int64_t elements) {
  Shape shape(draft.dice.between(1, mostAxes(draft)), 1);
  for (int64_t &extent : llvm::drop_end(shape)) {
    extent = drawExtent(draft, 1, elements);
    elements /= extent;
  }
  shape.back() = elements;
  draft.dice.shuffle(shape);
  return shape;
}

Shape drawRegrouped(Draft &draft, const Shape &shape) {
  Shape other = shape;
  size_t axis = draft.dice.below(shape.size());
  switch (draft.dice.below(7)) {
  case 0:
    other = {elementCount(shape)};
    break;
  case 1:
    if (axis > 0) {
      other[axis - 1] *= other[axis];
      other.erase(other.begin() + axis);
    }
    break;
  case 2:
  case 3:
    if (std::ssize(shape) < mostAxes(draft)) {
      int64_t outer = drawExtent(draft, 1, shape[axis]);
      other[axis] /= outer;
      other.insert(other.begin() + axis, outer);
    }
    break;
  case 4:
    llvm::erase(other, 1);
    break;
  case 5:
    draft.dice.shuffle(other);
    break;
  default:
    break;
  }
  return other == shape || other.empty()
             ? drawAnyShape(draft, elementCount(shape))
             : other;
}

View::View(Draft &draft, const Shape &from, Shape to)
    : via(from), to(std::move(to)) {
  const Shape &wanted = this->to;
  bool isReordered = std::ranges::is_permutation(from, wanted);
  if (from != wanted && draft.dice.chance(isReordered ? 0.2 : 0.45))
    return;
  if (!isReordered || from.size() == 1 || draft.dice.chance(0.3)) {
    via = draft.dice.pick({from, wanted, drawRegrouped(draft, from)});
    if (via == wanted)
      draft.dice.shuffle(via);
  }
  order = llvm::to_vector<4>(llvm::seq<int>(via.size()));
  draft.dice.shuffle(order);
  // Where the transpose can give the shape by itself, it does.
  if (via != wanted && std::ranges::is_permutation(via, wanted))
    for (auto [axis, extent] : llvm::enumerate(wanted))
      std::swap(order[axis],
                *std::find_if(order.begin() + axis, order.end(),
                              [&](int each) { return via[each] == extent; }));
  if (llvm::is_sorted(order))
    std::ranges::reverse(order);
}

ValueId View::of(Draft &draft, ValueId tile) const {
  tile = reshape(draft, tile, via);
  if (order.size() > 1)
    tile = apply(draft, OpKind::Transpose, {tile}, {.order = order});
  return reshape(draft, tile, to);
}

} // namespace tilefuzz::generator
