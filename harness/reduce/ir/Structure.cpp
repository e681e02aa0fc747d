// Reducers that take away calls, ops and regions.

#include "harness/reduce/ir/Reducers.h"
#include "harness/ttir/ir/Edits.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::ttir {

Edits inlineCalls(const IrKernel &) {
  auto inlineAll = [](IrKernel &kernel) {
    if (std::optional<ir::Module> flat = flatten(kernel.module))
      kernel.module = std::move(*flat);
  };
  auto sweepAll = [](IrKernel &kernel) { sweep(kernel.module); };
  return {[=](IrKernel &kernel) {
            inlineAll(kernel);
            sweepAll(kernel);
          },
          sweepAll, inlineAll};
}

/// Half of the ops whose results nothing uses, then a quarter, and so on.
Edits deleteOps(const IrKernel &kernel) {
  std::vector<int> uses = countUses(kernel.module);
  std::vector<int> loose;
  for (const Site &site : sitesFromEnd(kernel.module))
    if (!endsBlock(*site.op) &&
        llvm::none_of(site.op->results,
                      [&](ir::ValueId result) { return uses[result] > 0; }))
      loose.push_back(site.number);
  Edits edits;
  for (size_t size = llvm::bit_floor(loose.size()); size > 0; size /= 2)
    for (size_t first = 0; first < loose.size(); first += size)
      edits.emplace_back(
          [later =
               llvm::ArrayRef(loose).drop_front(first).take_front(size).vec()](
              IrKernel &copy) {
            for (int number : later)
              Cursor(copy.module, number).erase();
          });
  return edits;
}

/// Puts the ops of a block before the cursor, and gives what they yield.
static ir::Values splice(Cursor &cursor, ir::Block block,
                         const ir::Values &arguments) {
  ir::Op holder{.regions = {{std::move(block)}}};
  for (auto [argument, value] : llvm::zip(holder.body().arguments, arguments))
    replaceUses(holder, argument, value);
  for (ir::Op &op : llvm::drop_end(holder.body().ops))
    cursor.insert(std::move(op));
  return holder.body().ops.back().operands;
}

/// What the results become if the op's region `side` runs once.
static ir::Values runOnce(Cursor &cursor, size_t side) {
  const ir::Op op = cursor.op();
  ir::Values arguments = op.operands;
  if (op.name == "scf.for")
    arguments.erase(arguments.begin() + 1, arguments.begin() + 3);
  if (op.name == "scf.while") {
    ir::Values passed = splice(cursor, op.body(0), arguments);
    arguments.assign(passed.begin() + 1, passed.end());
    if (side == 0)
      return arguments;
  }
  ir::Values yields = splice(cursor, op.body(side), arguments);
  // A `while` may take other values than it gives.
  return yields.size() == op.results.size() ? yields : arguments;
}

static Edit keepBranch(int number, size_t side) {
  return [=](IrKernel &copy) {
    ir::Op &branch = Cursor(copy.module, number).op();
    auto counts = branch.numbers("operandSegmentSizes");
    auto first = branch.operands.begin() + 1 + (side == 1 ? counts[1] : 0);
    branch = {.name = "cf.br",
              .operands = {first, first + counts[side + 1]},
              .successors = {branch.successors[side]}};
  };
}

Edits inlineRegions(const IrKernel &kernel) {
  Edits edits;
  for (const Site &site : sitesOf(kernel.module)) {
    if (site.op->name == "cf.cond_br")
      edits.insert(edits.end(),
                   {keepBranch(site.number, 0), keepBranch(site.number, 1)});
    if (!llvm::is_contained({"scf.for", "scf.if", "scf.while"}, site.op->name))
      continue;
    for (size_t side = 0; side < site.op->regions.size(); ++side)
      if (!site.op->regions[side].empty())
        edits.emplace_back([number = site.number, side](IrKernel &copy) {
          Cursor cursor(copy.module, number);
          const ir::Values values = runOnce(cursor, side);
          for (auto [result, value] : llvm::zip(cursor.op().results, values))
            replaceUses(*cursor.function, result, value);
          cursor.erase();
        });
  }
  return edits;
}

} // namespace tilefuzz::harness::ttir
