// Turns pointers and block pointers into offsets and masks.

#include "oracle/Access.h"

#include "oracle/IntegerArithmetic.h"
#include "oracle/Ops.h"
#include "oracle/UndefinedOp.h"

#include <fmt/format.h>

namespace tilefuzz::oracle {

int64_t steeringValue(const Range &range, std::string_view role) {
  if (range.isExact())
    return range.low;
  throw UndefinedOp(fmt::format("has {} that {}", role,
                                range.isUndefined()
                                    ? "comes from a lane that was masked off"
                                    : "depends on how floats were rounded"));
}

Tile movePointers(const Tile &pointers, const Tile &offsets) {
  auto move = [](const Range &x, const Range &y) {
    return add(x, y, DType::I64);
  };
  return {.type = pointers.type,
          .integers = mapLanes(move, pointers.integers, offsets.integers),
          .buffer = pointers.buffer};
}

Tile blockPointer(program::Type type, size_t buffer, Window window) {
  return {.type = std::move(type),
          .buffer = buffer,
          .window = std::make_shared<Window>(std::move(window))};
}

Tile advance(const Tile &block, llvm::ArrayRef<int64_t> offsets) {
  Window window = *block.window;
  for (size_t axis = 0; axis < offsets.size(); ++axis)
    window.offsets[axis] += offsets[axis];
  return blockPointer(block.type, block.buffer, std::move(window));
}

Access pointerAccess(const Tile &pointers, const Tile *mask) {
  Access access{pointers.buffer, pointers.type.shape, pointers.integers,
                mask ? mask->integers
                     : Lanes<Range>::uniform(Range::exactly(1))};
  for (int64_t lane = 0, count = pointers.size(); lane < count; ++lane)
    if (steeringValue(access.mask[lane], "a mask"))
      steeringValue(access.offsets[lane], "an address");
  return access;
}

static Lanes<Range> exactLanes(const std::vector<int64_t> &values) {
  return Lanes<Range>::generate(values.size(), [&](int64_t lane) {
    return Range::exactly(values[lane]);
  });
}

Access blockAccess(const Tile &block, llvm::ArrayRef<int> checkedAxes) {
  const Window &window = *block.window;
  const program::Shape &shape = block.type.shape;
  uint64_t first = window.base;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    first += uint64_t(window.offsets[axis]) * window.strides[axis];

  std::vector<int64_t> inside(checkedAxes.empty() ? 1 : block.size(), 1);
  for (int axis : checkedAxes) {
    program::Shape along(shape.size());
    along[axis] = 1;
    std::vector<int64_t> places =
        stridedIndices(shape, along, window.offsets[axis]);
    for (size_t lane = 0; lane < places.size(); ++lane)
      inside[lane] &= places[lane] >= 0 && places[lane] < window.shape[axis];
  }
  return {block.buffer, shape,
          exactLanes(stridedIndices(shape, window.strides, int64_t(first))),
          exactLanes(inside)};
}

} // namespace tilefuzz::oracle
