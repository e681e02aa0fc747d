// Branches, and the other instructions that steer a thread.

#include "emulator/instructions/Families.h"
#include "emulator/machine/Warp.h"

namespace tilefuzz::emulator {
namespace {

void emitBranch(Decoder &d, std::string_view label) {
  d.take("uni");
  d.emit([](Warp &warp) { warp.branch(warp.active()); });
  d.symbols.branchTo(label);
}

} // namespace

void decodeBranch(Decoder &d) { emitBranch(d, d.label()); }

void decodeReturn(Decoder &d) { emitBranch(d, returnLabel); }

/// Becomes one branch for each target, then a fault for the lanes left over.
void decodeIndexedBranch(Decoder &d) {
  constexpr size_t maxTargets = 1024;
  d.require("idx");
  d.take("uni");
  Register index = d.source(b32Type);
  const auto &labels = d.symbols.branchTargets(d.label());
  d.check(labels.size() <= maxTargets);
  for (uint32_t i = 0; i < labels.size(); ++i) {
    d.emit([=](Warp &warp) {
      LaneMask taken = 0;
      for (unsigned lane : EachBit{warp.active()})
        taken |= LaneMask{warp.lanes(index)[lane] == i} << lane;
      warp.branch(taken);
    });
    d.symbols.branchTo(labels[i]);
  }
  d.emit([](Warp &) { fault("the branch index is out of range"); });
}

void decodeExit(Decoder &d) {
  d.emit([](Warp &warp) { warp.exit(); });
}

void decodeTrap(Decoder &d) {
  d.emit([](Warp &) { fault("trap"); });
}

void decodeSleep(Decoder &d) {
  d.require("u32");
  d.source(b32Type);
  d.emit([](Warp &warp) { warp.yield(); });
}

/// Launches never overlap here.
void decodeGridDependency(Decoder &d) {
  d.check(d.take("wait") || d.take("launch_dependents"));
}

/// Registers are not scarce here.
void decodeSetRegisterCount(Decoder &d) {
  d.check(d.take("inc") || d.take("dec"));
  d.takeAny({"sync", "aligned", "u32"});
  d.immediate();
}

} // namespace tilefuzz::emulator
