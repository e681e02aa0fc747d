// Liveness, and the count of ops that rests on it.

#include "program/Analysis.h"

#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::program {

static bool isStore(const Op &op) {
  return op.kind == OpKind::Store || op.kind == OpKind::StoreBlock;
}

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
      bool needed = isStore(op) || llvm::any_of(op.results, [&](ValueId value) {
                      return live[value];
                    });
      if (op.kind == OpKind::For)
        needed = visitLoop(op, needed);
      else if (needed && passesOn(op))
        mark(op.operands);
      anyNeeded |= needed;
    }
    return anyNeeded;
  }

  bool visitLoop(const Op &op, bool needed) {
    ForOperands loop(op);
    for (auto [result, carried, initial, yielded] : llvm::zip_equal(
             op.results, loop.carried, loop.initial, loop.body.yields))
      if (live[result] || live[carried])
        mark({carried, initial, yielded});
    needed |= visit(loop.body);
    if (needed)
      mark({loop.from, loop.to, loop.step});
    return needed;
  }
};

} // namespace

std::vector<bool> liveValues(const Program &program) {
  return Liveness(program, [](const Op &) { return true; }).live;
}

static void removeDeadOps(Block &block, const std::vector<bool> &live) {
  for (Op &op : block.ops) {
    if (op.kind != OpKind::For)
      continue;
    Block &body = op.regions[0];
    for (size_t index = op.results.size(); index-- > 0;) {
      if (live[body.arguments[index + 1]])
        continue;
      op.results.erase(op.results.begin() + index);
      op.operands.erase(op.operands.begin() + index + 3);
      body.arguments.erase(body.arguments.begin() + index + 1);
      body.yields.erase(body.yields.begin() + index);
    }
    removeDeadOps(body, live);
  }
  std::erase_if(block.ops, [&](const Op &op) {
    return !isStore(op) && llvm::all_of(op.regions, [](const Block &body) {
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
  return llvm::is_contained({OpKind::AddPtr, OpKind::BlockPtr, OpKind::Advance},
                            op.kind);
}

std::vector<const Op *> countedOps(const Program &program) {
  std::vector<bool> live = liveValues(program);
  std::vector<bool> isData =
      Liveness(program, [](const Op &op) { return !makesAddress(op); }).live;
  auto isAddressArithmetic = [&](const Op &op) {
    if (op.results.size() != 1 || !live[op.result()] || isData[op.result()])
      return false;
    return llvm::is_contained(
               {OpForm::ProgramId, OpForm::Unary, OpForm::Binary, OpForm::Cast},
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
  return static_cast<int>(countedOps(program).size());
}

} // namespace tilefuzz::program
