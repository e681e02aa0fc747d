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
class Cluster;

/// Steps after which other warps and blocks get a turn, in case one spins on
/// them.
inline uint64_t timeSlice(const Code &code) {
  return code.synchronises ? 1 << 12 : 1 << 16;
}

class Warp {
public:
  Warp(Block &block, unsigned index);

  /// Starts over at the first instruction of a block.
  void reset(ThreadPosition position);
  /// Runs until every path has exited or stalled, or for one time slice.
  void run();
  bool exited() const { return live == 0; }
  /// Where the warp is, for a message. Adds those instructions to `named`.
  std::string describePaths(std::vector<const Instruction *> &named) const;
  /// Of its paths, registers and local memory.
  uint64_t hash() const;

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
  [[gnu::always_inline]] WideLanes read(Register source, Type type) const;
  [[gnu::always_inline]] LaneMask where(Predicate predicate) const;

  [[gnu::always_inline]] void write(Register result, const Lanes &values);
  [[gnu::always_inline]] void write(Register result, const WideLanes &values);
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
  /// Stalls, and returns false, unless every live lane is here.
  bool converge();

  struct Exchange {
    LaneMask lanes;
    /// Of each lane's `offered` register.
    Lanes values;
  };
  /// As `converge`, for `members`. They may also wait at other instructions
  /// with the same opcode, as they do when they call one function from two
  /// places. Those run now too.
  std::optional<Exchange> exchange(LaneMask members);

  /// Gives the running instruction a time, which only later barriers pass on.
  Moment tick();
  /// Puts all the threads' accesses that it knows of into the entries of
  /// `unit`.
  void cover(Unit unit);

  Block &block;
  Cluster &cluster;
  Launch &launch;
  /// In the block, and in the cluster.
  const unsigned index;
  const Agent agent;
  Clock clock;
  /// What its `tcgen05.mma` and `tcgen05.cp` come after, beyond `clock`.
  Clock pipe;
  PendingCopies copies;
  PendingProducts products;

private:
  struct Path {
    uint32_t pc = 0;
    LaneMask lanes = 0;
    bool stalled = false;
  };
  enum class Flow { Next, Split, Stall, Yield };

  void runPath(uint64_t lastStep);
  [[gnu::always_inline]] void step();
  void addPath(Path path);

  const Instruction *instructions;
  std::unique_ptr<Lanes[]> slots;
  std::vector<uint8_t> localBytes;
  std::array<Region, warpSize> locals;

  /// In program order, and without the running one.
  llvm::SmallVector<Path, 4> paths;
  Path current;
  Flow flow = Flow::Next;
  /// While the other paths of an exchange run.
  const Exchange *ongoing = nullptr;
  LaneMask live = 0;
  LaneMask activeLanes = 0;
};

// These are inline so that each handler has them in its own instruction set.

inline WideLanes Warp::read(Register source, Type type) const {
  WideLanes values;
  if (type.isWide()) {
    for (unsigned lane = 0; lane < warpSize; ++lane)
      values[lane] = get<uint64_t>(source, lane);
    return values;
  }
  uint32_t mask = lowBits(type.bits);
  uint64_t sign = type.isSigned() ? uint64_t{1} << (type.bits - 1) : 0;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    values[lane] = ((lanes(source)[lane] & mask) ^ sign) - sign;
  return values;
}

inline LaneMask Warp::where(Predicate predicate) const {
  const Lanes &values = lanes(predicate.value);
  LaneMask mask = 0;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    mask |= -(values[lane] & 1) & laneBits[lane];
  return predicate.negated ? ~mask : mask;
}

inline void Warp::write(Register result, const Lanes &values) {
  Lanes &slot = slots[result.slot];
  LaneMask mask = activeLanes;
  if (mask == allLanes) {
    slot = values;
    return;
  }
  Lanes merged;
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    uint32_t taken = mask & laneBits[lane] ? ~0u : 0;
    merged[lane] = (values[lane] & taken) | (slot[lane] & ~taken);
  }
  slot = merged;
}

inline void Warp::write(Register result, const WideLanes &values) {
  Lanes low;
  Lanes high;
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    low[lane] = values[lane];
    high[lane] = values[lane] >> 32;
  }
  write(result, low);
  if (result.wide)
    write(result.upperHalf(), high);
}

} // namespace tilefuzz::emulator
