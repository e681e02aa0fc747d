// Named barriers, the cluster barrier and fences.

#include "emulator/instructions/Collective.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/machine/Cluster.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator {
namespace {

using Votes = NamedBarriers::Votes;
using Tally = uint32_t (*)(Votes);

constexpr Choice<Tally> tallies[] = {
    {"popc", [](Votes votes) { return votes.ayes; }},
    {"and", [](Votes votes) -> uint32_t { return votes.ayes == votes.voters; }},
    {"or", [](Votes votes) -> uint32_t { return votes.ayes > 0; }},
};

struct BarrierOperands {
  /// `following` operands come after these.
  BarrierOperands(Decoder &d, size_t following) : barrier(d.source(b32Type)) {
    if (d.operandsLeft() > following)
      threads = d.source(b32Type);
  }

  NamedBarriers::Arrival read(const Warp &warp) const {
    unsigned lane = std::countr_zero(warp.active());
    NamedBarriers::Arrival arrival{warp.lanes(barrier)[lane]};
    if (threads)
      arrival.threads = warp.lanes(*threads)[lane];
    return arrival;
  }

  Register barrier;
  std::optional<Register> threads;
};

void emitReducingBarrier(Decoder &d) {
  Tally tally = d.need(d.choose(tallies), "an operation");
  Register result = d.result(d.type());
  BarrierOperands operands(d, 1);
  Predicate predicate = d.predicate();
  emitForWarp(d, [=](Warp &warp) {
    NamedBarriers::Arrival arrival = operands.read(warp);
    arrival.votes.ayes = std::popcount(warp.where(predicate) & warp.active());
    arrival.votes.voters = std::popcount(warp.active());
    if (auto votes = warp.block.barriers.arriveAndWait(warp, arrival))
      warp.writeUniform(result, tally(*votes));
    else
      warp.stall();
  });
}

/// A `.relaxed` arrival orders memory here, as any other does.
void emitClusterBarrier(Decoder &d) {
  takeMemoryOrder(d);
  if (d.take("arrive"))
    return emitForWarp(d,
                       [](Warp &warp) { warp.cluster.barrier.arrive(warp); });
  d.require("wait");
  emitForWarp(d, [](Warp &warp) {
    if (!warp.cluster.barrier.wait(warp))
      warp.stall();
  });
}

void emitAsyncProxyFence(Decoder &d) {
  if (d.space() == Space::Global)
    return;
  d.emit([](Warp &warp) {
    warp.cover(Unit::Fenced);
    warp.cover(Unit::Performed);
  });
}

void emitTensorMapAcquisition(Decoder &d) {
  Address map = d.address(Space::Generic);
  d.check(d.immediate() == sizeof(TensorMap));
  d.emit([=](Warp &warp) {
    Moment moment = warp.tick();
    for (unsigned lane : EachBit{warp.active()})
      warp.block.tensorMaps.acquire(MemoryPort(warp).locate(map, lane).address,
                                    moment, warp.clock);
  });
}

} // namespace

void decodeBarrier(Decoder &d) {
  if (d.take("cluster"))
    return emitClusterBarrier(d);
  if (d.take("warp")) {
    d.require("sync");
    return emitForMembers(d, d.symbols.sink(),
                          [](Warp &, const Lanes &, const Lanes &) {});
  }
  d.take("cta");
  if (d.take("red"))
    return emitReducingBarrier(d);
  bool waits = !d.take("arrive");
  if (waits)
    d.require("sync");
  BarrierOperands operands(d, 0);
  emitForWarp(d, [=](Warp &warp) {
    if (!waits)
      warp.block.barriers.arrive(warp, operands.read(warp));
    else if (!warp.block.barriers.arriveAndWait(warp, operands.read(warp)))
      warp.stall();
  });
}

/// Within one proxy, memory is sequentially consistent here, so only a proxy
/// fence has anything to do.
void decodeFence(Decoder &d) {
  takeMemoryOrder(d);
  d.takeAny({"sc", "gl", "mbarrier_init", "sync_restrict::shared::cta",
             "sync_restrict::shared::cluster"});
  if (!d.take("proxy") || d.take("alias"))
    return;
  if (d.take("async") || d.take("async::generic"))
    return emitAsyncProxyFence(d);
  d.require("tensormap::generic");
  if (d.operandsLeft())
    emitTensorMapAcquisition(d);
}

} // namespace tilefuzz::emulator
