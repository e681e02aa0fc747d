// `cp.async.bulk.tensor`, and the instructions that build its tensor maps.

#include "emulator/instructions/Asynchronous.h"
#include "emulator/instructions/Collective.h"
#include "emulator/instructions/Families.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/machine/Block.h"
#include "emulator/machine/MemoryPort.h"

#include <cstring>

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

constexpr Choice<unsigned> ranks[] = {
    {"1d", 1}, {"2d", 2}, {"3d", 3}, {"4d", 4}, {"5d", 5}};

/// Faults unless there is room for a whole map at `location`.
uint8_t *mapBytes(MemoryPort &port, Location location, unsigned lane) {
  return port.regionOf(location, lane)
      .at(location.address, sizeof(TensorMap), TensorMap::alignment);
}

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
      mapBytes(port, location, lane);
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
    port.load({Space::Shared, port.locate(from, lane).address}, lane, map,
              TensorMap::alignment);
    port.store(port.locate(to, lane), lane, map, TensorMap::alignment);
  });
}

/// The operands that say what a tensor copy moves.
struct Box {
  TensorMap::Direction direction;
  Address map;
  Registers corner;
  Address shared;

  std::vector<BoxChunk> cut(Warp &warp, unsigned lane) const {
    MemoryPort port(warp);
    Location location = port.locate(map, lane);
    if (location.space == Space::Shared || location.space == Space::Local)
      fault("a tensor map cannot be used from {}",
            port.regionOf(location, lane).name);
    TensorMap contents;
    std::memcpy(&contents, mapBytes(port, location, lane), sizeof contents);
    llvm::SmallVector<int32_t, maxRank> coordinates;
    for (Register coordinate : corner)
      coordinates.push_back(warp.get<int32_t>(coordinate, lane));
    std::vector<BoxChunk> chunks =
        contents.cutBox(warp.block.launch, direction, coordinates,
                        port.locate(shared, lane).address);
    for (const BoxChunk &chunk : chunks)
      port.check({Space::Shared, chunk.sharedAddress}, lane, BoxChunk::bytes);
    return chunks;
  }
};

/// A load that has read global memory, and has yet to write shared memory.
struct Landing {
  Warp *warp;
  const Instruction *instruction;
  Clock issued;
  std::vector<BoxChunk> chunks;

  void operator()(MBarrier &barrier) const {
    MemoryPort port(*warp, *instruction, issued, copyEngine);
    for (const BoxChunk &chunk : chunks)
      port.store({Space::Shared, chunk.sharedAddress}, 0, chunk.data);
    Clock landed = issued;
    landed.times[copyEngine] = port.sharedAccess().start;
    barrier.completeBytes(int64_t(chunks.size() * BoxChunk::bytes), landed);
  }
};

void emitLoad(Decoder &d, unsigned rank) {
  d.require("mbarrier::complete_tx::bytes");
  Box box{.direction = TensorMap::Direction::Load,
          .shared = d.address(Space::Shared)};
  std::tie(box.map, box.corner) = d.tensorAddress(rank);
  Address barrier = d.address(Space::Shared);
  skipCacheHints(d);
  d.emit([=](Warp &warp) {
    for (unsigned lane : EachBit{warp.active()}) {
      std::vector<BoxChunk> chunks = box.cut(warp, lane);
      MemoryPort port(warp);
      for (BoxChunk &chunk : chunks)
        if (chunk.size > 0)
          port.load({Space::Global, chunk.globalAddress}, lane,
                    {chunk.data.data(), chunk.size}, BoxChunk::bytes);
      mbarrierAt(warp, barrier, lane)
          .defer(Landing{&warp, &warp.instruction(), warp.clock,
                         std::move(chunks)});
    }
  });
}

void emitStore(Decoder &d, unsigned rank) {
  d.require("bulk_group");
  Box box{TensorMap::Direction::Store};
  std::tie(box.map, box.corner) = d.tensorAddress(rank);
  box.shared = d.address(Space::Shared);
  skipCacheHints(d);
  d.emit([=](Warp &warp) {
    for (unsigned lane : EachBit{warp.active()})
      warp.stores.add(warp, lane, box.cut(warp, lane));
  });
}

} // namespace

void decodeTensorMap(Decoder &d) {
  if (d.take("cp_fenceproxy"))
    return emitPublish(d);
  d.require("replace");
  emitReplace(d);
}

void decodeBulkCopy(Decoder &d) {
  if (d.take("commit_group"))
    return d.emit([](Warp &warp) { warp.stores.commit(warp.active()); });
  if (d.take("wait_group")) {
    using enum PendingStores::Stage;
    return d.emit([stage = d.take("read") ? Read : Written,
                   kept = d.immediate()](Warp &warp) {
      warp.stores.wait(warp, warp.active(), kept, stage);
    });
  }
  d.check(d.take("tensor"));
  d.take("tile");
  unsigned rank = d.need(d.choose(ranks), "a rank");
  Space to = d.space(), from = d.space();
  if (to == Space::Shared && from == Space::Global)
    return emitLoad(d, rank);
  d.check(to == Space::Global && from == Space::Shared);
  emitStore(d, rank);
}

} // namespace tilefuzz::emulator
