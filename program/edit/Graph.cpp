// Finds the sources, scopes and cones of values.

#include "program/edit/Graph.h"

#include "program/Analysis.h"

#include <llvm/ADT/SetVector.h>

namespace tilefuzz::program {

bool isLoad(const Op &op) {
  return llvm::is_contained({OpForm::Load, OpForm::LoadBlock, OpForm::LoadDesc},
                            op.form());
}

ValueId anchorOf(const Op &op) {
  if (op.form() == OpForm::For)
    return ForOperands(op).counter;
  if (op.kind == OpKind::Barrier)
    return std::numeric_limits<ValueId>::max();
  return op.results.empty() ? op.operands.front() : op.results.front();
}

bool isCopyOf(const Op &op, const Op &original) {
  // Several stores may go through one descriptor.
  return op.kind == original.kind && anchorOf(op) == anchorOf(original) &&
         (!writesMemory(op) || op.operands == original.operands);
}

Graph::Graph(const Program &program)
    : program(program), nodes(program.values.size()) {
  for (const Parameter &parameter : program.parameters)
    addValue(parameter.value, {});
  addBlock(program.body, {});
  for (const Op *op : countedOps(program))
    for (ValueId result : op->results)
      nodes[result].isCounted = true;
  for (const Op *op : combines)
    addCombiner(op->regions[0]);
  findSuspects();
}

void Graph::addValue(ValueId value, Node node) {
  values.push_back(value);
  node.origin = node.sources.empty() ? value : nodes[node.sources[0]].origin;
  nodes[value] = std::move(node);
}

void Graph::addBlock(const Block &block, const Values &counters) {
  for (const Op &op : block.ops) {
    opCounters[&op] = counters;
    if (isAccess(op))
      accesses.push_back(&op);
    if (writesMemory(op))
      stores.push_back(&op);
    if (hasCombiner(op))
      combines.push_back(&op);
    if (isLoop(op))
      addLoop(op, counters);
    else if (op.kind == OpKind::If)
      addBranches(op, counters);
    else
      for (ValueId result : op.results)
        addValue(result, {&op, op.operands, counters});
  }
}

/// What tells the trips of a `while` apart, with luck: a carried i32, and best
/// one that is stepped by an addition or a subtraction.
static std::optional<ValueId> counterOfWhile(const Program &program,
                                             const Op &op) {
  Carries loop(op);
  std::optional<ValueId> found;
  for (auto [carried, next] : llvm::zip_equal(loop.carried, loop.next)) {
    if (program.typeOf(carried) != Type())
      continue;
    for (const Op &step : op.regions[0].ops)
      if (llvm::is_contained({OpKind::Add, OpKind::Sub}, step.kind) &&
          step.result() == next && step.operands[0] == carried)
        return carried;
    found = found.value_or(carried);
  }
  return found;
}

void Graph::addLoop(const Op &op, const Values &counters) {
  loops.push_back(&op);
  Values inner = counters;
  if (op.kind == OpKind::For) {
    ForOperands bounds(op);
    inner.push_back(bounds.counter);
    addValue(bounds.counter,
             {nullptr, {bounds.from, bounds.to, bounds.step}, inner});
  } else if (std::optional<ValueId> counter = counterOfWhile(program, op)) {
    inner.push_back(*counter);
  }
  Carries loop(op);
  auto sourcesOfCarry = [&](size_t index) {
    return Values{loop.initial[index], loop.next[index]};
  };
  for (auto [index, carried] : llvm::enumerate(loop.carried))
    addValue(carried, {nullptr, sourcesOfCarry(index), inner});
  addBlock(op.regions[0], inner);
  for (auto [index, result] : llvm::enumerate(op.results))
    addValue(result, {&op, sourcesOfCarry(index), counters});
}

void Graph::addBranches(const Op &op, const Values &counters) {
  branches.push_back(&op);
  for (const Block &branch : op.regions)
    addBlock(branch, counters);
  for (auto [result, ifTrue, ifFalse] :
       llvm::zip_equal(op.results, op.regions[0].yields, op.regions[1].yields))
    addValue(result, {&op, {ifTrue, ifFalse, op.operands[0]}, counters});
}

void Graph::addCombiner(const Block &combiner) {
  for (ValueId argument : combiner.arguments)
    addValue(argument, {});
  for (const Op &op : combiner.ops)
    addValue(op.result(), {&op, op.operands});
}

/// All that `next` leads to from `pending`, which is included.
static ValueSet reach(size_t size, Values pending,
                      llvm::function_ref<Values(ValueId)> next) {
  ValueSet reached(size);
  while (!pending.empty()) {
    ValueId value = pending.pop_back_val();
    if (!reached[value])
      pending.append(next(value));
    reached[value] = true;
  }
  return reached;
}

ValueSet Graph::cone(llvm::ArrayRef<ValueId> roots) const {
  return reach(nodes.size(), Values(roots),
               [&](ValueId value) { return sources(value); });
}

const Parameter &Graph::bufferOf(ValueId pointer) const {
  return *llvm::find_if(program.parameters, [&](const Parameter &parameter) {
    return parameter.value == nodes[pointer].origin;
  });
}

Values Graph::suspectOperands(const Op &access) const {
  // A plain address has a buffer, a splat, an addptr and a range. From rank 2
  // on, each axis has a range that is scaled, expanded, broadcast and added.
  int rank = program.typeOf(access.operands[0]).rank();
  int plainSize = rank < 2 ? 1 + 3 * rank : rank * (rank + 4);
  // A walk over the whole cone of each access would take quadratic time.
  llvm::SmallSetVector<ValueId, 16> address;
  address.insert(access.operands[0]);
  bool isPlain = true;
  for (size_t next = 0; isPlain && next < address.size(); ++next) {
    ValueId value = address[next];
    address.insert_range(sources(value));
    isPlain = address.size() <= plainSize && !isCounted(value) &&
              (definition(value) || !program.typeOf(value).isNumber());
  }
  return Values(llvm::drop_begin(access.operands, isPlain ? 1 : 0));
}

void Graph::findSuspects() {
  Values roots;
  for (const Op *store : stores)
    roots.append(suspectOperands(*store));
  for (const Op *loop : loops)
    if (loop->kind == OpKind::For)
      roots.push_back(anchorOf(*loop));
    else
      roots.append({loop->operands[0], loop->regions[0].yields[0]});
  for (const Op *branch : branches)
    roots.push_back(branch->operands[0]);
  ValueSet reached = reach(nodes.size(), roots, [&](ValueId value) {
    const Op *op = definition(value);
    return op && isLoad(*op) ? suspectOperands(*op) : sources(value);
  });
  for (ValueId value : llvm::reverse(values))
    if (reached[value])
      suspects.push_back(value);
}

} // namespace tilefuzz::program
