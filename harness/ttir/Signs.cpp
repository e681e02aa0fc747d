// Joins the values that must share a type, and lets their ops vote on its sign.

#include "harness/ttir/Signs.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::harness::ttir {

using llvm::StringRef;

std::optional<bool> readsUnsigned(const ir::Op &op) {
  StringRef name = op.name;
  // MLIR numbers the predicates eq, ne, four signed ones, four unsigned ones.
  if (int64_t predicate = op.number("predicate").value_or(0);
      name == "arith.cmpi" && predicate > 1)
    return predicate > 5;
  // Triton numbers max and min 6 and 7, and their unsigned forms 8 and 9.
  if (int64_t kind = op.number("atomic_rmw_op").value_or(0);
      kind >= 6 && kind <= 9)
    return kind > 7;
  if (name.ends_with("ui") || name == "arith.uitofp")
    return true;
  if (name.ends_with("si") || name == "arith.sitofp" || name == "math.absi")
    return false;
  return std::nullopt;
}

namespace {

/// A pointer's sign cannot be cast away.
constexpr int decisive = 1 << 20;

class Election {
public:
  explicit Election(const ir::Module &module)
      : module(module), defining(definitions(module)),
        classes(module.values.size()), votes(module.values.size()) {}

  void vote(ir::ValueId value, bool isUnsigned, int weight = 1) {
    votes[value] += isUnsigned ? weight : -weight;
  }

  void visit(const ir::Op &op) {
    if (std::optional<bool> isUnsigned = readsUnsigned(op))
      vote(StringRef(op.name).starts_with("arith.fpto") ? op.results[0]
                                                        : op.operands[0],
           *isUnsigned, op.name == "tt.atomic_rmw" ? decisive : 1);
    if (op.name == "tt.make_tensor_descriptor")
      vote(op.operands[0],
           StringRef(module.typeOf(op.results[0])).contains("xui"), decisive);
    if (op.name == "tt.make_range" || op.name == "tt.get_program_id")
      vote(op.results[0], false);
    if (op.name == "tt.dot" || op.name == "tt.histogram")
      for (ir::ValueId operand : op.operands)
        vote(operand, false);
    if (op.name == "tt.dot_scaled")
      for (ir::ValueId operand : op.operands)
        vote(operand, true);
    if (op.regions.empty())
      joinPlain(op);
    else
      joinRegions(op);
  }

  std::vector<bool> count() {
    std::vector<int64_t> totals(votes.size());
    for (auto [value, own] : llvm::enumerate(votes))
      totals[classes.findLeader(value)] += own;
    std::vector<bool> isUnsigned(votes.size());
    for (size_t value = 0; value < votes.size(); ++value)
      isUnsigned[value] = totals[classes.findLeader(value)] > 0;
    return isUnsigned;
  }

private:
  const ir::Module &module;
  std::vector<const ir::Op *> defining;
  llvm::IntEqClasses classes;
  std::vector<int64_t> votes;

  /// A constant is made anew in the type of each use.
  void join(ir::ValueId one, ir::ValueId other) {
    auto isConstant = [&](ir::ValueId value) {
      return defining[value] && defining[value]->name == "arith.constant";
    };
    if (!isConstant(one) && !isConstant(other))
      classes.join(one, other);
  }

  /// Pairs them off from their ends.
  void joinEach(const ir::Values &some, const ir::Values &others) {
    for (auto [one, other] :
         llvm::zip(llvm::reverse(some), llvm::reverse(others)))
      join(one, other);
  }

  /// The front end writes a change of sign as `arith.bitcast`.
  void joinPlain(const ir::Op &op) {
    StringRef name = op.name;
    if (op.operands.empty() || name.starts_with("scf.") ||
        name.ends_with(".return") || name.contains("bitcast") ||
        name.contains("ext") || name.contains("trunc") || name.contains("fp"))
      return;
    llvm::ArrayRef<ir::ValueId> alike = op.operands;
    if (name == "arith.select")
      alike = alike.drop_front();
    else if (name.ends_with("store") || name == "tt.atomic_rmw" ||
             name == "tt.descriptor_reduce" || name == "tt.join")
      alike = alike.take_front(2);
    else if (name.starts_with("tt.") && name != "tt.atomic_cas")
      alike = alike.take_front();
    for (ir::ValueId operand : alike) {
      join(operand, alike.front());
      for (ir::ValueId result : op.results)
        if (!name.contains("cmp"))
          join(operand, result);
    }
  }

  void joinRegions(const ir::Op &op) {
    if (op.name == "scf.while") {
      joinEach(op.operands, op.body(0).arguments);
      joinEach(op.body(1).ops.back().operands, op.body(0).arguments);
      joinEach(op.body(0).ops.back().operands, op.results);
      joinEach(op.body(1).arguments, op.results);
      return;
    }
    if (op.name != "scf.if")
      joinEach(op.operands, op.results);
    for (const ir::Region &region : op.regions)
      for (const ir::Block &block : region) {
        joinEach(block.arguments, op.results);
        if (!block.ops.empty())
          joinEach(block.ops.back().operands, op.results);
        if (op.name == "tt.reduce" || op.name == "tt.scan")
          for (auto [argument, result] : llvm::zip(block.arguments, op.results))
            join(argument, result);
      }
  }
};

} // namespace

std::vector<bool> chooseSigns(const ir::Module &module,
                              const ImportOptions &options) {
  Election election(module);
  const ir::Op &kernel = *module.entry();
  for (auto [argument, dtype] :
       llvm::zip(kernel.body().arguments, options.dtypes))
    if (dtype)
      election.vote(argument, isUnsigned(*dtype), 2);
  for (ir::ValueId argument : kernel.body().arguments)
    if (StringRef type = module.typeOf(argument);
        type.starts_with("!tt.tensordesc"))
      election.vote(argument, type.contains("xui"), decisive);
  walk(kernel, [&](const ir::Op &op) { election.visit(op); });
  return election.count();
}

} // namespace tilefuzz::harness::ttir
