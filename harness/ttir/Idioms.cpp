// The patterns of `tl.flip` and of the standard reductions.

#include "harness/ttir/Idioms.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tilefuzz::harness::ttir {

using program::OpKind;

namespace {

/// `tl.flip` takes the bits of a tile, cuts the axis into extents of 2, and
/// swaps each pair by `y ^= xor_sum(y, axis)`.
class FlipFinder {
public:
  explicit FlipFinder(const ir::Module &module)
      : module(module), defining(definitions(module)) {}

  /// The flipped value and the axis, if `last` gives a flip's integers.
  std::optional<std::pair<ir::ValueId, int64_t>>
  find(const ir::Op &last) const {
    // A sort swaps single pairs.
    if (last.name == "arith.xori")
      if (std::optional<int64_t> axis = swappedAxis(last.results[0]);
          axis && shapeOf(last.results[0])[*axis] == 2)
        return std::pair(last.operands[0], *axis);
    if (last.name != "tt.reshape")
      return std::nullopt;
    const auto shape = shapeOf(last.results[0]);
    ir::ValueId value = last.operands[0];
    std::vector<int64_t> axes;
    while (std::optional<int64_t> axis = swappedAxis(value)) {
      if (!axes.empty() && *axis != axes.back() - 1)
        return std::nullopt;
      axes.push_back(*axis);
      value = defining[value]->operands[0];
    }
    const ir::Op *first = definedBy(value, "tt.reshape");
    if (!first || shapeOf(first->operands[0]) != shape)
      return std::nullopt;
    // An axis of extent 1 is cut into nothing.
    const auto cut = shapeOf(value);
    int64_t axis = axes.empty()
                       ? std::ranges::mismatch(shape, cut).in1 - shape.begin()
                       : axes.back();
    if (axis >= std::ssize(shape) || shape[axis] != int64_t(1) << axes.size())
      return std::nullopt;
    auto wanted = shape;
    wanted.insert(wanted.erase(&wanted[axis]), axes.size(), 2);
    if (cut != wanted)
      return std::nullopt;
    return std::pair(first->operands[0], axis);
  }

  const ir::Op *definedBy(ir::ValueId value, std::string_view name) const {
    const ir::Op *op = defining[value];
    return op && op->name == name ? op : nullptr;
  }

  const ir::Module &module;
  const std::vector<const ir::Op *> defining;

private:
  program::Shape shapeOf(ir::ValueId value) const {
    return ir::Shaped(module.typeOf(value)).shape;
  }

  std::optional<int64_t> swappedAxis(ir::ValueId value) const {
    const ir::Op *swap = definedBy(value, "arith.xori");
    if (!swap)
      return std::nullopt;
    ir::ValueId sum = swap->operands[1];
    for (const char *step : {"tt.broadcast", "tt.expand_dims", "tt.splat"})
      if (const ir::Op *op = definedBy(sum, step))
        sum = op->operands[0];
    const ir::Op *reduce = definedBy(sum, "tt.reduce");
    if (!reduce || reduce->operands != ir::Values{swap->operands[0]})
      return std::nullopt;
    const ir::Block &combiner = reduce->body();
    const ir::Op *step =
        definedBy(combiner.ops.back().operands[0], "arith.xori");
    return step && step->operands == combiner.arguments ? reduce->number("axis")
                                                        : std::nullopt;
  }
};

/// As `add($0, $1)`, with the operands of commutative ops in one order.
std::string spell(const program::Block &block, program::ValueId value,
                  int depth = 5) {
  if (const auto *argument = llvm::find(block.arguments, value);
      argument != block.arguments.end())
    return fmt::format("${}", argument - block.arguments.begin());
  auto op = llvm::find_if(block.ops, [&](const program::Op &each) {
    return llvm::is_contained(each.results, value);
  });
  if (op == block.ops.end() || depth == 0)
    return "?";
  std::vector<std::string> operands;
  for (program::ValueId operand : op->operands)
    operands.push_back(spell(block, operand, depth - 1));
  if (llvm::is_contained({OpKind::Add, OpKind::Min, OpKind::Max, OpKind::And,
                          OpKind::Or, OpKind::Eq},
                         op->kind))
    llvm::sort(operands);
  return fmt::format("{}({})", name(op->kind), fmt::join(operands, ","));
}

} // namespace

void recogniseFlips(ir::Module &module) {
  const ir::Module before = module;
  const FlipFinder finder(before);
  walk(module.root, [&](ir::Op &op) {
    bool restoresType = op.name == "tt.bitcast";
    const ir::Op *last = restoresType ? finder.defining[op.operands[0]] : &op;
    auto flip = last ? finder.find(*last) : std::nullopt;
    if (!flip)
      return;
    auto [source, axis] = *flip;
    if (restoresType) {
      const ir::Op *bits = finder.definedBy(source, "tt.bitcast");
      if (!bits ||
          module.typeOf(bits->operands[0]) != module.typeOf(op.results[0]))
        return;
      source = bits->operands[0];
    }
    op.name = "flip";
    op.operands = {source};
    op.properties = {{"axis", std::to_string(axis)}, {"pure", "true"}};
  });
}

std::optional<OpKind> recogniseCombiner(const program::Block &combiner) {
  static const std::map<std::string, OpKind> known = {
      {"add($0,$1)", OpKind::ReduceSum},
      {"max($0,$1)", OpKind::ReduceMax},
      {"min($0,$1)", OpKind::ReduceMin},
      // Triton's standard library.
      {"where(or(and(eq($0,$2),lt($1,$3)),gt($0,$2)),$0,$2);"
       "where(or(and(eq($0,$2),lt($1,$3)),gt($0,$2)),$1,$3)",
       OpKind::ArgMax},
      {"where(or(and(eq($0,$2),lt($1,$3)),lt($0,$2)),$0,$2);"
       "where(or(and(eq($0,$2),lt($1,$3)),lt($0,$2)),$1,$3)",
       OpKind::ArgMin},
      // Pallas.
      {"max($0,$2);where(gt($0,$2),$1,where(lt($0,$2),$3,min($1,$3)))",
       OpKind::ArgMax},
      {"min($0,$2);where(lt($0,$2),$1,where(gt($0,$2),$3,min($1,$3)))",
       OpKind::ArgMin},
  };
  std::vector<std::string> yields;
  for (program::ValueId yielded : combiner.yields)
    yields.push_back(spell(combiner, yielded));
  auto row = known.find(fmt::format("{}", fmt::join(yields, ";")));
  return row == known.end() ? std::nullopt : std::optional(row->second);
}

} // namespace tilefuzz::harness::ttir
