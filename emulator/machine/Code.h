// A decoded kernel: its instructions, and the storage that they need.

#pragma once

#include "emulator/machine/Lanes.h"
#include "emulator/machine/Ordering.h"

#include <llvm/Support/Allocator.h>

#include <map>
#include <span>
#include <string>
#include <vector>

namespace tilefuzz::emulator {

class Warp;

/// From a `.loc`. Line 0 is none.
struct LineMark {
  uint32_t file = 0;
  uint32_t line = 0;
};

struct Instruction {
  /// What it may do with the result of a `wgmma` that is still in flight.
  enum class Role : uint8_t { Computes, Moves, Accumulates };

  /// Runs the active lanes. `operands` is whatever the decoder captured.
  void (*handler)(const void *operands, Warp &warp) = nullptr;
  const void *operands = nullptr;
  std::optional<Predicate> guard;
  Role role = Role::Computes;
  Work work = Work::Synchronous;
  /// Whether any instruction reads one of its results.
  bool isResultUsed = false;
  /// The index of the instruction that a branch goes to.
  uint32_t target = 0;
  uint32_t line = 0;
  /// As in `Site`.
  LineMark mark, markInKernel;
  /// What each lane shows to the others, if they exchange values.
  Register offered;
  std::span<const Register> sources;
  std::span<const Register> results;
  /// Points into the PTX.
  std::string_view text;

  /// The mnemonic with its modifiers, if it has no guard.
  std::string_view opcode() const {
    return text.substr(0, text.find_first_of(" \t\r\n"));
  }
  /// "`ld.global.b32 %r1, [%rd1]` on PTX line 12".
  std::string describe() const;
};

/// Where a thread is in the launch.
struct ThreadPosition {
  uint32_t thread = 0;
  uint32_t threads = 0;
  std::array<uint32_t, 3> block = {};
  std::array<uint32_t, 3> grid = {};
  /// A cluster's blocks lie along x.
  uint32_t clusterBlocks = 1;
};

struct Code {
  struct Constant {
    uint32_t slot;
    uint32_t value;
  };
  struct Special {
    uint32_t slot;
    uint32_t (*value)(const ThreadPosition &);
  };
  struct Parameter {
    uint64_t offset;
    uint64_t bytes;
  };
  struct Global {
    std::string_view name;
    std::vector<uint8_t> bytes;
  };

  /// Calls are inlined, and the last instruction is an unguarded `exit`.
  std::vector<Instruction> instructions;
  /// Holds what the instructions point to.
  llvm::BumpPtrAllocator arena;
  bool approximate = false;
  /// Whether it has atomic or volatile accesses that may reach global memory.
  bool synchronises = false;
  bool usesTensorMemory = false;
  /// Whether it has copies that count their bytes on an mbarrier.
  bool hasLandings = false;
  /// The slots of the registers that give a compare-and-swap its address.
  std::vector<uint32_t> swapAddresses;
  /// By the numbers that `.file` gave them.
  std::map<uint32_t, std::string> files;

  uint32_t slots = 0;
  std::vector<Constant> constants;
  /// Constants to which each block adds the window of its rank.
  std::vector<Constant> sharedAddresses;
  std::vector<Special> specials;

  std::vector<Parameter> parameters;
  uint64_t parameterBytes = 0;
  std::vector<Global> globals;
  std::vector<uint8_t> constBytes;
  /// The dynamic part comes first.
  uint64_t sharedBytes = 0;
  /// Per thread.
  uint64_t localBytes = 0;

  /// From `.reqntid` and `.maxntid`.
  uint64_t minThreads = 1;
  uint64_t maxThreads = uint64_t{maxWarps} * warpSize;
  /// From `.reqnctapercluster`.
  std::optional<uint64_t> clusterBlocks;
};

} // namespace tilefuzz::emulator
