// The state of the printer: the text so far, and the layout of each tile.
//
// Gluon shares most expressions with Triton, so they come from that printer.

#pragma once

#include "harness/targets/gluon/Dialect.h"
#include "harness/targets/gluon/Dots.h"
#include "harness/targets/triton/PythonExpressions.h"

namespace tilefuzz::harness::gluon {

class Writer : triton::PythonExpressions {
public:
  Writer(const program::Program &prepared, Arch arch, const Dialect &gluon);

  std::string print();

private:
  using Op = program::Op;
  using ValueId = program::ValueId;

  /// A layout as the kernel knows it.
  struct Placement {
    /// A constant, or the layout of a variable. Empty for a scalar.
    std::string python;
    /// None where Gluon infers it.
    std::optional<Layout> layout;
  };

  const Machine machine;
  const Dialect gluon;
  /// By value.
  std::vector<Placement> placements;
  /// The layout in which its first user would like a value to be made.
  std::map<ValueId, Layout> wishes;
  /// Each one's name and expression.
  std::vector<std::pair<std::string, std::string>> constants;
  /// By a value's name, its name before its layout was set.
  std::map<std::string, std::string> unplaced;
  std::set<std::string> usedNames;
  std::map<const Op *, std::string> combiners;

  // Printer.cpp: the module, and control flow.
  std::string freshName(std::string_view role);
  std::string constant(const std::string &expression);
  void printOps(const program::Block &block);
  void printBarrier();
  void printLoop(const Op &op, const Plan &plan);
  void printIf(const Op &op, const Plan &plan);
  void printSuite(const program::Block &block,
                  llvm::ArrayRef<ValueId> receivers,
                  const std::string &condition = "");

  // PrintTiles.cpp: each op in its layout.
  Placement place(const Layout &layout);
  std::optional<Layout> fitted(const std::optional<Layout> &layout,
                               const program::Shape &shape) const;
  Placement placeOrPlain(const std::optional<Layout> &layout,
                         const program::Shape &shape);
  Placement inferredFor(ValueId value) const;
  /// The expression for `value`, converted if it must be.
  std::string in(ValueId value, const Placement &placement) const;
  /// For an op whose operands suggest none.
  Layout fallbackFor(const Op &op) const;
  void gatherWishes();
  Placement placementFor(const Op &op, const Plan &plan);
  Placement placementOfResult(const Op &op, ValueId result,
                              const Placement &working);
  /// Whether Gluon is left to infer the op's layout from that of its result.
  bool isAutomatic(const Op &op, const Plan &plan) const;
  void printOp(const Op &op, const Plan &plan);
  std::string tileExpression(const Op &op, const Plan &plan,
                             const Placement &working);

  // PrintShared.cpp: the passage through shared memory.
  bool copiesAsynchronously(const Op &op, const Plan &plan) const;
  std::string allocate(const SharedLayout &layout, const program::Type &tile,
                       int slot = 0);
  void printWrite(const std::string &buffer, const std::string &tile,
                  const program::Type &held, const Plan &plan, bool mirrors);
  void printPassage(const Op &op, const Plan &plan);
  void printReload(ValueId value, const std::string &buffer, const Plan &plan,
                   std::optional<int> halves, bool mirrors);

  // PrintDots.cpp.
  void printDot(const Op &op, const Plan &plan);
  void printTensorMemoryDot(const Op &op, const Layout &accumulator,
                            const std::string &factors);
};

/// As a Python list.
template <typename Range>
std::string listOf(const Range &items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

inline std::string_view pythonOf(program::DType dtype) {
  return triton::namesOf(dtype).python;
}

} // namespace tilefuzz::harness::gluon
