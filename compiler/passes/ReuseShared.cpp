// Lets buffers and scratch share bytes wherever they are not alive together.

#include "compiler/passes/Buffers.h"
#include "compiler/passes/Passes.h"

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_REUSESHAREDPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// A buffer or an op's scratch, alive from one op to another in the order of a
/// walk that visits a loop after its body.
struct Tenant {
  Operation *op;
  int32_t bytes;
  unsigned first, last;
  ScratchRange range;
};

/// A loop reads again on its next trip what was written before it, so a buffer
/// lives until the end of the outermost op that holds a use.
SmallVector<Tenant> findTenants(KernelOp kernel) {
  DenseMap<Operation *, unsigned> times;
  kernel.walk([&](Operation *op) { times.try_emplace(op, times.size()); });
  SmallVector<Tenant> tenants;
  kernel.walk([&](Operation *op) {
    unsigned now = times.at(op), last = now;
    if (std::optional<ScratchRange> scratch = scratchOf(op))
      tenants.push_back({op, scratch->end - scratch->begin, now, last, {}});
    auto buffer = dyn_cast<AllocateOp>(op);
    if (!buffer)
      return;
    for (Operation *user : op->getUsers())
      last = std::max(last,
                      times.at(op->getBlock()->findAncestorOpInBlock(*user)));
    tenants.push_back({op, bytesOf(buffer.getType()), now, last, {}});
  });
  return tenants;
}

ScratchRange firstFit(int32_t bytes, SmallVector<ScratchRange> taken) {
  std::ranges::sort(taken, {}, &ScratchRange::begin);
  ScratchRange range{0, bytes};
  for (ScratchRange other : taken)
    if (range.overlaps(other))
      range = {other.end, other.end + bytes};
  return range;
}

/// Gives the total. A tenant keeps clear of the one before it too, which saves
/// a barrier, if that takes no more room than is in use.
int32_t place(MutableArrayRef<Tenant> tenants) {
  int32_t total = 0;
  for (auto [count, tenant] : llvm::enumerate(tenants)) {
    SmallVector<ScratchRange> taken;
    for (const Tenant &earlier : tenants.take_front(count))
      if (earlier.last >= tenant.first)
        taken.push_back(earlier.range);
    tenant.range = firstFit(tenant.bytes, taken);
    total = std::max(total, tenant.range.end);
    if (count == 0)
      continue;
    taken.push_back(tenants[count - 1].range);
    if (ScratchRange apart = firstFit(tenant.bytes, taken); apart.end <= total)
      tenant.range = apart;
  }
  return total;
}

/// Scratch alone is as small as it is worth making it.
void reuse(KernelOp kernel) {
  SmallVector<Tenant> tenants = findTenants(kernel);
  if (llvm::none_of(tenants, [](const Tenant &tenant) {
        return isa<AllocateOp>(tenant.op);
      }))
    return;
  int32_t total = place(tenants);
  if (total >= int32_t(kernel.getSharedBytes()))
    return;
  kernel.setSharedBytes(total);
  for (const Tenant &tenant : tenants)
    if (auto buffer = dyn_cast<AllocateOp>(tenant.op))
      buffer.setOffset(tenant.range.begin);
    else
      setScratch(tenant.op, tenant.range);
}

struct ReuseShared : impl::ReuseSharedPassBase<ReuseShared> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      reuse(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
