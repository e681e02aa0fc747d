// Turns pointers and windows into offsets and masks.

#include "oracle/Access.h"

#include "oracle/IntegerArithmetic.h"
#include "oracle/Ops.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace tilefuzz::oracle {

UndefinedOp cannotSteer(const Range &range, std::string_view role) {
  if (range.isUndefined())
    return UndefinedOp::meetingLane(
        fmt::format("has {} that comes from a lane that was masked off", role));
  return UndefinedOp(
      fmt::format("has {} that depends on how floats were rounded", role),
      /*dependsOnRounding=*/true);
}

Tile movePointers(const Tile &pointers, const Tile &offsets) {
  auto move = [](const Range &x, const Range &y) {
    return x.isExact() && y.isExact()
               ? Range::exactly(int64_t(Bits(x.low) + Bits(y.low)))
               : add(x, y, DType::I64);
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

/// Descriptors copy in units of this many bytes. Buffers start at a multiple.
static constexpr int copyUnit = 16;

static void requireWholeUnits(int64_t elements, DType dtype,
                              std::string_view role) {
  if (elements % (copyUnit / byteSize(dtype)) != 0)
    throw UndefinedOp(
        fmt::format("has {} of {} elements, which is no multiple of {} bytes",
                    role, elements, copyUnit));
}

static void requireAtLeast(int64_t least, llvm::ArrayRef<int64_t> values,
                           std::string_view role) {
  for (int64_t value : values)
    if (value < least)
      throw UndefinedOp(
          fmt::format("has {} of {}, which is below {}", role, value, least));
}

Tile descriptor(program::Type type, size_t buffer, Window window) {
  if (window.strides.back() != 1)
    throw UndefinedOp(
        fmt::format("has a last stride of {}, not 1", window.strides.back()));
  requireAtLeast(1, window.shape, "an extent");
  requireAtLeast(1, window.strides, "a stride");
  requireWholeUnits(window.base, type.dtype, "a pointer at an offset");
  for (int64_t stride : llvm::drop_end(window.strides))
    requireWholeUnits(stride, type.dtype, "a stride");
  window.offsets.resize(window.shape.size());
  return blockPointer(std::move(type), buffer, std::move(window));
}

static Access pointerAccess(const Tile &pointers, const Tile *mask) {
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

Access Access::toEach(size_t buffer, const std::vector<int64_t> &offsets) {
  return {buffer,
          {std::ssize(offsets)},
          exactLanes(offsets),
          Lanes<Range>::uniform(Range::exactly(1))};
}

static Access blockAccess(const Tile &block, llvm::ArrayRef<int> checkedAxes) {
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

static Access describedAccess(const Tile &descriptor,
                              llvm::ArrayRef<int64_t> offsets, bool isStore) {
  DType dtype = descriptor.type.dtype;
  requireWholeUnits(offsets.back(), dtype, "a last offset");
  if (isStore) {
    requireAtLeast(0, offsets, "an offset");
    requireWholeUnits(descriptor.window->shape.back(), dtype, "a last extent");
  }
  return blockAccess(advance(descriptor, offsets),
                     llvm::to_vector(llvm::seq(descriptor.type.rank())));
}

/// One window of the descriptor for each of `rows`.
static Access rowAccess(const Tile &descriptor, const Tile &rows,
                        int64_t column, bool isStore) {
  std::vector<int64_t> offsets, inside;
  for (int64_t row = 0; row < rows.size(); ++row) {
    Access one = describedAccess(
        descriptor, {steeringValue(rows.integers[row], "an offset"), column},
        isStore);
    for (int64_t lane = 0; lane < descriptor.size(); ++lane) {
      offsets.push_back(one.offsets[lane].low);
      inside.push_back(one.mask[lane].low);
    }
  }
  return {descriptor.buffer,
          {rows.size(), descriptor.size()},
          exactLanes(offsets),
          exactLanes(inside)};
}

Access accessOf(const program::Op &op, llvm::ArrayRef<Tile> values) {
  const Tile &address = values[op.operands[0]];
  if (address.type.isBlockPointer())
    return blockAccess(address, op.attributes.checkedAxes);
  if (address.type.isPointer()) {
    std::optional<program::ValueId> mask = maskOf(op);
    return pointerAccess(address, mask ? &values[*mask] : nullptr);
  }
  program::Shape offsets;
  for (program::ValueId offset :
       llvm::ArrayRef(op.operands).take_back(address.type.rank()))
    offsets.push_back(steeringValue(values[offset].integers[0], "an offset"));
  if (picksRows(op.kind))
    return rowAccess(address, values[op.operands.end()[-2]], offsets.back(),
                     writesMemory(op));
  return describedAccess(address, offsets, writesMemory(op));
}

} // namespace tilefuzz::oracle
