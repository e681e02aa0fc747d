// The data flow of a program, as the reducers see it.

#pragma once

#include "program/Program.h"

namespace tilefuzz::harness::minimizer {

using namespace program;

bool isLoad(const Op &op);
bool isStore(const Op &op);
/// A load or a store. Its first operand is its address.
inline bool isAccess(const Op &op) { return isLoad(op) || isStore(op); }

/// Names an op in every copy of its program: a loop by its counter, a store by
/// its address, any other op by its result.
ValueId anchorOf(const Op &op);

/// Indexed by ValueId.
using ValueSet = std::vector<bool>;

class Graph {
public:
  /// `program` must outlive the graph.
  explicit Graph(const Program &program);

  /// Null for parameters, counters and carried values.
  const Op *definition(ValueId value) const { return nodes[value].definition; }
  /// The counters of the loops that hold a value or an op, outermost first.
  const Values &countersAround(ValueId value) const {
    return nodes[value].counters;
  }
  const Values &countersAround(const Op &op) const {
    return opCounters.at(&op);
  }
  /// What a value is made from in one step. For a loop's carried values and
  /// results, that is the initial and the yielded value.
  const Values &sources(ValueId value) const { return nodes[value].sources; }
  /// Whether the op that gives it is one of `countedOps`.
  bool isCounted(ValueId value) const { return nodes[value].isCounted; }

  /// `roots` and everything that they are made from.
  ValueSet cone(llvm::ArrayRef<ValueId> roots) const;
  /// The parameter that a pointer or a block pointer starts from.
  const Parameter &bufferOf(ValueId pointer) const;

  /// These are in program order.
  std::vector<ValueId> values;
  std::vector<const Op *> accesses, stores, loops;
  /// The values worth a test of their own, last first: all that reach a store,
  /// but for those in addresses that are as short as plain ones.
  std::vector<ValueId> suspects;

private:
  struct Node {
    const Op *definition = nullptr;
    Values sources, counters;
    bool isCounted = false;
  };
  const Program &program;
  std::vector<Node> nodes;
  std::unordered_map<const Op *, Values> opCounters;

  void addBlock(const Block &block, const Values &counters);
  void addLoop(const Op &op, Values counters);
  void addValue(ValueId value, Node node);
  Values suspectOperands(const Op &access) const;
  void findSuspects();
};

} // namespace tilefuzz::harness::minimizer
