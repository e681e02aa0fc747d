// Completes asynchronous work as late as the ISA allows.

#include "emulator/machine/AsyncWork.h"

#include "emulator/Stop.h"
#include "emulator/machine/AddressMap.h"
#include "emulator/machine/Cluster.h"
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
  MemoryPort port(warp, *copy.instruction, copy.issued, warp.agent);
  for (unsigned lane : EachBit{lanes})
    port.store({Space::Shared, copy.destinations[lane]}, lane,
               {copy.data[lane].data(), copy.size});
  copy.lanes &= ~lanes;
}

void PendingCopies::dropLanded() {
  while (!copies.empty() && copies.front().lanes == 0)
    copies.pop_front();
}

void PendingProducts::checkFenced(std::span<const Register> operands) const {
  if (lastFence == None)
    breach(Rule::WgmmaFence, "no wgmma.fence comes before the first wgmma",
           nullptr);
  if (lastFence == Fresh)
    return;
  for (Register operand : operands)
    if (const Origin &origin = origins[operand.slot];
        origin.unfencedIn >= firstUnfenced)
      breach(Rule::WgmmaFence, "no wgmma.fence comes between a wgmma and",
             origin.instruction);
}

void PendingProducts::add(Warp &warp, const Access &access,
                          std::vector<uint32_t> chunks) {
  checkBacklog(products.size());
  products.push_back({access, std::move(chunks), openGroup});
  origins.resize(warp.launch.code.slots);
  for (Register result : access.instruction->results)
    origins[result.slot] = {openGroup, access.instruction};
}

void PendingProducts::commit() {
  ++openGroup;
  if (lastFence == Fresh && !origins.empty()) {
    lastFence = Spent;
    firstUnfenced = openGroup;
  }
}

void PendingProducts::wait(Warp &warp, uint64_t kept) {
  finishUpTo(warp, openGroup - 1 - std::min(kept, openGroup - 1));
}

void PendingProducts::finishUpTo(Warp &warp, uint64_t group) {
  // A tick, so that barriers before the wait do not cover the reads.
  warp.tick();
  while (!products.empty() && products.front().group <= group) {
    for (uint32_t chunk : products.front().chunks)
      warp.block.shared.finishRead(products.front().access, chunk, chunkBytes);
    products.pop_front();
  }
}

void PendingProducts::observe(Warp &warp, const Instruction &instruction) {
  if (instruction.role == Instruction::Role::Accumulates)
    return;
  Origin newest;
  for (Register source : instruction.sources)
    if (origins[source.slot].group > newest.group)
      newest = origins[source.slot];
  if (instruction.role == Instruction::Role::Computes) {
    if (!products.empty() && newest.group >= products.front().group) {
      if (!warp.launch.options.waitsForProducts)
        breach(Rule::WgmmaWait,
               "no wgmma.wait_group comes between the use of a result and",
               newest.instruction);
      finishUpTo(warp, newest.group);
    }
    newest.group = 0;
  }
  if (newest.group == 0)
    newest = {0, &instruction, lastFence == Spent ? openGroup : 0};
  for (Register result : instruction.results)
    origins[result.slot] = newest;
}

} // namespace tilefuzz::emulator
