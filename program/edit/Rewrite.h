// The few ways in which reducers and mutations change a copy of a program.

#pragma once

#include "program/Builder.h"
#include "program/edit/Graph.h"

namespace tilefuzz::program {

/// Visits each op, after the ops in its regions. What `visit` appends to
/// `before` takes its place ahead of the op, which goes if it returns false.
void rewriteOps(
    Block &block,
    llvm::function_ref<bool(Op &op, std::vector<Op> &before)> visit);

/// Calls `change` on the counterpart in `program` of `original`, an op of the
/// program that it was copied from. The builder inserts ahead of it.
void changeOp(Program &program, const Op &original,
              llvm::function_ref<void(Op &, Builder &)> change);

/// Replaces the counterpart of `original` by the ops that `replace` appends to
/// `before`, and its results by the values that it returns.
void replaceOp(
    Program &program, const Op &original,
    llvm::function_ref<Values(Op &, std::vector<Op> &before)> replace);

/// The builder inserts where `value` first becomes visible.
void insertAfter(Program &program, ValueId value,
                 llvm::function_ref<void(Builder &)> insert);

/// Visits every operand and yielded value.
void forEachUse(Block &block, llvm::function_ref<void(ValueId &)> visit);
void replaceUses(Program &program, ValueId from, ValueId to);

/// Replaces every use of `value` by what `make` builds from other values.
void replaceValue(Program &program, ValueId value,
                  llvm::function_ref<ValueId(Builder &)> make);
void replaceByConstant(Program &program, ValueId value, Bits bits);

/// Turns `op` into a `const` with the same result.
void makeConstant(Op &op, Bits bits);

/// Removes the ops that `isIdentity`, whose uses take their first operand.
void removeIdentities(Program &program,
                      llvm::function_ref<bool(const Op &)> isIdentity);

/// `dtypeOf` gives each value's new dtype, which is of the same kind.
void retype(Program &program, llvm::function_ref<DType(ValueId)> dtypeOf);

/// Old values and those that stand for them.
using Renaming = std::unordered_map<ValueId, ValueId>;
ValueId renamed(const Renaming &renaming, ValueId value);

/// A copy of `op` whose operands are renamed. It defines fresh values, which
/// join `renaming`.
Op cloneOp(Program &program, const Op &op, Renaming &renaming);

} // namespace tilefuzz::program
