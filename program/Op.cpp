// Named access to the operands of ops.

#include "program/Op.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace tilefuzz::program {

std::string toString(const Origin &origin) {
  return origin.file + ":" + std::to_string(origin.line) +
         (origin.text.empty() ? "" : ": " + origin.text);
}

bool writesMemory(const Op &op) {
  return llvm::is_contained(
      {OpForm::Store, OpForm::StoreBlock, OpForm::StoreDesc, OpForm::Atomic},
      op.form());
}

bool hasEffect(const Op &op) {
  return writesMemory(op) || op.kind == OpKind::Barrier ||
         op.kind == OpKind::Assume;
}

bool needsOrder(const Op &op) {
  return op.attributes.fetches || op.kind == OpKind::AtomicXchg ||
         op.kind == OpKind::AtomicCas;
}

bool isElementwise(OpForm form) {
  return llvm::is_contained({OpForm::Unary, OpForm::Binary, OpForm::Ternary,
                             OpForm::Compare, OpForm::Where, OpForm::Cast,
                             OpForm::Bitcast},
                            form);
}

std::optional<ValueId> maskOf(const Op &op) {
  if ((op.kind == OpKind::Load || op.kind == OpKind::Histogram) &&
      op.operands.size() > 1)
    return op.operands[1];
  if ((op.kind == OpKind::Store || op.form() == OpForm::Atomic) &&
      op.kind != OpKind::AtomicCas && op.operands.size() > 2)
    return op.operands[2];
  return std::nullopt;
}

std::optional<ValueId> otherOf(const Op &op) {
  if (op.kind == OpKind::Load && op.operands.size() > 2)
    return op.operands[2];
  return std::nullopt;
}

std::optional<ValueId> scalesOf(const Op &op, int side) {
  if (!op.attributes.factors[side].hasScales)
    return std::nullopt;
  return side == 0 ? op.operands[3] : op.operands.back();
}

llvm::SmallVector<int, 4> defaultOrder(OpKind kind, int rank) {
  auto order = llvm::to_vector<4>(llvm::seq(rank));
  int reversed = kind == OpKind::Transpose ? std::min(rank, 2) : rank;
  std::reverse(order.end() - reversed, order.end());
  return order;
}

BlockPtrOperands::BlockPtrOperands(const Op &op) : base(op.operands[0]) {
  assert(op.kind == OpKind::BlockPtr || op.kind == OpKind::Descriptor);
  llvm::ArrayRef<ValueId> rest = llvm::ArrayRef(op.operands).drop_front();
  size_t rank = rest.size() / (op.kind == OpKind::BlockPtr ? 3 : 2);
  shape = rest.take_front(rank);
  strides = rest.slice(rank, rank);
  offsets = rest.drop_front(2 * rank);
}

Carries::Carries(const Op &loop)
    : initial(llvm::ArrayRef(loop.operands).take_back(loop.results.size())),
      carried(llvm::ArrayRef(loop.regions[0].arguments)
                  .take_back(loop.results.size())),
      next(llvm::ArrayRef(loop.regions[0].yields)
               .take_back(loop.results.size())),
      results(loop.results) {
  assert(isLoop(loop));
}

ForOperands::ForOperands(const Op &op)
    : from(op.operands[0]), to(op.operands[1]), step(op.operands[2]),
      counter(op.regions[0].arguments[0]),
      initial(llvm::ArrayRef(op.operands).drop_front(3)),
      carried(llvm::ArrayRef(op.regions[0].arguments).drop_front()),
      body(op.regions[0]) {
  assert(op.kind == OpKind::For);
}

} // namespace tilefuzz::program
