// Loops and branches.
//
// Bounds and conditions are scalars, which every thread holds alike. So the
// whole block takes one path, and shuffles and barriers may stand anywhere.

#include "compiler/lowering/Lowering.h"

using namespace mlir;

namespace tilefuzz::compiler {

Registers lower(Emitter &emit, scf::ForOp op) {
  Registers bounds = emit.concatenate(op->getOperands().take_front(3));
  return emit.loop(bounds[0], bounds[1], bounds[2],
                   emit.concatenate(op.getInitArgs()),
                   [&](Value counter, Registers carried) {
                     carried.insert(carried.begin(), counter);
                     return lowerBlock(emit, *op.getBody(), carried);
                   });
}

Registers lower(Emitter &emit, scf::WhileOp op) {
  Registers initial = emit.concatenate(op.getInits());
  Block *header = emit.addBlock(initial);
  emit.make<LLVM::BrOp>(initial, header);
  Registers tested = lowerBlock(emit, *op.getBeforeBody(), emit.enter(header));
  Registers passed(ArrayRef(tested).drop_front());
  Block *turn = emit.addBlock(), *after = emit.addBlock();
  emit.make<LLVM::CondBrOp>(tested.front(), turn, after);
  emit.enter(turn);
  emit.make<LLVM::BrOp>(lowerBlock(emit, *op.getAfterBody(), passed), header);
  emit.enter(after);
  return passed;
}

Registers lower(Emitter &emit, scf::IfOp op) {
  std::array sides = {emit.addBlock(), emit.addBlock()};
  emit.make<LLVM::CondBrOp>(emit.registersOf(op.getCondition())[0], sides[0],
                            sides[1]);
  Block *after = nullptr;
  for (auto [side, region] : llvm::zip_equal(sides, op->getRegions())) {
    emit.enter(side);
    Registers yielded;
    if (!region.empty())
      yielded = lowerBlock(emit, region.front());
    if (!after)
      after = emit.addBlock(yielded);
    emit.make<LLVM::BrOp>(yielded, after);
  }
  return emit.enter(after);
}

} // namespace tilefuzz::compiler
