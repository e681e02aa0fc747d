// Completes asynchronous work as late as the ISA allows.

#include "emulator/machine/AsyncWork.h"

#include "emulator/Stop.h"
#include "emulator/machine/AddressMap.h"
#include "emulator/machine/Block.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator {

void checkBacklog(size_t pending) {
  constexpr size_t limit = 1 << 14;
  if (pending >= limit)
    refuse("more than {} asynchronous operations are in flight", limit);
}

void PendingCopies::add(const Copy &copy) {
  checkBacklog(copies.size());
  copies.push_back(copy);
  copies.back().groups = committed;
  copies.back().serial = serial++;
}

void PendingCopies::commit(LaneMask lanes) {
  for (unsigned lane : EachBit{lanes})
    ++committed[lane];
}

void PendingCopies::wait(Warp &warp, LaneMask lanes, uint64_t kept) {
  for (Copy &copy : copies) {
    LaneMask due = 0;
    for (unsigned lane : EachBit{lanes & copy.lanes})
      due |= LaneMask{committed[lane] - copy.groups[lane] > kept} << lane;
    land(warp, copy, due);
  }
  dropLanded();
}

void PendingCopies::landFirst(Warp &warp, LaneMask lanes, uint64_t count) {
  for (Copy &copy : copies)
    if (copy.serial < count)
      land(warp, copy, lanes & copy.lanes);
  dropLanded();
}

void PendingCopies::land(Warp &warp, Copy &copy, LaneMask lanes) {
  MemoryPort port(warp, *copy.instruction, copy.issued, warp.index);
  for (unsigned lane : EachBit{lanes})
    port.store({Space::Shared, copy.destinations[lane]}, lane,
               {copy.data[lane].data(), copy.size});
  copy.lanes &= ~lanes;
}

void PendingCopies::dropLanded() {
  while (!copies.empty() && copies.front().lanes == 0)
    copies.pop_front();
}

void PendingStores::add(Warp &warp, unsigned lane,
                        std::vector<BoxChunk> chunks) {
  checkBacklog(stores.size());
  MemoryPort port(warp);
  port.sharedAccess().end = Access::unfinished;
  for (BoxChunk &chunk : chunks)
    port.load({Space::Shared, chunk.sharedAddress}, lane, chunk.data);
  stores.push_back({&warp.instruction(), port.sharedAccess(), std::move(chunks),
                    lane, committed[lane]});
}

void PendingStores::commit(LaneMask lanes) {
  for (unsigned lane : EachBit{lanes})
    ++committed[lane];
}

void PendingStores::wait(Warp &warp, LaneMask lanes, uint64_t kept,
                         Stage stage) {
  auto isDue = [&](const Store &store) {
    return (lanes >> store.lane & 1) &&
           committed[store.lane] - store.group > kept;
  };
  // A tick, so that barriers before the wait do not cover the reads.
  MemoryPort(warp).sharedAccess();
  for (Store &store : stores) {
    if (!isDue(store))
      continue;
    if (std::optional<Access> read = std::exchange(store.read, std::nullopt))
      for (const BoxChunk &chunk : store.chunks)
        warp.block.races.finishRead(*read, chunk.sharedAddress - sharedBase,
                                    BoxChunk::bytes);
    if (stage == Stage::Written)
      store.write(warp);
  }
  if (stage == Stage::Written)
    std::erase_if(stores, isDue);
}

void PendingStores::drain(Warp &warp) {
  for (const Store &store : stores)
    store.write(warp);
  stores.clear();
}

void PendingStores::Store::write(Warp &warp) const {
  MemoryPort port(warp, *instruction, warp.clock, warp.index);
  for (const BoxChunk &chunk : chunks)
    if (chunk.size > 0)
      port.store({Space::Global, chunk.globalAddress}, lane,
                 {chunk.data.data(), chunk.size}, BoxChunk::bytes);
}

void PendingProducts::add(Warp &warp, const Access &access,
                          std::vector<uint32_t> chunks) {
  checkBacklog(products.size());
  products.push_back({access, std::move(chunks), openGroup});
  producers.resize(warp.block.launch.code.slots);
  for (Register result : access.instruction->results)
    producers[result.slot] = openGroup;
}

void PendingProducts::wait(Warp &warp, uint64_t kept) {
  finishUpTo(warp, openGroup - 1 - std::min(kept, openGroup - 1));
}

void PendingProducts::finishUpTo(Warp &warp, uint64_t group) {
  RaceDetector &races = warp.block.races;
  // A tick, so that barriers before the wait do not cover the reads.
  MemoryPort(warp).sharedAccess();
  while (!products.empty() && products.front().group <= group) {
    for (uint32_t chunk : products.front().chunks)
      races.finishRead(products.front().access, chunk, chunkBytes);
    products.pop_front();
  }
}

void PendingProducts::observe(Warp &warp, const Instruction &instruction) {
  if (instruction.role == Instruction::Role::Accumulates)
    return;
  uint64_t newest = 0;
  for (Register source : instruction.sources)
    newest = std::max(newest, producers[source.slot]);
  if (newest >= products.front().group &&
      instruction.role == Instruction::Role::Computes) {
    if (!warp.block.launch.options.waitsForProducts)
      throw Stop(Outcome::Status::Race,
                 "the result of a wgmma is used before wgmma.wait_group");
    finishUpTo(warp, std::exchange(newest, 0));
  }
  for (Register result : instruction.results)
    producers[result.slot] = newest;
}

} // namespace tilefuzz::emulator
