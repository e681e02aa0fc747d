// Unties axes by giving each use of an index tile a copy of it.

#include "harness/reduce/Reshaping.h"

#include "program/Analysis.h"
#include "program/edit/Rewrite.h"

namespace tilefuzz::harness::minimizer {

/// A range or a constant that serves two axes would tie them. So each use of an
/// index tile gets a copy, and those that stay equal are merged again later.
static Program withPrivateIndices(const Subject &subject) {
  // Copying a graph as a tree can take exponential room.
  int budget = 2000;
  Program program = subject.program;
  const Graph &graph = subject.graph;
  auto isIndexTile = [&](ValueId value) {
    return graph.definition(value) && !graph.isCounted(value) &&
           !program.typeOf(value).isScalar() &&
           !program.typeOf(value).isWindow();
  };
  std::map<ValueId, std::vector<Op>> copies;
  std::function<void(ValueId &)> copy = [&](ValueId &use) {
    if (!isIndexTile(use) || --budget < 0)
      return;
    Renaming renaming;
    Op clone = cloneOp(program, *graph.definition(use), renaming);
    llvm::for_each(clone.operands, copy);
    copies[use].push_back(clone);
    use = clone.result();
  };
  walk(program.body, [&](Op &op) {
    if (op.results.size() != 1 || !isIndexTile(op.result()))
      llvm::for_each(op.operands, copy);
  });
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    if (op.results.size() == 1)
      llvm::append_range(before, copies[op.result()]);
    return true;
  });
  removeDeadCode(program);
  return program;
}

Reshaping::Reshaping(const Subject &subject)
    : program(withPrivateIndices(subject)), axes(program) {}

} // namespace tilefuzz::harness::minimizer
