// `cp.async.bulk.tensor`: loads, stores and reductions through a tensor map.

#include "emulator/instructions/Asynchronous.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/instructions/Update.h"
#include "emulator/machine/Cluster.h"
#include "emulator/machine/MemoryPort.h"

#include <cstring>

namespace tilefuzz::emulator {
namespace {

using Direction = TensorMap::Direction;

constexpr Choice<unsigned> ranks[] = {
    {"1d", 1}, {"2d", 2}, {"3d", 3}, {"4d", 4}, {"5d", 5}};

/// The operands that say what a tensor copy moves.
struct Box {
  Direction direction;
  /// For a gather or a scatter, the coordinates are a column and four rows.
  bool isRows = false;
  Address map;
  Registers coordinates;
  Address shared;
  /// Only in im2col mode.
  Registers offsets;

  void readCoordinates(Decoder &d) {
    unsigned rank = d.need(d.choose(ranks), "a rank");
    isRows =
        rank == 2 && d.take(direction == Direction::Load ? "tile::gather4"
                                                         : "tile::scatter4");
    d.take("tile");
    std::tie(map, coordinates) = d.tensorAddress(isRows ? 5 : rank);
  }

  TensorMap readMap(Warp &warp, unsigned lane) const {
    MemoryPort port(warp);
    Location location = port.locate(map, lane);
    if (location.space == Space::Shared || location.space == Space::Local)
      fault("a tensor map cannot be used from {}",
            port.regionOf(location, lane).name);
    if (location.space == Space::Global)
      warp.block.tensorMaps.check(location.address, warp.clock);
    TensorMap contents;
    std::memcpy(
        &contents,
        port.check(location, lane, sizeof contents, TensorMap::alignment),
        sizeof contents);
    return contents;
  }

  std::vector<BoxChunk> cut(Warp &warp, unsigned lane,
                            const TensorMap &contents) const {
    MemoryPort port(warp);
    llvm::SmallVector<int32_t, TensorMap::maxRank> at;
    for (Register coordinate : coordinates)
      at.push_back(warp.get<int32_t>(coordinate, lane));
    uint32_t start = port.locate(shared, lane).address;
    llvm::SmallVector<int32_t, TensorMap::maxRank> shifts;
    for (Register offset : offsets)
      shifts.push_back(warp.get<uint16_t>(offset, lane));
    std::vector<BoxChunk> chunks =
        !shifts.empty() ? contents.cutPixels(warp.launch, at, shifts, start)
        : isRows        ? contents.cutRows(warp.launch, direction, at[0],
                                           std::span(at).subspan(1), start)
                        : contents.cutBox(warp.launch, direction, at, start);
    for (const BoxChunk &chunk : chunks)
      port.check({Space::Shared, chunk.sharedAddress}, lane, BoxChunk::bytes);
    return chunks;
  }
};

/// A load rounds to tf32, and flushes, if the map's element type says so.
void convertLoaded(TensorMap::Element element, BoxChunk &chunk) {
  if (!element.flushes && !element.type.is(tf32))
    return;
  constexpr uint32_t tf32NaN = 0x7FFFE000;
  auto words = std::bit_cast<std::array<uint32_t, 4>>(chunk.data);
  for (uint32_t &word : std::span(words).first(chunk.size / sizeof words[0]))
    if (element.flushes)
      word = f32.flush(word);
    else if (f32.isNaN(word))
      word = tf32NaN;
    else
      word = tf32.encode(f32.decode(word)) << tf32Padding;
  chunk.data = std::bit_cast<decltype(chunk.data)>(words);
}

struct Load {
  Box box;
  Address barrier;
  /// One bit for each rank that gets a copy.
  std::optional<Register> receivers;
  /// With `.cta_group::2`, the mbarrier may be that of the receiver's peer.
  bool signalsPair = false;

  void operator()(Warp &warp) const {
    for (unsigned lane : EachBit{warp.active()}) {
      std::vector<BoxChunk> chunks = fetch(warp, lane);
      uint32_t signal = mbarrierAddress(warp, barrier, lane);
      unsigned pairBit = signalsPair ? 1 : 0;
      if (!receivers) {
        if ((rankOf(signal) ^ rankOf(chunks.front().sharedAddress)) > pairBit)
          faultInSharedMemory("the mbarrier is not in the copy's block");
        land(warp, signal, std::move(chunks));
        continue;
      }
      for (unsigned rank : EachBit{warp.get<uint16_t>(*receivers, lane)}) {
        for (BoxChunk &chunk : chunks)
          chunk.sharedAddress = inRank(chunk.sharedAddress, rank);
        land(warp,
             inRank(signal, (rank & ~pairBit) | (rankOf(signal) & pairBit)),
             chunks);
      }
    }
  }

