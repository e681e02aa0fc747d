// Rules that give edge values straight to ops and casts. Elsewhere such values
// are mostly scaled or summed away before they reach a rare op.

#include "generator/Emit.h"
#include "generator/Frames.h"
#include "generator/Operands.h"
#include "generator/Quality.h"
#include "generator/rules/Rules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace tilefuzz::generator::rules {

using enum OpKind;

/// Enough elements to hold every kind of edge value, and few for each thread.
static ValueId loadEdges(Draft &draft, DType dtype) {
  Shape shape = drawShapeOf(draft, drawExtent(draft, 64, 256));
  return loadOperand(draft, Type::number(dtype, shape));
}

static Values drawOperands(Draft &draft, const OpInfo &op, ValueId x) {
  Type type = draft.typeOf(x);
  if (op.kind == Clamp) {
    ValueId bound = draft.dice.chance(0.5)
                        ? constant(draft, type, 10)
                        : load(draft, type, {.role = Role::Positive});
    return {x, apply(draft, Neg, {bound}), bound};
  }
  // Half of the functions take no negative number.
  Values operands = {x};
  if (draft.dice.chance(0.3)) {
    operands[0] = apply(draft, Abs, {x});
    draft.offer(operands[0]);
  }
  size_t arity = op.form == OpForm::Unary     ? 1
                 : op.form == OpForm::Ternary ? 3
                                              : 2;
  while (operands.size() < arity) {
    if (draft.dice.chance(0.5))
      operands.push_back(loadOperand(draft, type));
    else if (draft.dice.chance(0.5))
      operands.push_back(drawEdgeConstant(draft, type));
    else
      operands.push_back(constant(
          draft, type,
          isFloat(type.dtype) ? draft.dice.pick({0.25, 0.5, 2.0, -1.0}) : 2));
  }
  if (draft.dice.chance(0.25))
    draft.dice.shuffle(operands);
  return operands;
}

/// Several ops, each as likely as any other, on one tile.
void applyAtEdges(Draft &draft, OpKind) {
  using enum DType;
  DType dtype = draft.dice.pick({F32, F32, F32, F32, F32, F32, F64, F64, F16,
                                 BF16, I8, U8, I16, U16, I32, U32, I64, U64});
  auto ops = llvm::filter_to_vector(opTable, [&](const OpInfo &op) {
    return llvm::is_contained({OpForm::Unary, OpForm::Binary, OpForm::Ternary,
                               OpForm::Compare},
                              op.form) &&
           op.dtypes.contains(dtype);
  });
  ValueId x = loadEdges(draft, dtype);
  for (int tries = 0; tries < 8; ++tries) {
    OpInfo op = draft.dice.pickFrom(ops);
    draft.attempt([&] {
      deliver(draft, apply(draft, op.kind, drawOperands(draft, op, x)));
    });
  }
}

/// Compilers fold two casts into one, and compute in the narrower dtype what
/// stands between them. The dtypes are any, and not the program's few.
void castInChains(Draft &draft, OpKind) {
  auto drawAny = [&] {
    return draft.dice
        .pickFrom(llvm::filter_to_vector(
            dtypeTable, [](auto &row) { return row.dtype != DType::I1; }))
        .dtype;
  };
  ValueId x = loadEdges(draft, drawAny());
  for (int chains = 0; chains < 5; ++chains)
    draft.attempt([&] {
      // Kernels compute in these two, so most folds are written for them.
      DType middle = draft.dice.pick({DType::F32, DType::I32, drawAny()});
      ValueId y = convert(draft, x, middle);
      if (draft.dice.chance(0.3) && !isFp8(middle)) {
        ValueId other =
            convert(draft, loadOperand(draft, draft.typeOf(x)), middle);
        y = apply(draft, draft.dice.pick({Add, Mul, Mul, Max}), {y, other});
      }
      deliver(draft, convert(draft, y, drawAny()));
    });
}

} // namespace tilefuzz::generator::rules
