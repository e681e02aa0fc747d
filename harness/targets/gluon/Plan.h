// What the advice on one op asks of Gluon. docs/gluon.md gives the notation.

#pragma once

#include "harness/targets/gluon/SharedLayout.h"
#include "program/Program.h"

namespace tilefuzz::harness::gluon {

/// The buffer holds the tile with its axes in `order`, or in `shape`, and is
/// read through a descriptor that undoes that. At most one is given.
struct View {
  Numbers order;
  Numbers shape;

  bool operator==(const View &) const = default;
};

struct Plan {
  /// That of the op's `subjectOf`, to which its operands are converted.
  std::optional<Layout> layout;
  /// For a dot that reads shared memory: both factors, or the right one alone.
  std::vector<SharedLayout> factors;
  /// The result passes through such a buffer. The fields below say how.
  std::optional<SharedLayout> via;
  /// How many like buffers come before it in one allocation.
  int slot = 0;
  View view;
  /// It is read in two slices along this axis.
  std::optional<int> halves;
  std::optional<Layout> reload;
  /// The words of the advice of these names.
  std::string write, read, infer, policy;
  /// The axis of a scatter and a gather, modulo the rank.
  int along = 0;
  /// For a load that passes through a buffer, or a warpgroup's dot.
  bool isAsync = false;
  /// For arithmetic: one instruction works on two elements.
  bool inPairs = false;

  bool operator==(const Plan &) const = default;
};

/// Throws InputError for advice that no tile could follow.
Plan planOf(const program::Op &op);

/// Replaces the advice that `planOf` reads.
void setPlan(program::Op &op, const Plan &plan);

/// The shape that the op's layout is fitted to. Empty if it has no tile.
program::Shape subjectOf(const program::Program &program,
                         const program::Op &op);

/// Whether the op has one result, and shared memory can hold that.
bool canPassThroughShared(const program::Program &program,
                          const program::Op &op);

/// Whether Blackwell has the op for two elements at once.
bool canWorkInPairs(const program::Program &program, const program::Op &op);

/// `view` if it fits the tile, and otherwise none.
View fit(const View &view, const program::Type &tile);

/// The type of the buffer behind a fitted view of `tile`.
program::Type bufferOf(const View &view, const program::Type &tile);

} // namespace tilefuzz::harness::gluon
