// Removes what no effect needs.

#include "harness/ttir/ir/Edits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace tilefuzz::harness::ttir::ir {

bool endsBlock(const Op &op) {
  return !op.successors.empty() || op.name == "scf.condition" ||
         op.name.ends_with("yield") || op.name.ends_with("return");
}

bool isPure(const Op &op) {
  static const llvm::StringSet<> dialects = {"arith", "math", "ub", "scf"};
  static const llvm::StringSet<> ops = {
      // Triton IR.
      "addptr", "advance", "bitcast", "broadcast", "cat", "clampf",
      "descriptor_gather", "descriptor_load", "dot", "dot_scaled",
      "expand_dims", "fp_to_fp", "gather", "get_num_programs", "get_program_id",
      "histogram", "int_to_ptr", "join", "load", "make_range",
      "make_tensor_descriptor", "make_tensor_ptr", "mulhiui", "precise_divf",
      "precise_sqrt", "ptr_to_int", "reduce", "reduce.return", "reshape",
      "scan", "scan.return", "splat", "split", "trans", "unsplat",
      // TritonGPU IR.
      "convert_layout", "local_alloc", "local_load", "memdesc_index",
      "memdesc_subview", "memdesc_trans", "warp_group_dot"};
  auto [dialect, name] = llvm::StringRef(op.name).split('.');
  return dialects.contains(dialect) || ops.contains(name) ||
         op.find("pure") == "true";
}

namespace {

/// Whether each result of the op is needed, or not, on its own.
bool passesValuesOn(const Op &op) {
  return op.name == "scf.for" || op.name == "scf.if";
}

class Sweeper {
public:
  explicit Sweeper(const Module &module) : live(module.values.size()) {}

  void sweep(Op &function) {
    do {
      changed = false;
      for (const Block &block : function.regions[0])
        visit(block.ops);
    } while (changed);
    walkBlocks(function, [&](Block &block) {
      std::erase_if(block.ops, [&](const Op &op) { return !isNeeded(op); });
      for (Op &op : block.ops)
        if (passesValuesOn(op))
          dropDeadResults(op);
    });
  }

private:
  std::vector<bool> live;
  bool changed = false;

  void mark(llvm::ArrayRef<ValueId> values) {
    for (ValueId value : values) {
      changed |= !live[value];
      live[value] = true;
    }
  }

  bool isNeeded(const Op &op) const {
    bool hasEffect = false;
    walk(op, [&](const Op &inner) { hasEffect |= !isPure(inner); });
    return hasEffect || endsBlock(op) ||
           llvm::any_of(op.results, [&](ValueId value) { return live[value]; });
  }

  void visit(llvm::ArrayRef<Op> ops) {
    for (const Op &op : llvm::reverse(ops)) {
      if (!isNeeded(op))
        continue;
      if (passesValuesOn(op)) {
        visitPassing(op);
        continue;
      }
      mark(op.operands);
      for (const Region &region : op.regions)
        for (const Block &block : region)
          visit(block.ops);
    }
  }

  void visitPassing(const Op &op) {
    bool isLoop = op.name == "scf.for";
    mark(llvm::ArrayRef(op.operands).take_front(isLoop ? 3 : 1));
    for (auto [index, result] : llvm::enumerate(op.results)) {
      if (isLoop && (live[result] || live[op.body().arguments[index + 1]]))
        mark({result, op.operands[index + 3]});
      for (const Region &region : op.regions)
        if (live[result])
          mark(region.front().ops.back().operands[index]);
    }
    for (const Region &region : op.regions)
      for (const Block &block : region)
        visit(llvm::ArrayRef(block.ops).drop_back());
  }

  void dropDeadResults(Op &op) const {
    for (size_t index = op.results.size(); index-- > 0;) {
      if (live[op.results[index]])
        continue;
      size_t fromEnd = op.results.size() - index;
      auto drop = [&](Values &values) { values.erase(values.end() - fromEnd); };
      for (Region &region : op.regions)
        drop(region.front().ops.back().operands);
      if (op.name == "scf.for") {
        drop(op.operands);
        drop(op.body().arguments);
      }
      drop(op.results);
    }
  }
};

} // namespace

void sweep(Module &module) {
  std::vector<Op> &functions = module.root.body().ops;
  for (Op &function : functions)
    if (function.name == "tt.func")
      Sweeper(module).sweep(function);
  for (bool again = true; again;) {
    llvm::StringSet<> called = {module.entry()->word("sym_name")};
    walk(module.root, [&](const Op &op) { called.insert(op.word("callee")); });
    again = std::erase_if(functions, [&](const Op &op) {
      return op.name == "tt.func" && !called.contains(op.word("sym_name"));
    });
  }
}

} // namespace tilefuzz::harness::ttir::ir
