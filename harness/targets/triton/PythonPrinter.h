// The state of printing a kernel as Python, shared by the PrintPython*.cpp
// files.

#pragma once

#include "harness/targets/triton/Phrasing.h"

#include <llvm/ADT/BitVector.h>

namespace tilefuzz::harness::triton {

class PythonPrinter : Phrasing {
public:
  PythonPrinter(const program::Program &source, const Dialect &dialect)
      : Phrasing(source, dialect), isInScope(program.values.size(), true) {}

  std::string print();

private:
  using Op = program::Op;
  using Ops = llvm::ArrayRef<Op>;
  using Values = program::Values;
  /// The statement that leaves the function, for ops that run to its end and
  /// are in no loop or branch. Empty for all others.
  using Exit = std::string;

  /// The definitions of the functions that the kernel calls.
  std::string helpers;
  /// The parameters and the body of each, by its name.
  std::map<std::string, std::string> functions;
  std::map<std::pair<const Op *, std::string_view>, std::string> ownNames;
  /// False for a value whose variable is in another function than the one being
  /// printed.
  llvm::BitVector isInScope;

  // PrintPython.cpp
  void printLaunch();
  /// A name for something that belongs to `op` and is no value of the program.
  std::string nameFor(std::string_view role, const Op &op);
  /// With `isCalled`, the first op's call has been made already.
  void printOps(Ops ops, const Exit &exit = {}, bool isCalled = false);
  void printOp(const Op &op);
  void printGuard(const Op &op, const Exit &exit);
  bool printUpdate(const Op &op);
  void printCombining(const Op &op);

  // PrintPythonControl.cpp
  /// It ends by giving what the block yields to the variables `assigned`.
  void printBody(const program::Block &block, const std::string &assigned);
  void printLoop(const Op &op);
  void printFor(const Op &op, llvm::function_ref<void()> printTrip);
  std::optional<int64_t> constantOf(program::ValueId value) const;
  /// Where the loop ends at the latest, if the case says.
  std::optional<int64_t> furthestEnd(program::ValueId end, int64_t step) const;
  void printIf(const Op &op);
  bool printChoice(const Op &op);
  void printEarlyReturn(const Op &op, Ops rest, const Exit &exit);

  // PrintPythonCalls.cpp
  struct Inputs {
    Values arguments;
    /// The ops that the function repeats, in their order.
    std::vector<const Op *> repeated;
    /// The values that have a variable in the function.
    llvm::BitVector scope;
  };
  /// What `ops` and `returned` need from outside. With `onlyScalars`, nothing
  /// if some other value cannot be computed again.
  std::optional<Inputs> inputsOf(Ops ops, const Values &returned,
                                 bool onlyScalars) const;
  Values outputsOf(Ops ops) const;
  /// Defines a function, unless `op` has that very one, and gives its name.
  std::string define(std::string_view role, const Op &op,
                     const std::string &parameters, bool isInlined,
                     llvm::function_ref<void()> printSuite);
  /// Defines a function of `ops`, and gives the call. `way` is a word of
  /// `call`.
  std::string outline(std::string_view role, const Op &owner, Ops ops,
                      const Values &returned, std::string_view way);
  /// Prints the first of `ops` and as many more as its advice asks for, as a
  /// call. Gives their number, which is 0 where the advice does not fit.
  size_t printCall(Ops ops);
  void printCallOf(std::string_view role, Ops run, std::string_view way);
  bool printMap(const Op &op);
};

} // namespace tilefuzz::harness::triton
