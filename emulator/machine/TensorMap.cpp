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

void checkLayout(const TensorMap &map, uint32_t rowBytes) {
  if (map.interleave || map.fill > 1 || map.swizzle > widestSwizzle)
    refuse("a tensor map with interleave {}, fill {} and swizzle {} is not "
           "emulated",
           map.interleave, map.fill, map.swizzle);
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

/// Adds the chunks of one box after another.
class Cutter {
public:
  Cutter(const TensorMap &map, const Launch &launch,
         TensorMap::Direction direction, size_t rank, uint32_t shared)
      : map(map), launch(launch),
        isStore(direction == TensorMap::Direction::Store), shared(shared) {
    checkAxes(map, rank);
    TensorMap::Element element = map.element();
    if (element.isPadded && isStore)
      refuse("a store of padded elements is not emulated");
    bits = element.type.bits;
    step = element.isPadded ? chunkBytes * bits / 8 : chunkBytes;
    checkAligned("a row of the box", bytesOf(map.box[0]), step);
    checkLayout(map, bytesOf(map.box[0]) / step * chunkBytes);
    checkAligned("the array's address", int64_t(map.address), chunkBytes);
    checkAligned("the shared address", shared, lineBytes);
  }

  void add(std::span<const int32_t> corner) {
    if (isStore && std::ranges::min(corner) < 0)
      fault("a tensor store cannot start at the coordinate {}",
            std::ranges::min(corner));
    int64_t first = bytesOf(corner[0]), rowBytes = bytesOf(map.box[0]);
    checkAligned("the box's offset in its row", first, chunkBytes);
    uint64_t rows = 1;
    for (size_t axis = 1; axis < corner.size(); ++axis)
      rows *= map.box[axis];
    if (rows * rowBytes > launch.code.sharedBytes)
      faultInSharedMemory(fmt::format(
          "out of bounds: a box of {} bytes does not fit in shared memory",
          rows * rowBytes));
    for (uint64_t row = 0; row < rows; ++row) {
      std::optional<uint64_t> origin = rowAddress(map, corner, row);
      for (int64_t byte = first; byte < first + rowBytes; byte += step)
        addChunk(origin, byte);
    }
  }

  std::vector<BoxChunk> chunks;

private:
  int64_t bytesOf(int64_t elements) const { return elements * bits / 8; }

  void addChunk(std::optional<uint64_t> origin, int64_t byte) {
    int64_t rowEnd = bytesOf(map.extents[0]);
    if (isStore)
      rowEnd += -rowEnd & (chunkBytes - 1);
    BoxChunk chunk{.sharedAddress = swizzled(
                       shared + chunks.size() * chunkBytes, map.swizzle),
                   .filled = step};
    int64_t size = std::min<int64_t>(rowEnd - byte, step);
    if (origin && byte >= 0 && size > 0) {
      chunk.size = size;
      chunk.globalAddress = *origin + byte;
      launch.memory.areaAt(map.address).at(chunk.globalAddress, size, 1);
    }
    if (map.fill && !isStore)
      for (size_t at = 0; at < chunkBytes; ++at)
        chunk.data[at] = filledNaN >> at % 2 * 8;
    chunks.push_back(chunk);
  }

  const TensorMap &map;
  const Launch &launch;
  bool isStore;
  uint32_t shared;
  /// Of an element, and the bytes of global memory that go into a chunk.
  uint32_t bits, step;
};

} // namespace

TensorMap::Element TensorMap::element() const {
  constexpr std::string_view names[] = {"u8",  "u16", "u32", "s32", "u64",
                                        "s64", "f16", "f32", "f32", "f64",
                                        "bf16", "tf32"};
  constexpr uint32_t flushingSingle = 8, packed4 = 13, padded4 = 14;
  if (elementType == packed4 || elementType == padded4)
    return {.type = b32Type.withBits(4), .isPadded = elementType == padded4};
  if (elementType >= std::size(names))
    refuse("the tensor map's element type {} is not emulated", elementType);
  return {typeNamed(names[elementType]).value_or(b32Type),
          elementType == flushingSingle};
}

std::vector<BoxChunk> TensorMap::cutBox(const Launch &launch,
                                        Direction direction,
                                        std::span<const int32_t> corner,
                                        uint32_t shared) const {
  Cutter cutter(*this, launch, direction, corner.size(), shared);
  cutter.add(corner);
  return std::move(cutter.chunks);
}

std::vector<BoxChunk> TensorMap::cutRows(const Launch &launch,
                                         Direction direction, int32_t column,
                                         std::span<const int32_t> rows,
                                         uint32_t shared) const {
  Cutter cutter(*this, launch, direction, 2, shared);
  if (box[1] != 1)
    fault("the box of a gather or a scatter has {} rows, not 1", box[1]);
  for (int32_t row : rows)
    cutter.add(std::array{column, row});
  return std::move(cutter.chunks);
}

void TensorMapFences::acquire(uint64_t address, const Moment &moment,
                              const Clock &after) {
  if (auto map = maps.find(address);
      map != maps.end() && after.isAfter(map->second.change))
    map->second.acquisitions.add(moment);
}

void TensorMapFences::check(uint64_t address, const Clock &after) const {
  if (auto map = maps.find(address);
      map != maps.end() && !map->second.acquisitions.anyBefore(after))
    breach(Rule::TensorMapFence,
           "the copy may see its tensor map as it was before",
           map->second.change.instruction);
}

} // namespace tilefuzz::emulator
