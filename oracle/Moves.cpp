// The ops that only move lanes. They vanish in registers, so what a lane knows
// about how it was computed moves with it.

#include "oracle/Lines.h"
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
  if (result.size() > x.size())
    result.sums = {};
  return result;
}

Tile pick(const Tile &x, const Shape &shape, llvm::ArrayRef<int64_t> sources) {
  Tile result = reshape(x, shape);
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
  return pick(x, shape, stridedIndices(shape, stridesOf(x.type.shape)));
}

Tile transpose(const Tile &x, llvm::ArrayRef<int> order) {
  Shape sourceStrides = stridesOf(x.type.shape);
  Shape shape, strides;
  for (int axis : order) {
    shape.push_back(x.type.shape[axis]);
    strides.push_back(sourceStrides[axis]);
  }
  return pick(x, shape, stridedIndices(shape, strides));
}

Tile flip(const Tile &x, int axis) {
  const Shape &shape = x.type.shape;
  Shape strides = stridesOf(shape);
  int64_t last = (shape[axis] - 1) * strides[axis];
  strides[axis] = -strides[axis];
  return pick(x, shape, stridedIndices(shape, strides, last));
}

Tile join(const Tile &first, const Tile &second) {
  Shape shape = first.type.shape, strides = stridesOf(shape);
  shape.push_back(2);
  strides.push_back(0);
  std::vector<int64_t> sources = stridedIndices(shape, strides);
  Tile isSecond{.integers =
                    Lanes<Range>::generate(sources.size(), [](int64_t lane) {
                      return Range::exactly(lane & 1);
                    })};
  Tile result = select(isSecond, pick(second, shape, sources),
                       pick(first, shape, sources));
  // A `split` may undo it.
  if (isOpen(first) || isOpen(second))
    result.sums = Lanes<OpenSum>::generate(sources.size(), [&](int64_t lane) {
      return OpenSum::termAt(lane & 1 ? second : first, lane / 2);
    });
  return result;
}

Tile half(const Tile &x, int which) {
  Shape shape = x.type.shape;
  shape.pop_back();
  return pick(x, shape, stridedIndices({x.size() / 2}, {2}, which));
}

Tile gather(const Tile &x, const Tile &indices, int axis) {
  Lines from(x.type.shape, axis), to(indices.type.shape, axis);
  auto isInside = [&](const Range &index) {
    return !index.isUndefined() && index.low >= 0 && index.high < from.extent;
  };
  std::vector<int64_t> sources(indices.size());
  bool isPlain = true;
  to.forEach([&](int64_t line, int64_t, int64_t lane) {
    const Range &index = indices.integers[lane];
    isPlain &= index.isExact() && isInside(index);
    sources[lane] = from.laneAt(line, isInside(index) ? index.low : 0);
  });
  Tile result = pick(x, indices.type.shape, sources);
  if (isPlain)
    return result;
  auto unite = [&]<typename Set>(Lanes<Set> &lanes, const Lanes<Set> &all) {
    if (!all)
      return;
    lanes = Lanes<Set>::generate(sources.size(), [&](int64_t lane) {
      const Range &index = indices.integers[lane];
      if (!isInside(index))
        return Set::undefined();
      Set set = all[sources[lane]];
      for (int64_t step = 1; step <= index.high - index.low; ++step)
        set = set | all[sources[lane] + step * from.stride];
      return set;
    });
  };
  unite(result.floats, x.floats);
  unite(result.unrounded, x.unrounded);
  unite(result.integers, x.integers);
  result.sums = {};
  result.filler = {};
  return result;
}

template <typename Set>
static Set choose(const Range &condition, const Set &ifTrue,
                  const Set &ifFalse) {
  if (condition.isExact())
    return condition.low ? ifTrue : ifFalse;
  if (ifTrue == ifFalse && ifTrue.isExact())
    return ifTrue;
  if (condition.isUndefined() || ifTrue.isUndefined() || ifFalse.isUndefined())
    return Set::undefined();
  return ifTrue | ifFalse;
}

Tile select(const Tile &condition, const Tile &ifTrue, const Tile &ifFalse) {
  const Lanes<Range> &choices = condition.integers;
  if (choices[0].isExact() && llvm::all_equal(choices))
    return choices[0].low ? ifTrue : ifFalse;

  Tile result{.type = ifTrue.type,
              .hidesProduct = ifTrue.hidesProduct || ifFalse.hidesProduct};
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
