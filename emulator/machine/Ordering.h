// The kinds of asynchronous work, and the rules of the PTX ISA that order them.

#pragma once

#include <cstdint>
#include <string>

namespace tilefuzz::emulator {

struct Instruction;

enum class Work : uint8_t {
  Synchronous,
  /// `cp.async`.
  Copy,
  /// These signal an mbarrier, or belong to a bulk group.
  BulkLoad,
  BulkStore,
  /// `st.async`.
  RemoteStore,
  Wgmma,
  /// `tcgen05.mma` and `tcgen05.cp`.
  Pipelined,
  TensorLoad,
  TensorStore,
};

/// Between an access in the generic proxy and a later one in the async proxy,
/// a barrier is not enough.
enum class Proxy : uint8_t { Generic, Async, Either };

Proxy proxyOf(Work work);

/// What two accesses lack, beyond what their kinds of work say.
enum class Gap : uint8_t { Barrier, ClusterBarrier, ProxyFence };

/// The rules that are not about two accesses to on-chip memory.
enum class Rule : uint8_t {
  BulkWrite,
  WgmmaWait,
  WgmmaFence,
  TensorMapFence,
  MBarrierInit,
  MBarrierPhase,
  MBarrierEnd,
  BlockExists,
  SharedLifetime,
  AllFreed,
  FreedLast,
};

/// These give a sentence such as `PTX ISA, "Async Proxy": ...`.
std::string cite(Rule rule);
std::string ruleBetween(Work reader, Work writer, Gap gap);

/// Stops the launch with a race between the running instruction and `other`,
/// which may be null. `what` ends with the words that lead up to `other`.
[[noreturn]] void breach(Rule rule, std::string_view what,
                         const Instruction *other);

} // namespace tilefuzz::emulator
