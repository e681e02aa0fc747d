// Allocates tensor memory, and orders the operations on it.

#include "emulator/instructions/tcgen05/Tcgen05.h"

#include "emulator/instructions/Asynchronous.h"

namespace tilefuzz::emulator {
namespace tcgen05 {
namespace {

/// The blocks of a pair each allocate for themselves. The ISA lets one wait for
/// the other, but promises no order through that.
void emitAllocate(Decoder &d) {
  takeGroup(d);
  d.require("b32");
  Address to = d.address(d.space());
  Register count = d.source(b32Type);
  emitForWarp(d, [=](Warp &warp) {
    checkWholeWarp(warp);
    std::optional<uint32_t> column = warp.block.tensorMemory().allocate(
        warp.lanes(count)[0], warp.instruction());
    if (!column)
      return warp.stall();
    MemoryPort port(warp);
    port.store(port.locate(to, 0), 0,
               std::bit_cast<std::array<uint8_t, 4>>(*column));
  });
}

void emitDeallocate(Decoder &d) {
  takeGroup(d);
  d.require("b32");
  Register address = d.source(b32Type), count = d.source(b32Type);
  emitForWarp(d, [=](Warp &warp) {
    checkWholeWarp(warp);
    LastUses uses = warp.block.tensorMemory().free(warp.lanes(address)[0],
                                                   warp.lanes(count)[0]);
    if (const Moment *late = uses.notBefore(warp.clock))
      warp.cluster.seen.breaches.try_emplace(
          warp.cluster.index(), Outcome::Status::Race,
          fmt::format("race: {} may still use tensor memory with {} when {} "
                      "frees it with {}. {}",
                      warp.cluster.describeAgent(late->agent),
                      late->instruction->describe(),
                      warp.cluster.describeAgent(warp.agent),
                      warp.instruction().describe(), cite(Rule::FreedLast)),
          std::vector{late->instruction, &warp.instruction()});
  });
}

void emitCommit(Decoder &d) {
  takeGroup(d);
  d.require("mbarrier::arrive::one");
  d.require("b64");
  // Only 32 bits of a generic address count. Triton gives a shared one for it.
  d.space();
  Address barrier = d.address(Space::Cluster);
  std::optional<Register> receivers;
  if (d.take("multicast::cluster"))
    receivers = d.source(b32Type.withBits(16));
  d.emit([=](Warp &warp) {
    for (unsigned lane : EachBit{warp.active()}) {
      uint32_t address = mbarrierAddress(warp, barrier, lane);
      for (unsigned rank :
           EachBit{receivers ? warp.get<uint16_t>(*receivers, lane)
                             : 1u << rankOf(address)}) {
        MBarrier &target = mbarrierAt(warp, inRank(address, rank));
        warp.pipe.join(warp.clock);
        target.arrive(1, warp.pipe);
      }
    }
  });
}

/// Tells the warp's threads that all which `unit` has started is over.
void advance(Warp &warp, Unit unit) {
  warp.clock.times[warp.launch.agents.of(warp.agent, unit)] =
      warp.cluster.timeline.now();
}

/// Puts the warp's pipe after the operations that other warps have fenced.
void joinFencedPipes(Warp &warp) {
  const Agents &agents = warp.launch.agents;
  warp.pipe.join(warp.clock);
  for (unsigned other = 0; other < agents.warps; ++other) {
    Time &known = warp.pipe.times[agents.of(other, Unit::Pipe)];
    known =
        std::max(known, warp.clock.times[agents.of(other, Unit::FencedPipe)]);
  }
}

std::span<uint8_t> bytesOf(std::span<uint32_t> words) {
  return {reinterpret_cast<uint8_t *>(words.data()), words.size_bytes()};
}

} // namespace

unsigned takeGroup(Decoder &d) {
  return d.need(d.choose<unsigned>({{"cta_group::1", 1}, {"cta_group::2", 2}}),
                "a `.cta_group`");
}

llvm::SmallVector<Block *, 2> blocksOf(Warp &warp, unsigned group) {
  if (group == 1)
    return {&warp.block};
  return {&warp.cluster.blockOfRank(warp.block.rank & ~1u),
          &warp.cluster.blockOfRank(warp.block.rank | 1)};
}

void checkWholeWarp(const Warp &warp) {
  if (warp.active() != allLanes)
    fault("all threads of the warp must execute it");
}

Location TensorPort::locate(TensorAddress at, size_t count) const {
  const Access &access = port.onChipAccess();
  return block.tensorMemory().locate(
      at, count, {access.instruction, access.agent, access.start});
}

void TensorPort::load(TensorAddress at, std::span<uint32_t> words) const {
  port.load(locate(at, words.size()), 0, bytesOf(words), sizeof words[0]);
}

void TensorPort::store(TensorAddress at,
                       std::span<const uint32_t> words) const {
  port.store(
      locate(at, words.size()), 0,
      {reinterpret_cast<const uint8_t *>(words.data()), words.size_bytes()},
      sizeof words[0]);
}

MemoryPort enterPipe(Warp &warp) {
  Agent pipe = warp.launch.agents.of(warp.agent, Unit::Pipe);
  warp.pipe.join(warp.clock);
  MemoryPort port(warp, warp.instruction(), warp.pipe, pipe);
  warp.pipe.times[pipe] = port.onChipAccess().start;
  return port;
}

uint64_t checkDescriptor(uint64_t descriptor) {
  if (descriptor >> 61 & 1)
    refuse("a swizzle in units of 32 bytes is not emulated");
  if (descriptor >> 52 & 1)
    refuse("an absolute leading address is not emulated");
  return descriptor;
}

} // namespace tcgen05

void decodeTcgen05(Decoder &d) {
  using namespace tcgen05;
  d.markTensorMemory();
  if (auto decode = d.choose<Family>({{"alloc", emitAllocate},
                                      {"dealloc", emitDeallocate},
                                      {"commit", emitCommit},
                                      {"ld", tcgen05::decodeLoad},
                                      {"st", tcgen05::decodeStore},
                                      {"cp", decodeCopy},
                                      {"mma", decodeProduct}}))
    return (*decode)(d);
  if (auto unit = d.choose<Unit>(
          {{"wait::ld", Unit::TensorLoads}, {"wait::st", Unit::TensorStores}}))
    return emitForWarp(d, [unit = *unit](Warp &warp) { advance(warp, unit); });
  if (d.take("fence::before_thread_sync"))
    return d.emit([](Warp &warp) { advance(warp, Unit::FencedPipe); });
  if (d.take("fence::after_thread_sync"))
    return d.emit([](Warp &warp) { joinFencedPipes(warp); });
  d.check(d.take("relinquish_alloc_permit"));
  takeGroup(d);
  emitForWarp(d,
              [](Warp &warp) { warp.block.tensorMemory().forbidAllocation(); });
}

} // namespace tilefuzz::emulator
