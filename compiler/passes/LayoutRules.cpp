// The layout that each op gives its results, and needs of its operands.

#include "compiler/passes/LayoutRules.h"

#include "compiler/analysis/Flow.h"

#include <llvm/ADT/TypeSwitch.h>

using namespace mlir;

namespace tilefuzz::compiler {
namespace {

void setLayout(Value value, const Layout &layout) {
  retype(value, withLayout(value.getType(), layout));
}

void convertTo(OpOperand &operand, Type type) {
  if (operand.get().getType() == type)
    return;
  Operation *user = operand.getOwner();
  OpBuilder builder(user);
  operand.set(
      ConvertLayoutOp::create(builder, user->getLoc(), type, operand.get()));
}

void convertTo(OpOperand &operand, const Layout &layout) {
  convertTo(operand, withLayout(operand.get().getType(), layout));
}

/// Puts all the operands of `op` in one layout, and all its results in one.
void unify(Operation *op, const Layout &operands, const Layout &results) {
  for (OpOperand &operand : op->getOpOperands())
    convertTo(operand, operands);
  for (Value result : op->getResults())
    setLayout(result, results);
}

void unify(Operation *op, const Layout &layout) { unify(op, layout, layout); }

void forgetLayout(Value value) {
  if (auto tile = dyn_cast<RankedTensorType>(value.getType()))
    value.setType(tile.dropEncoding());
}

class Assigner {
public:
  Assigner(KernelOp kernel, const Preferences &preferences)
      : warps(kernel.getWarps()), preferences(preferences) {
    kernel.walk([&](Operation *op) {
      if (isAccess(op))
        noteAccess(op);
    });
    kernel.walk([](Operation *op) { undo(op); });
    rebuildable = findRebuildable(kernel);
  }

  void assign(Operation *op) const {
    if (llvm::none_of(op->getOperands(), isTile) &&
        llvm::none_of(op->getResults(), isTile))
      return;
    TypeSwitch<Operation *>(op)
        .Case<BroadcastOp, TransposeOp, JoinOp, SplitOp, GatherOp, ReduceOp,
              DotOp, scf::ForOp, scf::WhileOp, scf::ConditionOp, scf::YieldOp>(
            [&](auto op) { visit(op); })
        .Case([](scf::IfOp) { /* Its yields decide. */ })
        .Case<arith::ConstantOp, RangeOp, SplatOp>(
            [&](Operation *) { unify(op, blocked(op->getResult(0))); })
        .Case<LoadOp, StoreOp, AtomicOp>(
            [&](Operation *) { unify(op, accessLayout(op)); })
        .Default([&](Operation *) {
          assert((op->hasTrait<OpTrait::Elementwise>() ||
                  isa<ExpandOp, ReshapeOp, FlipOp, ScanOp>(op)) &&
                 "no layout rule");
          unify(op, follow(op->getOperands()));
        });
  }

private:
  unsigned warps;
  const Preferences &preferences;
  DenseMap<Operation *, Layout> accesses;
  DenseSet<Value> rebuildable;

  void noteAccess(Operation *op) {
    Type pointers = op->getOperand(0).getType();
    if (Attribute wanted = op->removeDiscardableAttr(coalescedAttribute))
      pointers = cast<TypeAttr>(wanted).getValue();
    if (hasLayout(pointers))
      accesses[op] = layoutOf(pointers);
  }

  static void undo(Operation *op) {
    if (auto convert = dyn_cast<ConvertLayoutOp>(op)) {
      convert.replaceAllUsesWith(convert.getSource());
      convert.erase();
    } else if (isControlFlow(op)) {
      llvm::for_each(op->getResults(), forgetLayout);
      for (Region &region : op->getRegions())
        llvm::for_each(region.getArguments(), forgetLayout);
    }
  }

  Layout blocked(Value tile) const {
    return blockedLayout(cast<ShapedType>(tile.getType()).getNumElements(),
                         warps);
  }

  /// That of the first of `tiles` that has a preference.
  Layout preferred(ValueRange tiles, const Layout &otherwise) const {
    for (Value tile : tiles)
      if (auto found = preferences.find(tile); found != preferences.end())
        return found->second;
    return otherwise;
  }

  /// Whether a later pass will make a conversion of `tile` free or small.
  bool adapts(Value tile) const {
    return rebuildable.contains(tile) || tile.getDefiningOp<BroadcastOp>();
  }

