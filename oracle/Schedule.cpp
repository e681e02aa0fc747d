// Follows data and control from the buffers that depend on the order, until
// nothing changes.

#include "oracle/Schedule.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using namespace program;

bool synchronizes(const Program &program) {
  bool exchanges = false, hasAtomic = false, mayWait = false;
  walk(program.body, [&](const Op &op) {
    exchanges |= needsOrder(op);
    hasAtomic |= isAtomic(op.kind);
    mayWait |= op.kind == OpKind::While;
  });
  return exchanges || (hasAtomic && mayWait);
}

namespace {

class Spread {
public:
  Spread(const Program &program, std::vector<Dependence> &buffers)
      : program(program), buffers(buffers), depends(program.values.size()),
        targets(program.values.size(), llvm::BitVector(buffers.size())) {
    for (auto [index, parameter] : llvm::enumerate(program.parameters))
      targets[parameter.value][index] = program.isBuffer(parameter);
  }

  void run() {
    do {
      changed = false;
      visit(program.body, false);
    } while (changed);
  }

private:
  const Program &program;
  std::vector<Dependence> &buffers;
  /// By value, whether it depends on the order, and where it may point.
  std::vector<bool> depends;
  std::vector<llvm::BitVector> targets;
  bool changed = false;

  void raise(auto &&flag, bool holds) {
    changed |= holds && !flag;
    flag = flag || holds;
  }

  bool anyDepends(llvm::ArrayRef<ValueId> values) const {
    return llvm::any_of(values, [&](ValueId value) { return depends[value]; });
  }

  void flow(ValueId from, ValueId to) {
    raise(depends[to], depends[from]);
    if (program.typeOf(to).isNumber())
      return;
    changed |= targets[from].test(targets[to]);
    targets[to] |= targets[from];
  }

  void flowEach(llvm::ArrayRef<ValueId> from, llvm::ArrayRef<ValueId> to) {
    for (auto [source, sink] : llvm::zip_equal(from, to))
      flow(source, sink);
  }

  /// `isSteered`: the order decides whether, or how often, the block runs.
  void visit(const Block &block, bool isSteered) {
    for (const Op &op : block.ops) {
      if (isLoop(op) || op.kind == OpKind::If) {
        visitRegions(op, isSteered);
        continue;
      }
      for (ValueId result : op.results)
        for (ValueId operand : op.operands)
          flow(operand, result);
      bool loads = throughPointers(op.kind) == OpKind::Load;
      if (loads || writesMemory(op))
        for (size_t buffer : targets[op.operands[0]].set_bits())
          visitAccess(op, buffers[buffer], isSteered);
    }
  }

  void visitAccess(const Op &op, Dependence &buffer, bool isSteered) {
    if (writesMemory(op)) {
      raise(buffer.places,
            isSteered || depends[op.operands[0]] ||
                anyDepends(llvm::ArrayRef(op.operands).drop_front(2)));
      raise(buffer.contents, buffer.places || depends[op.operands[1]]);
    }
    for (ValueId result : op.results)
      raise(depends[result],
            buffer.contents || (writesMemory(op) && buffer.fetches));
  }

  void visitRegions(const Op &op, bool isSteered) {
    size_t passed = op.results.size();
    const Block &body = op.regions.front();
    bool steers = anyDepends(op.operands.front());
    if (isLoop(op)) {
      Carries loop(op);
      flowEach(loop.initial, loop.carried);
      flowEach(loop.next, loop.carried);
      flowEach(loop.carried, loop.results);
      steers = anyDepends(llvm::ArrayRef(op.operands).drop_back(passed)) ||
               anyDepends(llvm::ArrayRef(body.yields).drop_back(passed));
    } else {
      for (const Block &branch : op.regions)
        flowEach(branch.yields, op.results);
    }
    for (ValueId result : op.results)
      raise(depends[result], steers);
    for (const Block &region : op.regions)
      visit(region, isSteered || steers);
  }
};

} // namespace

void spreadDependence(const Program &program,
                      std::vector<Dependence> &buffers) {
  Spread(program, buffers).run();
}

} // namespace tilefuzz::oracle