  std::vector<BoxChunk> fetch(Warp &warp, unsigned lane) const {
    TensorMap map = box.readMap(warp, lane);
    std::vector<BoxChunk> chunks = box.cut(warp, lane, map);
    TensorMap::Element element = map.element();
    MemoryPort port(warp);
    for (BoxChunk &chunk : chunks) {
      if (chunk.size > 0)
        port.load({Space::Global, chunk.globalAddress}, lane,
                  {chunk.data.data(), chunk.size}, /*alignment=*/1);
      convertLoaded(element, chunk);
    }
    return chunks;
  }
};

void emitLoad(Decoder &d, Space to) {
  d.require("mbarrier::complete_tx::bytes");
  Load load{.box = {.direction = Direction::Load, .shared = d.address(to)},
            .signalsPair = d.take("cta_group::2")};
  d.take("cta_group::1");
  load.box.readCoordinates(d);
  load.barrier = d.address(load.signalsPair ? Space::Cluster : to);
  if (size_t rank = load.box.coordinates.size();
      rank > 2 && !load.box.isRows && d.take("im2col"))
    load.box.offsets = d.sources(b32Type.withBits(16), rank - 2);
  if (d.take("multicast::cluster"))
    load.receivers = d.source(b32Type.withBits(16));
  skipCacheHints(d);
  d.setWork(Work::BulkLoad);
  d.emit(load);
}

/// The ISA's table for `cp.reduce.async.bulk.tensor`. An H200 takes s32 for its
/// `.b32`, but s64 for its `.b64` is an illegal instruction.
bool reducesTensors(Update update, Type type) {
  bool isExtreme = update == Update::Min || update == Update::Max;
  if (type.isFloat())
    return !type.is(tf32) &&
           (update == Update::Add || (isExtreme && type.bits == 16));
  if (update == Update::Inc || update == Update::Dec)
    return type.bits == 32 && !type.isSigned();
  return type.bits == 32 ||
         (type.bits == 64 && (isExtreme || !type.isSigned()));
}

BulkStores::Reduction reductionOf(Update update, TensorMap::Element element) {
  Type type = element.type;
  if (!reducesTensors(update, type))
    fault("a tensor reduction has no such operation for this element type");
  return [=](std::span<uint8_t> old, std::span<const uint8_t> operands) {
    for (size_t at = 0; at < old.size(); at += type.bytes()) {
      uint64_t value = 0, operand = 0;
      std::memcpy(&value, &old[at], type.bytes());
      std::memcpy(&operand, &operands[at], type.bytes());
      value = updated(update, {type, element.flushes}, value, operand);
      std::memcpy(&old[at], &value, type.bytes());
    }
  };
}

void emitStore(Decoder &d, std::optional<Update> update) {
  d.require("bulk_group");
  Box box{Direction::Store};
  box.readCoordinates(d);
  box.shared = d.address(Space::Shared);
  skipCacheHints(d);
  d.setWork(Work::BulkStore);
  if (update)
    d.markStrongAccess(Space::Global);
  d.emit([=](Warp &warp) {
    for (unsigned lane : EachBit{warp.active()}) {
      TensorMap map = box.readMap(warp, lane);
      warp.cluster.stores.add(warp, lane, box.cut(warp, lane, map),
                              update ? reductionOf(*update, map.element())
                                     : nullptr);
    }
  });
}

} // namespace

void decodeBulkCopy(Decoder &d) {
  if (d.take("commit_group"))
    return d.emit([](Warp &warp) { warp.cluster.stores.commit(warp); });
  if (d.take("wait_group")) {
    using enum BulkStores::Stage;
    return d.emit([stage = d.take("read") ? Read : Written,
                   kept = d.immediate()](Warp &warp) {
      warp.cluster.stores.wait(warp, kept, stage);
    });
  }
  d.check(d.take("tensor"));
  std::optional<Update> update;
  if (d.take("reduce")) {
    update = takeUpdate(d);
    d.check(update != Update::Exchange && update != Update::Swap);
  }
  Space to = d.space(), from = d.space();
  if ((to == Space::Shared || to == Space::Cluster) && from == Space::Global &&
      !update)
    return emitLoad(d, to);
  d.check(to == Space::Global && from == Space::Shared);
  emitStore(d, update);
}

} // namespace tilefuzz::emulator