  /// An op follows the operands that would be costly to convert. If they differ
  /// and nothing is preferred, it follows the one with the fewest registers.
  Layout follow(ValueRange operands) const {
    auto tiles = llvm::filter_to_vector(operands, isTile);
    auto layout = [](Value tile) { return layoutOf(tile.getType()); };
    auto rank = [&](Value tile) {
      return std::tuple(adapts(tile), rebuildable.contains(tile),
                        layout(tile).registers.size());
    };
    Value leader = *std::ranges::min_element(tiles, {}, rank);
    bool isAgreed = llvm::all_of(tiles, [&](Value tile) {
      return adapts(tile) || layout(tile) == layout(leader);
    });
    return isAgreed ? layout(leader) : preferred(tiles, layout(leader));
  }

  Layout accessLayout(Operation *op) const {
    Layout own = accesses.lookup_or(op, blocked(op->getOperand(0)));
    if (!isSmallAccess(op) || preferences.empty())
      return own;
    return isa<LoadOp>(op) ? preferred(op->getResults(), own)
                           : follow(op->getOperands());
  }

  /// Where control flow meets, the first tile to arrive decides the layout.
  void flow(MutableArrayRef<OpOperand> operands, ValueRange targets) const {
    for (auto [operand, target] : llvm::zip_equal(operands, targets)) {
      if (isTile(target) && !hasLayout(target.getType()))
        setLayout(target, preferred(target, layoutOf(operand.get().getType())));
      convertTo(operand, target.getType());
    }
  }

  void visit(BroadcastOp op) const {
    Layout layout = preferred(op.getResult(), blocked(op));
    convertTo(op.getSourceMutable(), layout.then(op.getSourceMap()));
    setLayout(op, layout);
  }

  static void visit(TransposeOp op) {
    LinearMap sourceMap = op.getSourceMap(), inverse = sourceMap;
    for (auto [bit, image] : llvm::enumerate(inverse.images))
      image = sourceMap.preimage(1U << bit);
    setLayout(op, layoutOf(op.getSource().getType()).then(inverse));
  }

  void visit(JoinOp op) const {
    Layout halves = isTile(op.getFirst()) ? follow(op->getOperands())
                                          : blockedLayout(1, warps);
    unify(op, halves, halves.paired());
  }

  static void visit(SplitOp op) {
    Layout halves = layoutOf(op.getSource().getType()).unpaired();
    unify(op, halves.paired(), halves);
  }

  /// The source goes through shared memory, from any layout.
  void visit(GatherOp op) const {
    Layout layout = layoutOf(op.getIndices().getType());
    if (adapts(op.getIndices()))
      layout = preferred(op.getResult(), layout);
    convertTo(op.getIndicesMutable(), layout);
    setLayout(op, layout);
  }

  void visit(ReduceOp op) const {
    Layout layout = follow(op->getOperands());
    unify(op, layout, layout.then(op.getResultMap()));
  }

  /// A dot by FMA stages its operands in shared memory, from any layout, and
  /// gives its result in any.
  void visit(DotOp op) const {
    Layout layout = preferred(op.getResult(), blocked(op));
    if (op.getMma()) {
      MmaLayouts layouts = op.getMmaLayouts();
      convertTo(op.getAMutable(), layouts.a);
      convertTo(op.getBMutable(), layouts.b);
      layout = layouts.accumulator;
    }
    convertTo(op.getAccumulatorMutable(), layout);
    setLayout(op, layout);
  }

  void visit(scf::ForOp op) const {
    flow(op.getInitsMutable(), op.getRegionIterArgs());
    flow(op.getInitsMutable(), op.getResults());
  }

  void visit(scf::WhileOp op) const {
    flow(op->getOpOperands(), op.getBeforeArguments());
  }

  void visit(scf::ConditionOp op) const {
    auto loop = cast<scf::WhileOp>(op->getParentOp());
    flow(op.getArgsMutable(), loop.getAfterArguments());
    flow(op.getArgsMutable(), loop.getResults());
  }

  void visit(scf::YieldOp op) const {
    if (auto loop = dyn_cast<scf::WhileOp>(op->getParentOp()))
      flow(op->getOpOperands(), loop.getBeforeArguments());
    else
      flow(op->getOpOperands(), op->getParentOp()->getResults());
  }
};

} // namespace

bool isAccess(Operation *op) { return isa<LoadOp, StoreOp, AtomicOp>(op); }

bool isSmallAccess(Operation *op) {
  auto tile = cast<ShapedType>(op->getOperand(0).getType());
  return tile.getNumElements() <=
         int64_t(warpSize) * op->getParentOfType<KernelOp>().getWarps();
}

void assignLayouts(KernelOp kernel, const Preferences &preferences) {
  Assigner assigner(kernel, preferences);
  kernel.walk<WalkOrder::PreOrder>([&](Operation *op) { assigner.assign(op); });
}

} // namespace tilefuzz::compiler
