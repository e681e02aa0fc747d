// What the instructions that signal mbarriers share.

#pragma once

#include "emulator/decode/Decoder.h"
#include "emulator/machine/Barriers.h"
#include "emulator/machine/TensorMap.h"

namespace tilefuzz::emulator {

/// In the shared memory of any block of the cluster.
uint32_t mbarrierAddress(Warp &warp, const Address &address, unsigned lane);
/// For a use by the running instruction. Faults unless an initialised mbarrier
/// is there.
MBarrier &mbarrierAt(Warp &warp, uint32_t address);

/// Writes `chunks` to shared memory once somebody waits on the mbarrier at
/// `signal`, and counts their bytes there.
void land(Warp &warp, uint32_t signal, std::vector<BoxChunk> chunks);

/// Decodes what follows `cp.async.bulk`.
void decodeBulkCopy(Decoder &d);
/// Decodes what follows `st.async`.
void decodeAsyncStore(Decoder &d);

} // namespace tilefuzz::emulator
