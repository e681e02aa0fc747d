// Addresses in, and stores to, the shared memory of other blocks.

#include "emulator/instructions/Asynchronous.h"
#include "emulator/instructions/Lanewise.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/machine/MemoryPort.h"

#include <cstring>

namespace tilefuzz::emulator {

void decodeMapAddress(Decoder &d) {
  Space space = d.space();
  Type type = integerType(d);
  d.check(space == Space::Cluster || space == Space::Generic);
  auto map = [](uint64_t address, uint64_t rank) {
    return (address & ~lowBits(32)) | inRank(address, rank);
  };
  emitExtended(d, map, type, type, b32Type);
}

void decodeRankOfAddress(Decoder &d) {
  d.space();
  emitExtended(
      d, [](uint64_t address) { return rankOf(address); }, b32Type,
      integerType(d));
}

void decodeAsyncStore(Decoder &d) {
  d.require("mbarrier::complete_tx::bytes");
  takeMemoryOrder(d);
  Type type = d.type();
  Space space = d.space();
  unsigned length = d.vectorLength(), size = type.bytes() * length;
  d.check(type.bits >= 32 && size <= BoxChunk::bytes);
  Address to = d.address(space);
  Registers sources = d.sources(type, length);
  Address barrier = d.address(space);
  d.setWork(Work::RemoteStore);
  d.emit([=](Warp &warp) {
    MemoryPort port(warp);
    for (unsigned lane : EachBit{warp.active()}) {
      Location place = port.locate(to, lane);
      port.check(place, lane, size);
      uint32_t signal = mbarrierAddress(warp, barrier, lane);
      if (place.space != Space::Shared ||
          rankOf(place.address) != rankOf(signal))
        faultInSharedMemory("the store and its mbarrier are not in one block");
      BoxChunk chunk{.sharedAddress = uint32_t(place.address), .filled = size};
      for (size_t i = 0; i < length; ++i) {
        uint64_t value = warp.value(sources[i], lane);
        std::memcpy(&chunk.data[i * type.bytes()], &value, type.bytes());
      }
      land(warp, signal, {chunk});
    }
  });
}

} // namespace tilefuzz::emulator
