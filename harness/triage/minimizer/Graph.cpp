// Finds the sources, scopes and cones of values.

#include "harness/triage/minimizer/Graph.h"

#include "program/Analysis.h"

namespace tilefuzz::harness::minimizer {

bool isLoad(const Op &op) {
  return op.form() == OpForm::Load || op.form() == OpForm::LoadBlock;
}

bool isStore(const Op &op) {
  return op.form() == OpForm::Store || op.form() == OpForm::StoreBlock;
}

ValueId anchorOf(const Op &op) {
  if (op.form() == OpForm::For)
    return ForOperands(op).counter;
  return op.results.empty() ? op.operands.front() : op.results.front();
}

Graph::Graph(const Program &program)
    : program(program), nodes(program.values.size()) {
  for (const Parameter &parameter : program.parameters)
    addValue(parameter.value, {});
  addBlock(program.body, {});
  for (const Op *op : countedOps(program))
    for (ValueId result : op->results)
      nodes[result].isCounted = true;
  findSuspects();
}

void Graph::addValue(ValueId value, Node node) {
  values.push_back(value);
  nodes[value] = std::move(node);
}

void Graph::addBlock(const Block &block, const Values &counters) {
  for (const Op &op : block.ops) {
    opCounters[&op] = counters;
    if (isAccess(op))
      accesses.push_back(&op);
    if (isStore(op))
      stores.push_back(&op);
    if (op.form() == OpForm::For)
      addLoop(op, counters);
    else
      for (ValueId result : op.results)
        addValue(result, {&op, op.operands, counters});
  }
}

void Graph::addLoop(const Op &op, Values counters) {
  loops.push_back(&op);
  ForOperands loop(op);
  auto sourcesOfCarry = [&](size_t index) {
    return Values{loop.initial[index], loop.body.yields[index]};
  };
  counters.push_back(loop.counter);
  addValue(loop.counter, {nullptr, {loop.from, loop.to, loop.step}, counters});
  for (auto [index, carried] : llvm::enumerate(loop.carried))
    addValue(carried, {nullptr, sourcesOfCarry(index), counters});
  addBlock(loop.body, counters);
  counters.pop_back();
  for (auto [index, result] : llvm::enumerate(op.results))
    addValue(result, {&op, sourcesOfCarry(index), counters});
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
  while (!sources(pointer).empty())
    pointer = sources(pointer).front();
  return *llvm::find_if(program.parameters, [&](const Parameter &parameter) {
    return parameter.value == pointer;
  });
}

Values Graph::suspectOperands(const Op &access) const {
  // A plain address has a buffer, a splat and an addptr, a range for the last
  // axis, and at most eight more values for each other one.
  int rank = program.typeOf(access.operands[0]).rank();
  int plainSize = rank == 0 ? 1 : 4 + 8 * (rank - 1);
  ValueSet address = cone(access.operands[0]);
  bool isPlain = llvm::count(address, true) <= plainSize &&
                 llvm::none_of(values,
                               [&](ValueId value) {
                                 return address[value] && !definition(value) &&
                                        program.typeOf(value).isNumber();
                               }) &&
                 llvm::none_of(values, [&](ValueId value) {
                   return address[value] && isCounted(value);
                 });
  return Values(llvm::drop_begin(access.operands, isPlain ? 1 : 0));
}

void Graph::findSuspects() {
  Values roots;
  for (const Op *store : stores)
    roots.append(suspectOperands(*store));
  for (const Op *loop : loops)
    roots.push_back(anchorOf(*loop));
  ValueSet reached = reach(nodes.size(), roots, [&](ValueId value) {
    const Op *op = definition(value);
    return op && isLoad(*op) ? suspectOperands(*op) : sources(value);
  });
  for (ValueId value : llvm::reverse(values))
    if (reached[value])
      suspects.push_back(value);
}

} // namespace tilefuzz::harness::minimizer
