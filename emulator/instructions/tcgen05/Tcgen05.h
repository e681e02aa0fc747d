// What the parts of the `tcgen05` family share.

#pragma once

#include "emulator/instructions/Collective.h"
#include "emulator/machine/Cluster.h"
#include "emulator/machine/MemoryPort.h"

namespace tilefuzz::emulator::tcgen05 {

/// Takes `.cta_group`, and gives its number of blocks.
unsigned takeGroup(Decoder &d);
/// The warp's own block, or both of its pair, the even one first.
llvm::SmallVector<Block *, 2> blocksOf(Warp &warp, unsigned group);
void checkWholeWarp(const Warp &warp);

/// `[register + offset]`, in tensor memory.
struct TensorOperand {
  explicit TensorOperand(Decoder &d) : address(d.address(Space::Tensor)) {}
  uint32_t word(const Warp &warp, unsigned lane) const {
    return warp.get<uint32_t>(address.base, lane) + address.offset;
  }
  TensorAddress of(const Warp &warp, unsigned lane) const {
    return TensorAddress::of(word(warp, lane));
  }

  Address address;
};

/// One operation's way to a block's tensor memory, a run of a lane at a time.
struct TensorPort {
  Location locate(TensorAddress at, size_t count) const;
  void load(TensorAddress at, std::span<uint32_t> words) const;
  void store(TensorAddress at, std::span<const uint32_t> words) const;

  MemoryPort &port;
  Block &block;
};

/// For an operation that starts now, after all earlier ones of the warp's pipe.
/// It is computed at once. Nobody knows that until a commit tells them, so
/// whatever comes too early is a conflict for the race detectors.
MemoryPort enterPipe(Warp &warp);
/// Refuses the modes of a shared descriptor that are not emulated.
uint64_t checkDescriptor(uint64_t descriptor);

void decodeLoad(Decoder &d);
void decodeStore(Decoder &d);
void decodeCopy(Decoder &d);
void decodeProduct(Decoder &d);

} // namespace tilefuzz::emulator::tcgen05
