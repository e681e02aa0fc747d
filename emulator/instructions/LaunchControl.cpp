// `clusterlaunchcontrol`, by which a cluster takes over the work of one that
// has not started. Its opaque answer is here the other's first block, then a
// flag.

#include "emulator/instructions/Asynchronous.h"
#include "emulator/instructions/Families.h"
#include "emulator/machine/Cluster.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator {
namespace {

using Answer = std::array<uint32_t, 4>;

Answer cancelOne(Launch &launch) {
  std::optional<uint64_t> cancelled = launch.cancelCluster();
  if (!cancelled)
    return {garbageWord, garbageWord, garbageWord, 0};
  auto [x, y, z] = launch.blockAt(*cancelled, 0);
  return {x, y, z, 1};
}

void emitCancel(Decoder &d) {
  d.require("async");
  d.require("mbarrier::complete_tx::bytes");
  bool tellsAll = d.take("multicast::cluster::all");
  Space space = d.space();
  Address to = d.address(space), barrier = d.address(space);
  d.setWork(Work::BulkLoad);
  // Replays must cancel the same clusters.
  d.markStrongAccess(Space::Global);
  d.emit([=](Warp &warp) {
    for (unsigned lane : EachBit{warp.active()}) {
      MemoryPort port(warp);
      Location place = port.locate(to, lane);
      port.check(place, lane, sizeof(Answer));
      uint32_t signal = mbarrierAddress(warp, barrier, lane);
      BoxChunk chunk;
      chunk.data = std::bit_cast<decltype(chunk.data)>(cancelOne(warp.launch));
      for (const Block &block : warp.cluster.blocks) {
        chunk.sharedAddress = inRank(place.address, block.rank);
        if (tellsAll || &block == &warp.block)
          land(warp, inRank(signal, block.rank), {chunk});
      }
    }
  });
}

} // namespace

void decodeLaunchControl(Decoder &d) {
  d.require("b128");
  if (d.take("try_cancel"))
    return emitCancel(d);
  d.require("query_cancel");
  Type type = d.type();
  std::optional<unsigned> word = d.choose<unsigned>({{"get_first_ctaid::x", 0},
                                                     {"get_first_ctaid::y", 1},
                                                     {"get_first_ctaid::z", 2},
                                                     {"is_canceled", 3}});
  if (!word)
    d.require("get_first_ctaid");
  Registers results = d.results(type, word ? 1 : d.vectorLength());
  d.check(results.size() <= 4 && type.bits <= 32);
  Register answer = d.source(b128Type);
  d.emit([=, first = word.value_or(0)](Warp &warp) {
    for (unsigned i = 0; i < results.size(); ++i)
      warp.write(results[i], warp.lanes({answer.slot + first + i}));
  });
}

} // namespace tilefuzz::emulator
