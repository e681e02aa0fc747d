// Runs ops in one instance of the grid.

#pragma once

#include "oracle/Buffers.h"
#include "oracle/Evaluator.h"

#include <llvm/ADT/DenseSet.h>

namespace tilefuzz::oracle {

/// What all the instances of a launch share.
struct Grid {
  const program::Program &program;
  Contract contract;
  int64_t workLimit;
  int64_t work = 0;
  Buffers buffers;
  Observer observer;
  /// By ValueId, whether a `const` defined it.
  std::vector<bool> isConstant;
  Reading reading = Reading::Strict;
  /// As the function of that name says of the program.
  bool synchronizes = false;
  /// Whether a float zero times an undefined lane is zero, with a warning.
  bool zerosHideLanes = false;
  /// Whether an access or a bound has needed an undefined lane.
  bool metUndefinedLane = false;
  /// At most one for each op, which are `warned`.
  std::vector<program::Diagnostic> warnings;
  llvm::DenseSet<const program::Op *> warned;

  /// Counts the work of running `ops` that many `times`, apart from their
  /// loops' bodies and their branches. Throws InputError past the limit.
  void charge(llvm::ArrayRef<program::Op> ops, int64_t times);
};

class Instance {
public:
  /// `values` is indexed by ValueId, and gains the parameters.
  Instance(Grid &grid, int64_t index, std::vector<Tile> &values);

  /// The caller has charged for `ops`.
  Undefinedness run(llvm::ArrayRef<program::Op> ops);
  void enterLoop(const program::Op &loop);

private:
  Grid &grid;
  int64_t index;
  std::vector<Tile> &values;

  void define(const program::Op &op, program::ValueId value, Tile tile);
  void execute(const program::Op &op);
  void defineAll(const program::Op &op, llvm::ArrayRef<program::ValueId> ids,
                 std::vector<Tile> tiles);
  Undefinedness runOp(const program::Op &op);
  Undefinedness runFor(const program::Op &op);
  Undefinedness runWhile(const program::Op &op);
  Undefinedness runIf(const program::Op &op);
  bool holds(program::ValueId condition) const;
  std::vector<Tile> tilesOf(llvm::ArrayRef<program::ValueId> ids) const;
  program::Shape indicesOf(llvm::ArrayRef<program::ValueId> ids,
                           std::string_view role) const;
  Tile programId(int axis) const;
  Tile makeWindow(const program::Op &op) const;

  Tile accessMemory(const program::Op &op, const Access &access);
  Tile load(const program::Op &op);
  bool multiplyByZeros(const program::Op &op);
  void tick(const program::Op &op);

  // InstanceDiagnostics.cpp
  program::Diagnostic diagnose(const program::Op &op,
                               const UndefinedOp &cause) const;
  /// Throws `breach` under a strict reading.
  void warn(const program::Op &op, const std::optional<UndefinedOp> &breach,
            program::Diagnostic::Concern concern);
  /// Gives the result of `op` the breach behind its undefined lanes.
  void traceBreach(const program::Op &op, Tile &result);
  program::Diagnostic blame(const program::Op &op,
                            const UndefinedOp &cause) const;
};

} // namespace tilefuzz::oracle
