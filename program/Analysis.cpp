// Liveness, and the count of ops that rests on it.

#include "program/Analysis.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::program {

std::vector<const Op *> definitions(const Program &program) {
  std::vector<const Op *> ops(program.values.size());
  walk(program.body, [&](const Op &op) {
    for (ValueId result : op.results)
      ops[result] = &op;
  });
  return ops;
}

namespace {

/// Marks the values that stores need, backwards, until nothing changes.
class Liveness {
public:
  using Filter = llvm::function_ref<bool(const Op &)>;

  /// The operands of an op for which `passesOn` is false are not marked.
  Liveness(const Program &program, Filter passesOn)
      : live(program.values.size()), passesOn(passesOn) {
    do {
      changed = false;
      visit(program.body);
    } while (changed);
  }

  std::vector<bool> live;

private:
  Filter passesOn;
  bool changed = false;

  void mark(llvm::ArrayRef<ValueId> values) {
    for (ValueId value : values) {
      changed |= !live[value];
      live[value] = true;
    }
  }

  /// Whether anything in the block is needed.
  bool visit(const Block &block) {
    bool anyNeeded = false;
    for (const Op &op : llvm::reverse(block.ops)) {
      bool needed =
          hasEffect(op) ||
          llvm::any_of(op.results, [&](ValueId value) { return live[value]; });
      if (isLoop(op))
        needed = visitLoop(op, needed);
      else if (op.kind == OpKind::If)
        needed = visitBranches(op, needed);
      else if (needed && passesOn(op))
        visitPlain(op);
      anyNeeded |= needed;
    }
    return anyNeeded;
  }

  bool visitLoop(const Op &op, bool needed) {
    Carries loop(op);
    for (auto [result, carried, initial, next] :
         llvm::zip_equal(loop.results, loop.carried, loop.initial, loop.next))
      if (live[result] || live[carried])
        mark({carried, initial, next});
    needed |= visit(op.regions[0]);
    if (needed) {
      // The bounds, or the first and the next condition.
      mark(llvm::ArrayRef(op.operands).drop_back(op.results.size()));
      mark(llvm::ArrayRef(op.regions[0].yields).drop_back(op.results.size()));
    }
    return needed;
  }

  bool visitBranches(const Op &op, bool needed) {
    for (const Block &branch : op.regions) {
      for (auto [result, yielded] : llvm::zip_equal(op.results, branch.yields))
        if (live[result])
          mark(yielded);
      needed |= visit(branch);
    }
    if (needed)
      mark(op.operands);
    return needed;
  }

  /// A combiner is needed as a whole.
  void visitPlain(const Op &op) {
    mark(op.operands);
    for (const Block &combiner : op.regions) {
      mark(combiner.yields);
      visit(combiner);
    }
  }
};

} // namespace

std::vector<bool> liveValues(const Program &program) {
  return Liveness(program, [](const Op &) { return true; }).live;
}

/// Drops result `index` of a loop or an `if`, with all that passes it on.
static void removeResult(Op &op, size_t index) {
  size_t fromEnd = op.results.size() - index;
  auto remove = [&](Values &values) { values.erase(values.end() - fromEnd); };
  for (Block &region : op.regions)
    remove(region.yields);
  if (isLoop(op)) {
    remove(op.operands);
    remove(op.regions[0].arguments);
  }
  remove(op.results);
}

static void removeDeadOps(Block &block, const std::vector<bool> &live) {
  for (Op &op : block.ops) {
    if (isLoop(op) || op.kind == OpKind::If)
      for (size_t index = op.results.size(); index-- > 0;)
        if (!live[isLoop(op) ? Carries(op).carried[index] : op.results[index]])
          removeResult(op, index);
    if (op.attributes.fetches && !live[op.result()]) {
      op.attributes.fetches = false;
      op.results.clear();
    }
    for (Block &region : op.regions)
      removeDeadOps(region, live);
  }
  std::erase_if(block.ops, [&](const Op &op) {
    return !hasEffect(op) && llvm::all_of(op.regions, [](const Block &body) {
      return body.ops.empty();
    }) && llvm::none_of(op.results, [&](ValueId value) { return live[value]; });
  });
}

void removeDeadCode(Program &program) {
  std::vector<bool> live = liveValues(program);
  removeDeadOps(program.body, live);
  std::erase_if(program.parameters, [&](const Parameter &parameter) {
    return !live[parameter.value];
  });
}

static bool makesAddress(const Op &op) {
  return llvm::is_contained(
      {OpKind::AddPtr, OpKind::BlockPtr, OpKind::Advance, OpKind::Descriptor},
      op.kind);
}

std::vector<const Op *> countedOps(const Program &program) {
  std::vector<bool> live = liveValues(program);
  std::vector<bool> isData =
      Liveness(program, [](const Op &op) { return !makesAddress(op); }).live;
  auto isAddressArithmetic = [&](const Op &op) {
    if (op.results.size() != 1 || !live[op.result()] || isData[op.result()])
      return false;
    return llvm::is_contained({OpForm::ProgramId, OpForm::Hint, OpForm::Unary,
                               OpForm::Binary, OpForm::Cast},
                              op.form()) &&
           isInteger(subjectDType(program, op));
  };
  std::vector<const Op *> counted;
  walk(program.body, [&](const Op &op) {
    bool isFree =
        llvm::is_contained({OpKind::Const, OpKind::Range, OpKind::Splat,
                            OpKind::Expand, OpKind::Broadcast},
                           op.kind);
    if (!isFree && !makesAddress(op) && !isAddressArithmetic(op))
      counted.push_back(&op);
  });
  return counted;
}

int countOps(const Program &program) {
  return program.source ? program.source->ops
                        : static_cast<int>(countedOps(program).size());
}

} // namespace tilefuzz::program
