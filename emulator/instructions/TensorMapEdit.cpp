// The instructions that build a tensor map.

#include "emulator/instructions/Collective.h"
#include "emulator/instructions/Families.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/machine/Block.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator {
namespace {

struct Field {
  uint32_t offset;
  Type type = b32Type;
  /// Zero unless an operand chooses among this many entries.
  uint32_t entries = 0;
};

constexpr unsigned maxRank = TensorMap::maxRank;
constexpr Choice<Field> fields[] = {
    {"global_address", {offsetof(TensorMap, address), b64Type}},
    {"global_stride", {offsetof(TensorMap, strides), b64Type, maxRank - 1}},
    {"global_dim", {offsetof(TensorMap, extents), b32Type, maxRank}},
    {"box_dim", {offsetof(TensorMap, box), b32Type, maxRank}},
    {"element_stride", {offsetof(TensorMap, steps), b32Type, maxRank}},
    {"rank", {offsetof(TensorMap, lastAxis)}},
    {"elemtype", {offsetof(TensorMap, elementType)}},
    {"interleave_layout", {offsetof(TensorMap, interleave)}},
    {"swizzle_mode", {offsetof(TensorMap, swizzle)}},
    {"fill_mode", {offsetof(TensorMap, fill)}},
};

void emitReplace(Decoder &d) {
  d.require("tile");
  d.require("b1024");
  Field field = d.need(d.choose(fields), "a field");
  d.check(d.type() == field.type);
  Address map = d.address(d.space());
  if (field.entries) {
    uint64_t entry = d.immediate();
    d.check(entry < field.entries);
    field.offset += entry * field.type.bytes();
  }
  Register source = d.source(field.type);
  d.emit([=](Warp &warp) {
    MemoryPort port(warp);
    for (unsigned lane : EachBit{warp.active()}) {
      Location location = port.locate(map, lane);
      port.check(location, lane, sizeof(TensorMap), TensorMap::alignment);
      if (location.space == Space::Global)
        warp.block.tensorMaps.change(location.address, warp.tick());
      location.address += field.offset;
      auto value =
          std::bit_cast<std::array<uint8_t, 8>>(warp.value(source, lane));
      port.store(location, lane, {value.data(), field.type.bytes()});
    }
  });
}

/// The whole warp makes one copy, from shared to global memory.
void emitPublish(Decoder &d) {
  d.check(d.space() == Space::Global && d.space() == Space::Shared);
  d.require("tensormap::generic");
  takeMemoryOrder(d);
  Address to = d.address(Space::Global), from = d.address(Space::Shared);
  d.check(d.immediate() == sizeof(TensorMap));
  emitForWarp(d, [=](Warp &warp) {
    MemoryPort port(warp);
    unsigned lane = std::countr_zero(warp.active());
    std::array<uint8_t, sizeof(TensorMap)> map;
    port.load(port.locate(from, lane), lane, map, TensorMap::alignment);
    Location place = port.locate(to, lane);
    port.store(place, lane, map, TensorMap::alignment);
    warp.block.tensorMaps.change(place.address, warp.tick());
  });
}

} // namespace

void decodeTensorMap(Decoder &d) {
  if (d.take("cp_fenceproxy"))
    return emitPublish(d);
  d.require("replace");
  emitReplace(d);
}

} // namespace tilefuzz::emulator
