// The data flow of a program, as reducers and mutations see it.

#pragma once

#include "program/Program.h"

namespace tilefuzz::program {

bool isLoad(const Op &op);
/// A load, a store or an atomic. Its first operand is its address.
inline bool isAccess(const Op &op) { return isLoad(op) || writesMemory(op); }
inline bool hasCombiner(const Op &op) {
  return op.form() == OpForm::Combine || op.form() == OpForm::Scan;
}

/// Names an op in every copy of its program: a `for` by its counter, any other
/// op by its first result, or else by its address or its condition.
ValueId anchorOf(const Op &op);
/// Whether `op` is what became of `original` in a copy of its program.
bool isCopyOf(const Op &op, const Op &original);

/// Indexed by ValueId.
using ValueSet = std::vector<bool>;

class Graph {
public:
  /// `program` must outlive the graph.
  explicit Graph(const Program &program);

  /// Null for parameters and the arguments of regions.
  const Op *definition(ValueId value) const { return nodes[value].definition; }
  /// The counters of the loops that hold a value or an op, outermost first.
  /// That of a `while` is an i32 that it carries, if there is one.
  const Values &countersAround(ValueId value) const {
    return nodes[value].counters;
  }
  const Values &countersAround(const Op &op) const {
    return opCounters.at(&op);
  }
  /// What a value is made from in one step. For a loop's carried values and
  /// results, that is the initial and the yielded value. Nothing is made from
  /// the values in a combiner, which can be neither loaded nor stored.
  const Values &sources(ValueId value) const { return nodes[value].sources; }
  /// Whether the op that gives it is one of `countedOps`, and in no combiner.
  bool isCounted(ValueId value) const { return nodes[value].isCounted; }

  /// `roots` and everything that they are made from.
  ValueSet cone(llvm::ArrayRef<ValueId> roots) const;
  /// The parameter that a pointer or a window starts from.
  const Parameter &bufferOf(ValueId pointer) const;

  /// In program order, but for those in combiners, which come last.
  std::vector<ValueId> values;
  /// In program order. Atomics count as stores.
  std::vector<const Op *> accesses, stores, loops, branches, combines;
  /// The values worth a test of their own, last first: all that reach a store,
  /// but for those in addresses that are as short as plain ones.
  std::vector<ValueId> suspects;

private:
  struct Node {
    const Op *definition = nullptr;
    Values sources, counters;
    bool isCounted = false;
    /// Where the chain of first sources ends.
    ValueId origin = 0;
  };
  const Program &program;
  std::vector<Node> nodes;
  std::unordered_map<const Op *, Values> opCounters;

  void addBlock(const Block &block, const Values &counters);
  void addLoop(const Op &op, const Values &counters);
  void addBranches(const Op &op, const Values &counters);
  void addCombiner(const Block &combiner);
  void addValue(ValueId value, Node node);
  Values suspectOperands(const Op &access) const;
  void findSuspects();
};

} // namespace tilefuzz::program
