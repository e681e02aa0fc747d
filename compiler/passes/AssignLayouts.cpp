// Gives each tile a layout, in one walk from operands to users.

#include "compiler/passes/Passes.h"

#include <llvm/ADT/TypeSwitch.h>

using namespace mlir;

namespace tilefuzz::compiler {

#define GEN_PASS_DEF_ASSIGNLAYOUTSPASS
#include "compiler/passes/Passes.h.inc"

namespace {

bool isTile(Value value) { return isa<RankedTensorType>(value.getType()); }

void setLayout(Value value, const Layout &layout) {
  value.setType(withLayout(value.getType(), layout));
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

/// Where control flow meets, the first tile to arrive decides the layout.
void flow(MutableArrayRef<OpOperand> operands, ValueRange targets) {
  for (auto [operand, target] : llvm::zip_equal(operands, targets)) {
    if (hasLayout(target.getType()))
      convertTo(operand, target.getType());
    else
      target.setType(operand.get().getType());
  }
}

/// Whether canonicalisation will make a conversion of `tile` free or small.
bool adapts(Value tile) {
  return isa_and_present<arith::ConstantOp, RangeOp, SplatOp, BroadcastOp>(
      tile.getDefiningOp());
}

/// An elementwise op follows an operand that would be costly to convert, and of
/// those the one with the fewest registers.
Layout elementwiseLayout(Operation *op) {
  auto rank = [](Value tile) {
    return std::pair(adapts(tile), layoutOf(tile.getType()).registers.size());
  };
  Value leader;
  for (Value operand : op->getOperands())
    if (isTile(operand) && (!leader || rank(operand) < rank(leader)))
      leader = operand;
  return layoutOf(leader.getType());
}

class Assigner {
public:
  explicit Assigner(unsigned warps) : warps(warps) {}

  void assign(Operation *op) const {
    if (llvm::none_of(op->getOperands(), isTile) &&
        llvm::none_of(op->getResults(), isTile))
      return;
    TypeSwitch<Operation *>(op)
        .Case<arith::ConstantOp, BroadcastOp, TransposeOp, JoinOp, SplitOp,
              GatherOp, ReduceOp, DotOp, scf::ForOp, scf::WhileOp,
              scf::ConditionOp, scf::YieldOp>([&](auto op) { visit(op); })
        .Case([](scf::IfOp) { /* Its yields decide. */ })
        .Case<ExpandOp, ReshapeOp, FlipOp, ScanOp>(
            [&](Operation *) { unify(op, elementwiseLayout(op)); })
        .Case<RangeOp, SplatOp>(
            [&](Operation *) { unify(op, blocked(op->getResult(0))); })
        .Case<LoadOp, StoreOp, AtomicOp>(
            [&](Operation *) { unify(op, blocked(op->getOperand(0))); })
        .Default([](Operation *op) {
          assert(op->hasTrait<OpTrait::Elementwise>() && "no layout rule");
          unify(op, elementwiseLayout(op));
        });
  }

private:
  unsigned warps;

  Layout blocked(Value tile) const {
    return blockedLayout(cast<ShapedType>(tile.getType()).getNumElements(),
                         warps);
  }

  void visit(arith::ConstantOp op) const {
    setLayout(op, blocked(op));
    op.setValueAttr(cast<DenseElementsAttr>(op.getValue())
                        .reshape(cast<ShapedType>(op.getType())));
  }

  void visit(BroadcastOp op) const {
    Layout layout = blocked(op);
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
    Layout halves =
        isTile(op.getFirst()) ? elementwiseLayout(op) : blockedLayout(1, warps);
    unify(op, halves, halves.paired());
  }

  static void visit(SplitOp op) {
    Layout halves = layoutOf(op.getSource().getType()).unpaired();
    unify(op, halves.paired(), halves);
  }

  /// The source goes through shared memory, from any layout.
  static void visit(GatherOp op) {
    setLayout(op, layoutOf(op.getIndices().getType()));
  }

  static void visit(ReduceOp op) {
    Layout layout = elementwiseLayout(op);
    unify(op, layout, layout.then(op.getResultMap()));
  }

  /// A dot by FMA stages its operands in shared memory, from any layout.
  void visit(DotOp op) const {
    Layout layout = blocked(op);
    if (op.fitsMma()) {
      MmaLayouts layouts = op.getMmaLayouts();
      op.setMma(true);
      convertTo(op.getAMutable(), layouts.a);
      convertTo(op.getBMutable(), layouts.b);
      layout = layouts.accumulator;
    }
    convertTo(op.getAccumulatorMutable(), layout);
    setLayout(op, layout);
  }

  static void visit(scf::ForOp op) {
    flow(op.getInitsMutable(), op.getRegionIterArgs());
    flow(op.getInitsMutable(), op.getResults());
  }

  static void visit(scf::WhileOp op) {
    flow(op->getOpOperands(), op.getBeforeArguments());
  }

  static void visit(scf::ConditionOp op) {
    auto loop = cast<scf::WhileOp>(op->getParentOp());
    flow(op.getArgsMutable(), loop.getAfterArguments());
    flow(op.getArgsMutable(), loop.getResults());
  }

  static void visit(scf::YieldOp op) {
    if (auto loop = dyn_cast<scf::WhileOp>(op->getParentOp()))
      flow(op->getOpOperands(), loop.getBeforeArguments());
    else
      flow(op->getOpOperands(), op->getParentOp()->getResults());
  }
};

struct AssignLayouts : impl::AssignLayoutsPassBase<AssignLayouts> {
  void runOnOperation() override {
    for (KernelOp kernel : getOperation().getOps<KernelOp>()) {
      Assigner assigner(kernel.getWarps());
      kernel.walk<WalkOrder::PreOrder>(
          [&](Operation *op) { assigner.assign(op); });
    }
  }
};

} // namespace
} // namespace tilefuzz::compiler
