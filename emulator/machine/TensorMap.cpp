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

using Place = llvm::SmallVector<int64_t, TensorMap::maxRank>;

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
    bool isBoxed = axis == 0 || !map.isIm2col;
    if (isBoxed && (map.box[axis] == 0 || map.box[axis] > maxBoxExtent))
      fault("a box cannot have an extent of {}", map.box[axis]);
    if (axis == 0)
      continue;
    if (map.strides[axis - 1] >= strideLimit)
      fault("a tensor map cannot have a stride of {} bytes",
            int64_t(map.strides[axis - 1]));
    checkAligned("a stride", int64_t(map.strides[axis - 1]), chunkBytes);
    if (isBoxed && map.steps[axis] != 1)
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

/// Where the row of `place` crosses coordinate 0 of axis 0. Empty if the row is
/// outside the array.
std::optional<uint64_t> rowAddress(const TensorMap &map, const Place &place) {
  uint64_t address = map.address;
  for (size_t axis = 1; axis < place.size(); ++axis) {
    if (place[axis] < 0 || place[axis] >= map.extents[axis])
      return std::nullopt;
    address += place[axis] * map.strides[axis - 1];
  }
  return address;
}

/// The pattern follows the address, not the position in the box.
uint32_t swizzled(uint32_t address, uint32_t mode) {
  return address ^ (address / lineBytes % (1u << mode) * chunkBytes);
}

/// Adds the chunks of one row after another.
class Cutter {
public:
  Cutter(const TensorMap &map, const Launch &launch,
         TensorMap::Direction direction, size_t rank, uint32_t shared,
         bool isIm2col = false)
      : map(map), launch(launch),
        isStore(direction == TensorMap::Direction::Store), shared(shared) {
    if (isIm2col != bool(map.isIm2col))
      fault("only one of the copy and its tensor map is in im2col mode");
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

  void addRow(const Place &start) {
    if (isStore && std::ranges::min(start) < 0)
      fault("a tensor store cannot start at the coordinate {}",
            std::ranges::min(start));
    int64_t first = bytesOf(start[0]);
    checkAligned("the box's offset in its row", first, chunkBytes);
    if (chunks.size() * chunkBytes > launch.code.sharedBytes)
      faultInSharedMemory(
          "out of bounds: the box does not fit in shared memory");
    std::optional<uint64_t> origin = rowAddress(map, start);
    for (int64_t byte = 0; byte < bytesOf(map.box[0]); byte += step)
      addChunk(origin, first + byte);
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
  constexpr std::string_view names[] = {"u8",  "u16", "u32",  "s32",
                                        "u64", "s64", "f16",  "f32",
                                        "f32", "f64", "bf16", "tf32"};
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
  Place place(corner.begin(), corner.end());
  for (size_t axis = 0; axis < place.size();) {
    cutter.addRow(place);
    for (axis = 1; axis < place.size() &&
                   ++place[axis] == int64_t{corner[axis]} + box[axis];
         ++axis)
      place[axis] = corner[axis];
  }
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
    cutter.addRow({column, row});
  return std::move(cutter.chunks);
}

std::vector<BoxChunk> TensorMap::cutPixels(const Launch &launch,
                                           std::span<const int32_t> corner,
                                           std::span<const int32_t> offsets,
                                           uint32_t shared) const {
  Cutter cutter(*this, launch, Direction::Load, corner.size(), shared,
                /*isIm2col=*/true);
  Place base(corner.begin(), corner.end());
  for (uint32_t pixel = 0; pixel < std::max(box[1], 1u); ++pixel) {
    Place place = base;
    for (size_t axis = 1; axis <= offsets.size(); ++axis)
      place[axis] += offsets[axis - 1];
    cutter.addRow(place);
    size_t axis = 1;
    for (; axis <= offsets.size(); ++axis) {
      auto [lower, upper] =
          std::bit_cast<std::array<int16_t, 2>>(box[axis + 1]);
      base[axis] += steps[axis];
      if (base[axis] < int64_t{extents[axis]} + upper)
        break;
      base[axis] = lower;
    }
    base.back() += axis > offsets.size();
  }
  return std::move(cutter.chunks);
}

void TensorMapFences::acquire(uint64_t address, const Moment &moment,
                              const Clock &after) {
  if (auto map = maps.find(address);
      map != maps.end() && after.isAfter(map->second.change))
    map->second.acquisitions.try_emplace(moment.agent, moment);
}

void TensorMapFences::check(uint64_t address, const Clock &after) const {
  if (auto map = maps.find(address);
      map != maps.end() &&
      std::ranges::none_of(map->second.acquisitions, [&](const auto &each) {
        return after.isAfter(each.second);
      }))
    breach(Rule::TensorMapFence,
           "the copy may see its tensor map as it was before",
           map->second.change.instruction);
}

} // namespace tilefuzz::emulator
