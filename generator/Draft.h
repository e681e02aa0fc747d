// A program under construction, whose latest ops can be taken back.

#pragma once

#include "generator/Preview.h"
#include "generator/Scope.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace tilefuzz::generator {

/// Whatever adds to a Draft may throw Rejected.
class Draft {
public:
  Draft(Dice &dice, const Style &style);

  Dice &dice;
  const Style &style;
  /// Its body stays empty until `finish`: the ops are in `scopes`.
  Program program;
  Preview preview;
  /// The kernel's body, then each open loop and branch.
  std::vector<Scope> scopes;
  /// By row of the rule table.
  std::vector<int> ruleWeights;

  /// A copy, since adding a value moves the types.
  Type typeOf(ValueId value) const { return program.typeOf(value); }
  DType dtypeOf(ValueId value) const { return program.typeOf(value).dtype; }
  Shape shapeOf(ValueId value) const { return program.typeOf(value).shape; }
  /// How many scopes are open around the value's definition.
  size_t depthOf(ValueId value) const;
  size_t depth() const { return scopes.size() - 1; }
  /// How many of the open scopes are loops.
  size_t loops() const;
  /// How often an op in the innermost scope runs, at most.
  int64_t repeats() const;

  /// True as often as the program's level of `theme`, times `factor`.
  bool wants(Theme theme, double factor = 1) {
    return dice.chance(style.level(theme) * factor);
  }

  /// Runs `build`. If that throws Rejected or adds an op that is undefined,
  /// takes back all that it added and returns false.
  bool attempt(llvm::function_ref<void()> build);

  /// Adds an op to the outermost scope that has its operands, unless an equal
  /// op is there already. Only addresses and masks leave a branch.
  ValueId emit(std::string_view name, OpKind kind, Values operands,
               Attributes attributes = {},
               const std::optional<Type> &stated = {});
  /// Adds a finished op to the innermost scope, and names its results.
  Values add(std::string_view name, Op op);
  void store(OpKind kind, Values operands, Attributes attributes = {});

  /// Puts a value in the pool.
  void offer(ValueId value);

  /// Opens a `for` or a `while`. `sweep.position` becomes the counter, which is
  /// returned.
  ValueId openLoop(OpKind kind, std::string_view counterName, Values bounds,
                   Sweep sweep);
  /// Adds a carried value to the innermost loop, and returns its argument.
  ValueId carry(std::string_view name, ValueId initial);
  void yield(ValueId argument, ValueId next);
  /// These close the innermost loop, and return the last values of `arguments`.
  /// A `while` runs if `go` is 1, and then as long as `again` is. Its counter
  /// is carried like any other value.
  Values closeFor(LoopOptions options, llvm::ArrayRef<ValueId> arguments);
  Values closeWhile(ValueId go, ValueId again, ValueId nextCounter,
                    llvm::ArrayRef<ValueId> arguments);

  /// The program without its dead code and its dropped input sets.
  Program finish() &&;

private:
  std::vector<uint8_t> depths;

  size_t depthFor(OpKind kind, llvm::ArrayRef<ValueId> operands) const;
  Values closeLoop(Values header, Block body, LoopOptions options,
                   llvm::ArrayRef<ValueId> arguments);
  void place(Op op, size_t depth);
  void setDepth(ValueId value, size_t depth);
  void requireAllowed(const Op &op);
};

} // namespace tilefuzz::generator
