// The ops that only move lanes. They vanish in registers, so what a lane knows
// about how it was computed moves with it.

#include "oracle/OpenSum.h"
#include "oracle/Ops.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using program::Shape;

std::vector<int64_t> stridedIndices(const Shape &shape,
                                    llvm::ArrayRef<int64_t> strides,
                                    int64_t first) {
  std::vector<int64_t> indices(program::elementCount(shape), first);
  size_t filled = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    size_t end = filled * shape[axis];
    for (size_t lane = filled; lane < end; ++lane)
      indices[lane] = int64_t(uint64_t(indices[lane - filled]) + strides[axis]);
    filled = end;
  }
  return indices;
}

/// Row-major, but zero along extents of 1.
static Shape stridesOf(const Shape &shape) {
  Shape strides(shape.size());
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
    strides[axis] = shape[axis] == 1 ? 0 : stride;
  return strides;
}

Tile reshape(const Tile &x, Shape shape) {
  Tile result = x;
  result.type.shape = std::move(shape);
  // A sum that is repeated has many uses, and is regrouped with none of them.
  if (result.size() != x.size())
    result.sums = {};
  return result;
}

static Tile gather(const Tile &x, const Shape &shape, const Shape &strides) {
  Tile result = reshape(x, shape);
  std::vector<int64_t> sources = stridedIndices(shape, strides);
  auto move = [&]<typename T>(Lanes<T> &lanes) {
    if (lanes.stored() > 1)
      lanes = Lanes<T>::generate(
          sources.size(), [&](int64_t lane) { return lanes[sources[lane]]; });
  };
  move(result.floats);
  move(result.integers);
  move(result.unrounded);
  move(result.sums);
  move(result.filler);
  return result;
}

Tile broadcast(const Tile &x, const Shape &shape) {
  return gather(x, shape, stridesOf(x.type.shape));
}

Tile transpose(const Tile &x, llvm::ArrayRef<int> order) {
  Shape sourceStrides = stridesOf(x.type.shape);
  Shape shape, strides;
  for (int axis : order) {
    shape.push_back(x.type.shape[axis]);
    strides.push_back(sourceStrides[axis]);
  }
  return gather(x, shape, strides);
}

template <typename Set>
static Set choose(const Range &condition, const Set &ifTrue,
                  const Set &ifFalse) {
  if (condition.isExact())
    return condition.low ? ifTrue : ifFalse;
  if (condition.isUndefined() || ifTrue.isUndefined() || ifFalse.isUndefined())
    return Set::undefined();
  return ifTrue | ifFalse;
}

Tile select(const Tile &condition, const Tile &ifTrue, const Tile &ifFalse) {
  const Lanes<Range> &choices = condition.integers;
  if (choices[0].isExact() && llvm::all_equal(choices))
    return choices[0].low ? ifTrue : ifFalse;

  Tile result{ifTrue.type};
  if (ifTrue.integers)
    result.integers =
        mapLanes(choose<Range>, choices, ifTrue.integers, ifFalse.integers);
  else
    result.floats =
        mapLanes(choose<Enclosure>, choices, ifTrue.floats, ifFalse.floats);
  if (ifTrue.unrounded || ifFalse.unrounded)
    result.unrounded =
        mapLanes(choose<Enclosure>, choices, addends(ifTrue), addends(ifFalse));
  if (ifTrue.filler || ifFalse.filler) {
    Lanes<bool> none = Lanes<bool>::uniform(false);
    result.filler = mapLanes(
        [](const Range &choice, bool first, bool second) {
          return choice.isExact() && (choice.low ? first : second);
        },
        choices, ifTrue.filler ? ifTrue.filler : none,
        ifFalse.filler ? ifFalse.filler : none);
  }
  return result;
}

} // namespace tilefuzz::oracle
