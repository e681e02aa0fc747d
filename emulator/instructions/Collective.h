// How an instruction waits for the other lanes that take part in it.

#pragma once

#include "emulator/instructions/Families.h"
#include "emulator/machine/Warp.h"

namespace tilefuzz::emulator {

/// Reads a member mask, and emits `handler` to run once those lanes are here,
/// or at instructions like this one. It gets each lane's mask, cut down to the
/// lanes that take part, and what each holds in its `offered` register.
template <class Handler>
void emitForMembers(Decoder &d, Register offered, Handler handler) {
  Register mask = d.source(b32Type);
  d.setOffered(offered);
  d.emit([=](Warp &warp) {
    Lanes members = warp.lanes(mask);
    LaneMask everyone = 0;
    for (unsigned lane : EachBit{warp.active()})
      everyone |= members[lane];
    std::optional<Warp::Exchange> exchange = warp.exchange(everyone);
    if (!exchange)
      return;
    for (LaneMask &own : members)
      own &= exchange->lanes;
    handler(warp, members, exchange->values);
  });
}

/// Takes `.sync.aligned`, and emits `handler` to run once the warp is here.
template <class Handler>
void emitForWarp(Decoder &d, Handler handler) {
  d.takeAny({"sync", "aligned"});
  d.emit([=](Warp &warp) {
    if (warp.converge())
      handler(warp);
  });
}

} // namespace tilefuzz::emulator
