// Named barriers and fences.

#include "emulator/instructions/Collective.h"
#include "emulator/instructions/MemoryModifiers.h"
#include "emulator/machine/Block.h"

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

} // namespace

void decodeBarrier(Decoder &d) {
  d.check(!d.take("cluster"));
  if (d.take("warp")) {
    d.require("sync");
    return emitForMembers(d, [](Warp &, const Lanes &) {});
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

/// Memory is sequentially consistent here, so a fence has nothing to do.
void decodeFence(Decoder &d) {
  takeMemoryOrder(d);
  d.takeAny({"sc", "gl", "mbarrier_init"});
  if (!d.take("proxy"))
    return;
  if (!d.take("tensormap::generic")) {
    d.check(d.take("async") || d.take("alias"));
    d.space();
  } else if (d.operandsLeft()) {
    d.address(Space::Generic);
    d.check(d.immediate() == sizeof(TensorMap));
  }
}

} // namespace tilefuzz::emulator
