// Mutations that change one op in place.

#include "generator/mutations/Mutations.h"

#include <llvm/ADT/Sequence.h>

#include <limits>

namespace tilefuzz::generator {

static void collectOps(Block &block, std::vector<Op *> &ops) {
  for (Op &op : block.ops) {
    ops.push_back(&op);
    if (!hasCombiner(op))
      for (Block &region : op.regions)
        collectOps(region, ops);
  }
}

Op &Site::pickOp(llvm::function_ref<bool(const Op &)> fits) {
  std::vector<Op *> ops;
  collectOps(program.body, ops);
  return *pickIf(ops, [&](const Op *op) { return fits(*op); });
}

static bool computesData(const Site &site, const Op &op) {
  return !op.results.empty() && site.graph.isCounted(op.results[0]);
}

void swapOp(Site &site) {
  using enum OpForm;
  Op &op = site.pickOp([&](const Op &op) {
    return (op.form() == Atomic && isInteger(subjectDType(site.program, op))) ||
           (computesData(site, op) &&
            llvm::is_contained({Unary, Binary, Compare, Reduce, ArgReduce},
                               op.form()));
  });
  op.kind =
      site.pickIf(opTable,
                  [&](const OpInfo &row) {
                    return row.form == op.form() && row.kind != op.kind &&
                           !needsOrder(Op{row.kind}) &&
                           row.dtypes.contains(subjectDType(site.program, op));
                  })
          .kind;
}

void swapOperands(Site &site) {
  using enum OpForm;
  Op &op = site.pickOp([&](const Op &op) {
    return computesData(site, op) &&
           llvm::is_contained({Binary, Compare, Where, Join, Dot}, op.form());
  });
  int first = op.form() == Where ? 1 : 0;
  std::swap(op.operands[first], op.operands[first + 1]);
}

void rewire(Site &site) {
  Op &op = site.pickOp([&](const Op &op) {
    return computesData(site, op) && !isLoad(op) && !op.operands.empty();
  });
  ValueId &operand = op.operands[site.dice.below(op.operands.size())];
  auto earlier = llvm::ArrayRef(site.graph.values).take_until([&](ValueId id) {
    return id == op.results[0];
  });
  operand = site.pickIf(earlier, [&](ValueId value) {
    return value != operand &&
           site.before.typeOf(value) == site.before.typeOf(operand);
  });
}

void bypass(Site &site) {
  ValueId value = site.pickValue([](const Type &) { return true; });
  replaceUses(site.program, value,
              site.pickIf(site.graph.sources(value), [&](ValueId source) {
                return site.before.typeOf(source) == site.before.typeOf(value);
              }));
}

void changeConstant(Site &site) {
  static constexpr double inf = std::numeric_limits<double>::infinity();
  Op &op = site.pickOp([](const Op &op) { return op.kind == OpKind::Const; });
  DType dtype = site.program.typeOf(op.result()).dtype;
  Bits &bits = op.attributes.literal;
  if (isFloat(dtype))
    bits = encodeFloat(dtype,
                       site.dice.pick({0.0, -0.0, 1.0, -1.0, 0.5, 3.0, -inf}));
  else
    bits = encodeInteger(
        dtype, static_cast<int64_t>(bits + site.dice.pick({-2, -1, 1, 2})));
}

/// It keeps its types only along another axis of the same extent, or for an op
/// that keeps its shape.
void changeAxis(Site &site) {
  using enum OpForm;
  Op &op = site.pickOp([&](const Op &op) {
    return computesData(site, op) &&
           llvm::is_contained(
               {Reduce, ArgReduce, Combine, Scan, Flip, Gather, Transpose},
               op.form()) &&
           site.program.typeOf(op.operands[0]).rank() > 1;
  });
  site.dice.shuffle(op.attributes.order);
  if (op.form() != Transpose)
    op.attributes.axis =
        site.pickIf(llvm::seq(site.program.typeOf(op.operands[0]).rank()),
                    [&](int axis) { return axis != op.attributes.axis; });
}

/// An op of more or fewer operands, which are drawn from the old ones.
void changeArity(Site &site) {
  static constexpr std::array forms = {OpForm::Unary, OpForm::Binary,
                                       OpForm::Ternary};
  Op &op = site.pickOp([&](const Op &op) {
    return computesData(site, op) && llvm::is_contained(forms, op.form());
  });
  size_t arity = site.dice.pick({1, 2, 3, 3});
  op.kind =
      site.pickIf(opTable,
                  [&](const OpInfo &row) {
                    return row.form == forms[arity - 1] &&
                           !isLibrary(row.kind) &&
                           row.dtypes.contains(subjectDType(site.program, op));
                  })
          .kind;
  while (op.operands.size() < arity)
    op.operands.push_back(site.dice.pickFrom(op.operands));
  site.dice.shuffle(op.operands);
  op.operands.truncate(arity);
}

/// Most ops have a fold for an operand that is a constant.
void makeUniform(Site &site) {
  ValueId value = site.pickValue([](const Type &) { return true; });
  DType dtype = site.before.typeOf(value).dtype;
  double number = dtype == DType::I1 ? site.dice.pick({0, 1})
                                     : site.dice.pick({0, 1, 1, 2, 3});
  replaceByConstant(site.program, value, encodeNumber(dtype, number));
}

static void changeLoop(LoopOptions &loop, Dice &dice) {
  switch (dice.below(3)) {
  case 0:
    loop.stages = dice.pick({0, 1, 2, 3, 5});
    break;
  case 1:
    loop.unroll = dice.pick({1, 2, 3, 4});
    break;
  default:
    loop.flatten = !loop.flatten;
  }
}

void changeOption(Site &site) {
  using enum OpKind;
  Op &op = site.pickOp([](const Op &op) {
    return llvm::is_contained({For, Dot, Cast, Scan, LoadBlock}, op.kind);
  });
  Attributes &options = op.attributes;
  if (op.kind == For)
    changeLoop(options.loop, site.dice);
  else if (op.kind == Dot)
    options.precision = site.dice.pick({Precision::Ieee, Precision::Tf32});
  else if (op.kind == Cast)
    options.rounding =
        site.dice.pick({Rounding::Nearest, Rounding::TowardZero});
  else if (op.kind == Scan)
    options.reverse = !options.reverse;
  else if (!options.checkedAxes.empty())
    options.padding = site.dice.pick({Padding::Zero, Padding::NaN});
}

} // namespace tilefuzz::generator
