// Runs ops in one instance of the grid.

#pragma once

#include "oracle/Buffers.h"
#include "oracle/Evaluator.h"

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

  /// Counts the work of running `ops` that many `times`, apart from the bodies
  /// of their loops. Throws InputError past the limit.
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
  Undefinedness runLoop(const program::Op &op);
  void beginTrip(const program::Op &loop, Tile counter,
                 llvm::ArrayRef<Tile> carried);
  std::vector<Tile> tilesOf(llvm::ArrayRef<program::ValueId> ids) const;
  program::Shape indicesOf(llvm::ArrayRef<program::ValueId> ids,
                           std::string_view role) const;
  Tile programId(int axis) const;
  Tile makeBlockPointer(const program::Op &op) const;
  Access accessOf(const program::Op &op) const;
  Tile load(const program::Op &op);
};

} // namespace tilefuzz::oracle
