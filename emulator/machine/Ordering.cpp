// Each rule is named by its heading in the ISA, since the numbers change.

#include "emulator/machine/Ordering.h"

#include "emulator/Stop.h"
#include "emulator/machine/Code.h"

namespace tilefuzz::emulator {
namespace {

struct Passage {
  std::string_view heading, text;

  std::string cite() const {
    return fmt::format("PTX ISA, \"{}\": {}", heading, text);
  }
};

Passage ruleOf(Gap gap) {
  switch (gap) {
  case Gap::Barrier:
    return {"Memory Consistency Model",
            "two warps need a barrier between conflicting accesses"};
  case Gap::ClusterBarrier:
    return {"barrier.cluster", "two blocks need a cluster barrier or an "
                               "mbarrier between conflicting accesses"};
  case Gap::ProxyFence:
    return {"Async Proxy", "an ordinary access needs a fence.proxy.async "
                           "before an asynchronous one that conflicts with it"};
  }
  __builtin_unreachable();
}

Passage ruleOf(Work work, Gap gap) {
  switch (work) {
  case Work::Synchronous:
    return ruleOf(gap);
  case Work::Copy:
    return {"cp.async", "the copy may write at any time until its wait, and "
                        "other warps need a barrier on either side"};
  case Work::BulkLoad:
  case Work::RemoteStore:
    return {"Mbarrier-based mechanism",
            "the copy may write at any time from its start until a wait on its "
            "mbarrier"};
  case Work::BulkStore:
    return {"cp.async.bulk.wait_group",
            "the copy may read at any time until its wait, and other warps "
            "need a barrier on either side"};
  case Work::Wgmma:
    return {"wgmma.wait_group", "a wgmma may read at any time until its wait, "
                                "and other warps need a barrier on either "
                                "side"};
  case Work::Pipelined:
    return {"tcgen05.commit",
            "the operation lasts from its start until a wait on the mbarrier "
            "of its commit; another thread's may follow it through "
            "tcgen05.fence"};
  case Work::TensorLoad:
    return {"tcgen05.wait", "a tcgen05.ld lasts until tcgen05.wait::ld, and "
                            "other warps need a barrier on either side"};
  case Work::TensorStore:
    return {"tcgen05.wait", "a tcgen05.st lasts until tcgen05.wait::st, and "
                            "other warps need a barrier on either side"};
  }
  __builtin_unreachable();
}

Passage ruleOf(Rule rule) {
  switch (rule) {
  case Rule::BulkWrite:
    return {
        "cp.async.bulk.wait_group",
        "only a wait without .read makes the writes of a bulk copy visible"};
  case Rule::WgmmaWait:
    return {"wgmma.wait_group",
            "the registers of a wgmma may not be touched until its wait"};
  case Rule::WgmmaFence:
    return {"wgmma.fence", "it must come before the first wgmma, and between "
                           "a register's write and a wgmma that takes it"};
  case Rule::TensorMapFence:
    return {"membar/fence", "a tensor map that was changed needs a "
                            "fence.proxy.tensormap that acquires it"};
  case Rule::MBarrierInit:
    return {"mbarrier.init", "an mbarrier must be initialised before its use"};
  case Rule::MBarrierPhase:
    return {"mbarrier.try_wait",
            "a wait can tell only the current phase from the one before it, so "
            "a warp that comes later may wait for ever"};
  case Rule::MBarrierEnd:
    return {"mbarrier.inval", "an mbarrier may not be used once it is invalid"};
  case Rule::BlockExists:
    return {"Cluster of Cooperative Thread Arrays",
            "a block must still exist when another uses its shared memory"};
  case Rule::SharedLifetime:
    return {"Memory Hierarchy",
            "shared memory lasts only as long as its block, which must first "
            "wait for the copies that use it"};
  case Rule::FreedLast:
    return {"tcgen05.dealloc",
            "every access must be over before the memory is freed"};
  case Rule::AllFreed:
    return {"tcgen05.alloc",
            "all tensor memory must be deallocated before the kernel exits"};
  }
  __builtin_unreachable();
}

} // namespace

std::string cite(Rule rule) { return ruleOf(rule).cite(); }

Proxy proxyOf(Work work) {
  switch (work) {
  case Work::Synchronous:
    return Proxy::Generic;
  case Work::BulkLoad:
  case Work::BulkStore:
  case Work::Wgmma:
  case Work::Pipelined:
    return Proxy::Async;
  // For these, the ISA asks for no proxy fence by name.
  case Work::Copy:
  case Work::RemoteStore:
  case Work::TensorLoad:
  case Work::TensorStore:
    return Proxy::Either;
  }
  __builtin_unreachable();
}

std::string ruleBetween(Work reader, Work writer, Gap gap) {
  if (gap == Gap::ProxyFence)
    return ruleOf(gap).cite();
  if (reader == Work::Synchronous || reader == writer)
    return ruleOf(writer, gap).cite();
  std::string text = ruleOf(reader, gap).cite();
  if (writer != Work::Synchronous)
    text += ". " + ruleOf(writer, gap).cite();
  return text;
}

void breach(Rule rule, std::string_view what, const Instruction *other) {
  Stop stop(
      Outcome::Status::Race,
      fmt::format("race: {}{}", what, other ? " " + other->describe() : ""));
  if (other)
    stop.named.push_back(other);
  stop.rule = cite(rule);
  throw Stop(stop);
}

} // namespace tilefuzz::emulator
