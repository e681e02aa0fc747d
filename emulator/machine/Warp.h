// One warp: its registers, its divergent paths, and the loop that runs them.
//
// Lanes at the same instruction form a path. The path that is furthest behind
// runs first, so paths meet again where their branches do. An instruction that
// needs lanes or warps which are elsewhere stalls its path, and is tried again
// once the others have run.

#pragma once

#include "emulator/machine/AsyncWork.h"
#include "emulator/machine/Launch.h"

#include <llvm/ADT/SmallVector.h>

#include <memory>

namespace tilefuzz::emulator {

class Block;

class Warp {
public:
  Warp(Block &block, unsigned index);

  /// Starts over at the first instruction of a block.
  void reset(ThreadPosition position);
  /// Runs until every path has exited or stalled, or for one time slice.
  void run();
  bool exited() const { return live == 0; }
  /// Where the warp is, for a message.
  std::string describePaths() const;

  // Registers. Writes change only the active lanes.

  const Lanes &lanes(Register source) const { return slots[source.slot]; }
  template <class T>
  T get(Register source, unsigned lane) const {
    uint32_t low = slots[source.slot][lane];
    if constexpr (sizeof(T) == 8)
      return T(low | uint64_t{slots[source.slot + 1][lane]} << 32);
    else
      return T(low);
  }
  uint64_t value(Register source, unsigned lane) const {
    return source.wide ? get<uint64_t>(source, lane)
                       : get<uint32_t>(source, lane);
  }
  /// Each lane's value as a `type`, extended to 64 bits.
  WideLanes read(Register source, Type type) const;
  LaneMask where(Predicate predicate) const;

  void write(Register result, const Lanes &values);
  void write(Register result, const WideLanes &values);
  void writeUniform(Register result, uint32_t value);
  void writePredicate(Register result, LaneMask truth);
  /// Writes one lane, active or not.
  void set(Register result, unsigned lane, uint64_t value) {
    slots[result.slot][lane] = value;
    if (result.wide)
      slots[result.slot + 1][lane] = value >> 32;
  }
  const Region &localMemory(unsigned lane) const { return locals[lane]; }

  // Control, for the instruction that is running.

  const Instruction &instruction() const { return instructions[current.pc]; }
  /// The lanes of the running path that pass the instruction's guard.
  LaneMask active() const { return activeLanes; }
  /// Sends `lanes` to the instruction's target.
  void branch(LaneMask lanes);
  void exit();
  void stall() { flow = Flow::Stall; }
  /// Lets the other warps run after this instruction.
  void yield() { flow = Flow::Yield; }
  /// Stalls, and returns false, unless every live lane of `members` is here.
  bool converge(LaneMask members = allLanes);

  Block &block;
  const unsigned index;
  Clock clock;
  PendingCopies copies;
  PendingStores stores;
  PendingProducts products;

private:
  struct Path {
    uint32_t pc = 0;
    LaneMask lanes = 0;
    bool stalled = false;
  };
  enum class Flow { Next, Split, Stall, Yield };

  void runPath(uint64_t lastStep);
  void step();
  void addPath(Path path);

  const Instruction *instructions;
  std::unique_ptr<Lanes[]> slots;
  std::vector<uint8_t> localBytes;
  std::array<Region, warpSize> locals;

  /// In program order, and without the running one.
  llvm::SmallVector<Path, 4> paths;
  Path current;
  Flow flow = Flow::Next;
  LaneMask live = 0;
  LaneMask activeLanes = 0;
};

} // namespace tilefuzz::emulator
