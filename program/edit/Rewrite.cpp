// Inserts, replaces, removes and copies ops.

#include "program/edit/Rewrite.h"

namespace tilefuzz::program {

void rewriteOps(Block &block,
                llvm::function_ref<bool(Op &, std::vector<Op> &)> visit) {
  std::vector<Op> ops;
  ops.reserve(block.ops.size());
  for (Op &op : block.ops) {
    for (Block &region : op.regions)
      rewriteOps(region, visit);
    if (visit(op, ops))
      ops.push_back(std::move(op));
  }
  block.ops = std::move(ops);
}

void changeOp(Program &program, const Op &original,
              llvm::function_ref<void(Op &, Builder &)> change) {
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    if (isCopyOf(op, original)) {
      Builder builder(program, before);
      change(op, builder);
    }
    return true;
  });
}

void replaceOp(Program &program, const Op &original,
               llvm::function_ref<Values(Op &, std::vector<Op> &)> replace) {
  Renaming results;
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &before) {
    if (!isCopyOf(op, original))
      return true;
    Values replacements = replace(op, before);
    for (auto [result, value] : llvm::zip_equal(op.results, replacements))
      results[result] = value;
    return false;
  });
  forEachUse(program.body, [&](ValueId &use) { use = renamed(results, use); });
}

void insertAfter(Program &program, ValueId value,
                 llvm::function_ref<void(Builder &)> insert) {
  Block *home = &program.body;
  size_t position = 0;
  auto search = [&](Block &block) {
    if (llvm::is_contained(block.arguments, value))
      home = &block;
    for (auto [index, op] : llvm::enumerate(block.ops))
      if (llvm::is_contained(op.results, value))
        std::tie(home, position) = std::pair(&block, index + 1);
  };
  search(program.body);
  walk(program.body, [&](Op &op) { llvm::for_each(op.regions, search); });

  std::vector<Op> ops;
  Builder builder(program, ops);
  insert(builder);
  home->ops.insert(home->ops.begin() + position, ops.begin(), ops.end());
}

void forEachUse(Block &block, llvm::function_ref<void(ValueId &)> visit) {
  walk(block, [&](Op &op) {
    llvm::for_each(op.operands, visit);
    for (Block &region : op.regions)
      llvm::for_each(region.yields, visit);
  });
}

void replaceUses(Program &program, ValueId from, ValueId to) {
  forEachUse(program.body, [&](ValueId &use) {
    if (use == from)
      use = to;
  });
}

void replaceValue(Program &program, ValueId value,
                  llvm::function_ref<ValueId(Builder &)> make) {
  ValueId replacement = value;
  insertAfter(program, value,
              [&](Builder &builder) { replacement = make(builder); });
  replaceUses(program, value, replacement);
}

void replaceByConstant(Program &program, ValueId value, Bits bits) {
  Type type = program.typeOf(value);
  replaceValue(program, value, [&](Builder &builder) {
    return builder.emit(OpKind::Const, {}, {.literal = bits}, type);
  });
}

void makeConstant(Op &op, Bits bits) {
  op = {.kind = OpKind::Const,
        .attributes = {.literal = bits},
        .results = op.results};
}

ValueId renamed(const Renaming &renaming, ValueId value) {
  auto found = renaming.find(value);
  return found == renaming.end() ? value : found->second;
}

void removeIdentities(Program &program,
                      llvm::function_ref<bool(const Op &)> isIdentity) {
  Renaming renaming;
  rewriteOps(program.body, [&](Op &op, std::vector<Op> &) {
    if (!isIdentity(op))
      return true;
    renaming[op.result()] = renamed(renaming, op.operands[0]);
    return false;
  });
  forEachUse(program.body, [&](ValueId &use) { use = renamed(renaming, use); });
}

Op cloneOp(Program &program, const Op &op, Renaming &renaming) {
  auto use = [&](ValueId &value) { value = renamed(renaming, value); };
  auto define = [&](ValueId &value) {
    ValueId fresh =
        program.addValue(program.typeOf(value), program.values[value].name);
    value = renaming[value] = fresh;
  };
  Op clone = op;
  llvm::for_each(clone.operands, use);
  for (Block &region : clone.regions) {
    llvm::for_each(region.arguments, define);
    for (Op &inner : region.ops)
      inner = cloneOp(program, inner, renaming);
    llvm::for_each(region.yields, use);
  }
  llvm::for_each(clone.results, define);
  return clone;
}

static Bits convert(Bits bits, DType from, DType to) {
  return isFloat(from) ? encodeFloat(to, decodeFloat(from, bits))
                       : encodeInteger(to, decodeInteger(from, bits));
}

void retype(Program &program, llvm::function_ref<DType(ValueId)> dtypeOf) {
  auto convertFor = [&](ValueId value, Bits &bits) {
    bits = convert(bits, program.typeOf(value).dtype, dtypeOf(value));
  };
  for (Parameter &parameter : program.parameters)
    for (Recipe &recipe : parameter.recipes)
      for (Bits &bits : recipe.literals)
        convertFor(parameter.value, bits);
  walk(program.body, [&](Op &op) {
    if (op.kind == OpKind::Const)
      convertFor(op.result(), op.attributes.literal);
  });
  for (auto [id, value] : llvm::enumerate(program.values))
    value.type.dtype = dtypeOf(id);
  removeIdentities(program, [&](const Op &op) {
    return (op.kind == OpKind::Cast || op.kind == OpKind::Bitcast) &&
           program.typeOf(op.operands[0]) == program.typeOf(op.result());
  });
}

} // namespace tilefuzz::program
