// Checks a tensor map, and walks its box.

#include "emulator/machine/TensorMap.h"

#include "emulator/Stop.h"

#include <algorithm>

namespace tilefuzz::emulator {
namespace {

constexpr uint32_t chunkBytes = BoxChunk::bytes;
/// A swizzle permutes the chunks of each line, and a box starts on a line.
constexpr uint32_t lineBytes = 128;
constexpr uint32_t widestSwizzle = 3;
/// Repeated, it is a NaN of every width.
constexpr uint16_t filledNaN = 0x7FF7;
constexpr uint32_t maxBoxExtent = 256;
constexpr uint64_t strideLimit = uint64_t{1} << 40;

/// By `.elemtype`. Zero for the types that a copy would flush, round or unpack.
constexpr std::array<uint8_t, 16> elementSizes = {1, 2, 4, 4, 8, 8,
                                                  2, 4, 0, 8, 2};

void checkAligned(std::string_view what, int64_t bytes, uint32_t alignment) {
  if (bytes % alignment)
    fault("misaligned tensor copy: {} is {} bytes, not a multiple of {}", what,
          bytes, alignment);
}

void checkAxes(const TensorMap &map, size_t rank) {
  if (map.lastAxis != rank - 1)
    fault("the copy has rank {}, but its tensor map has rank {}", rank,
          uint64_t{map.lastAxis} + 1);
  for (size_t axis = 0; axis < rank; ++axis) {
    if (map.extents[axis] == 0)
      fault("axis {} of the tensor map is empty", axis);
    if (map.box[axis] == 0 || map.box[axis] > maxBoxExtent)
      fault("a box cannot have an extent of {}", map.box[axis]);
    if (axis == 0)
      continue;
    if (map.strides[axis - 1] >= strideLimit)
      fault("a tensor map cannot have a stride of {} bytes",
            int64_t(map.strides[axis - 1]));
    checkAligned("a stride", int64_t(map.strides[axis - 1]), chunkBytes);
    if (map.steps[axis] != 1)
      refuse("an element stride of {} is not emulated", map.steps[axis]);
  }
}

uint32_t elementBytes(const TensorMap &map) {
  if (map.elementType >= elementSizes.size() || !elementSizes[map.elementType])
    refuse("the tensor map's element type {} is not emulated", map.elementType);
  return elementSizes[map.elementType];
}

void checkLayout(const TensorMap &map, uint32_t rowBytes) {
  if (map.interleave || map.fill > 1 || map.swizzle > widestSwizzle)
    refuse("a tensor map with interleave {}, fill {} and swizzle {} is not "
           "emulated",
           map.interleave, map.fill, map.swizzle);
  checkAligned("a row of the box", rowBytes, chunkBytes);
  uint32_t width = chunkBytes << map.swizzle;
  if (map.swizzle && rowBytes > width)
    fault("a row of {} bytes is wider than its swizzle of {}", rowBytes, width);
  if (rowBytes < width)
    refuse("a row that is narrower than its swizzle is not emulated");
}

/// Where row number `row` of the box crosses coordinate 0 of axis 0. Empty if
/// the row is outside the array.
std::optional<uint64_t> rowAddress(const TensorMap &map,
                                   std::span<const int32_t> corner,
                                   uint64_t row) {
  uint64_t address = map.address;
  for (size_t axis = 1; axis < corner.size(); ++axis) {
    int64_t coordinate = corner[axis] + int64_t(row % map.box[axis]);
    if (coordinate < 0 || coordinate >= map.extents[axis])
      return std::nullopt;
    address += coordinate * map.strides[axis - 1];
    row /= map.box[axis];
  }
  return address;
}

/// The pattern follows the address, not the position in the box.
uint32_t swizzled(uint32_t address, uint32_t mode) {
  return address ^ (address / lineBytes % (1u << mode) * chunkBytes);
}

} // namespace

std::vector<BoxChunk> TensorMap::cutBox(const Launch &launch,
                                        Direction direction,
                                        std::span<const int32_t> corner,
                                        uint32_t shared) const {
  checkAxes(*this, corner.size());
  if (direction == Direction::Store && std::ranges::min(corner) < 0)
    fault("a tensor store cannot start at the coordinate {}",
          std::ranges::min(corner));
  int64_t element = elementBytes(*this);
  int64_t rowBytes = box[0] * element, first = corner[0] * element;
  checkLayout(*this, rowBytes);
  checkAligned("the array's address", int64_t(address), chunkBytes);
  checkAligned("the box's offset in its row", first, chunkBytes);
  checkAligned("the shared address", shared, lineBytes);
  uint64_t rows = 1;
  for (size_t axis = 1; axis < corner.size(); ++axis)
    rows *= box[axis];
  if (rows * rowBytes > launch.code.sharedBytes)
    faultInSharedMemory(fmt::format(
        "out of bounds: a box of {} bytes does not fit in shared memory",
        rows * rowBytes));

  int64_t rowEnd = extents[0] * element;
  if (direction == Direction::Store)
    rowEnd += -rowEnd & (chunkBytes - 1);
  std::vector<BoxChunk> chunks;
  for (uint64_t row = 0; row < rows; ++row) {
    std::optional<uint64_t> origin = rowAddress(*this, corner, row);
    for (int64_t byte = first; byte < first + rowBytes; byte += chunkBytes) {
      BoxChunk chunk{swizzled(shared + chunks.size() * chunkBytes, swizzle)};
      int64_t size = std::min<int64_t>(rowEnd - byte, chunkBytes);
      if (origin && byte >= 0 && size > 0) {
        chunk.size = size;
        chunk.globalAddress = *origin + byte;
        launch.memory.areaAt(address).at(chunk.globalAddress, size, chunkBytes);
      }
      if (fill && direction == Direction::Load)
        for (size_t at = 0; at < chunkBytes; ++at)
          chunk.data[at] = filledNaN >> at % 2 * 8;
      chunks.push_back(chunk);
    }
  }
  return chunks;
}

} // namespace tilefuzz::emulator
