// Spreads the layouts of loads, stores and dots to the tiles around them.
//
// Tiles that need no conversion between them if they have one layout make a
// family: the operands and results of elementwise ops, and all that meets in a
// loop or a branch. Each op that insists on a layout votes in its family, by
// the bytes that a conversion would move. The winner is only a preference, for
// the choices that the rules leave open.

#include "compiler/analysis/Flow.h"
#include "compiler/passes/LayoutRules.h"
#include "compiler/passes/Passes.h"

#include <llvm/ADT/EquivalenceClasses.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_PROPAGATELAYOUTSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

/// How often a loop is taken to run.
constexpr double tripsOfALoop = 8;
/// The layout of a reduction's result follows from that of its operand, so one
/// round settles the large tiles, and the next the small ones.
constexpr int rounds = 2;

bool keepsLayout(Operation *op) {
  return op->hasTrait<OpTrait::Elementwise>() ||
         isa<ExpandOp, ReshapeOp, FlipOp, ScanOp, ConvertLayoutOp>(op);
}

double weightOf(Operation *op, Value tile) {
  double weight = double(cast<ShapedType>(tile.getType()).getNumElements()) *
                  elementBytes(tile.getType());
  while ((op = op->getParentOp()))
    if (isa<scf::ForOp, scf::WhileOp>(op))
      weight *= tripsOfALoop;
  return weight;
}

class Election {
public:
  explicit Election(KernelOp kernel) : rebuildable(findRebuildable(kernel)) {
    kernel.walk([&](Operation *op) { relate(op); });
    kernel.walk([&](Operation *op) { collectVotes(op); });
  }

  Preferences winners() const {
    Preferences preferences;
    for (const auto &[leader, tally] : tallies) {
      const Vote &best = *std::ranges::max_element(tally, {}, &Vote::weight);
      for (Value member : families.members(leader))
        preferences[member] = best.layout;
    }
    return preferences;
  }

private:
  struct Vote {
    Layout layout;
    double weight;
  };

  DenseSet<Value> rebuildable;
  llvm::EquivalenceClasses<Value> families;
  DenseMap<Value, SmallVector<Vote, 2>> tallies;

  bool isCostly(Value value) const {
    return isTile(value) && !rebuildable.contains(value);
  }

  void unite(ValueRange some, ValueRange more = {}) {
    Value first;
    for (Value value : llvm::concat<Value>(some, more))
      if (isCostly(value))
        families.unionSets(first ? first : first = value, value);
  }

  void relate(Operation *op) {
    if (isControlFlow(op)) {
      for (Value result : op->getResults())
        unite(result, sourcesOf(result));
      for (Region &region : op->getRegions())
        for (Value argument : region.getArguments())
          unite(argument, sourcesOf(argument));
    } else if (keepsLayout(op) || isFlexibleAccess(op)) {
      unite(op->getOperands(), op->getResults());
    } else if (auto gather = dyn_cast<GatherOp>(op)) {
      unite(gather.getIndices(), gather.getResult());
    } else if (auto dot = dyn_cast<DotOp>(op); dot && !dot.getMma()) {
      unite(dot.getAccumulator(), dot.getResult());
    } else if (isa<ReduceOp, JoinOp>(op)) {
      unite(op->getOperands());
    }
  }

  static bool isFlexibleAccess(Operation *op) {
    return isAccess(op) && isTile(op->getOperand(0)) && isSmallAccess(op);
  }

  void vote(Operation *op, ValueRange tiles) {
    for (Value tile : tiles) {
      if (!isCostly(tile))
        continue;
      auto &tally = tallies[families.getOrInsertLeaderValue(tile)];
      Layout layout = layoutOf(tile.getType());
      auto *same = std::ranges::find(tally, layout, &Vote::layout);
      if (same == tally.end())
        same = &tally.emplace_back(layout, 0);
      same->weight += weightOf(op, tile);
    }
  }

  /// The operands of the tensor cores repeat across warps, so they have no say.
  void collectVotes(Operation *op) {
    if (isAccess(op) && !isFlexibleAccess(op)) {
      vote(op, op->getOperands());
      vote(op, op->getResults());
    } else if (auto dot = dyn_cast<DotOp>(op); dot && dot.getMma()) {
      vote(op, {dot.getAccumulator(), dot.getResult()});
    } else if (isa<BroadcastOp>(op)) {
      vote(op, op->getOperands());
    } else if (isa<ReduceOp, TransposeOp, JoinOp, SplitOp>(op)) {
      vote(op, op->getResults());
    }
  }
};

bool convertsCostlyTile(KernelOp kernel) {
  DenseSet<Value> rebuildable = findRebuildable(kernel);
  return kernel
      .walk([&](ConvertLayoutOp op) {
        return rebuildable.contains(op) ? WalkResult::advance()
                                        : WalkResult::interrupt();
      })
      .wasInterrupted();
}

void propagateLayouts(KernelOp kernel) {
  for (int round = 0; round < rounds && convertsCostlyTile(kernel); ++round)
    assignLayouts(kernel, Election(kernel).winners());
}

struct PropagateLayouts : impl::PropagateLayoutsPassBase<PropagateLayouts> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>())
      propagateLayouts(kernel);
  }
};

} // namespace
} // namespace tilefuzz::compiler
