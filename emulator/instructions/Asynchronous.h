// What `cp.async` and its bulk form need from each other.

#pragma once

#include "emulator/decode/Decoder.h"
#include "emulator/machine/Barriers.h"

namespace tilefuzz::emulator {

/// Faults unless an initialised mbarrier is there.
MBarrier &mbarrierAt(Warp &warp, const Address &address, unsigned lane);

/// Decodes what follows `cp.async.bulk`.
void decodeBulkCopy(Decoder &d);

} // namespace tilefuzz::emulator
