// The region of a `reduce` or a `scan`: what it computes, and how to apply it.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Tile.h"
#include "program/Program.h"

namespace tilefuzz::oracle {

/// One tile for each part of a combiner, all of one shape.
using Parts = std::vector<Tile>;

/// A part is one of the values that it yields.
class Combiner {
public:
  Combiner(const program::Program &program, const program::Block &body);

  size_t parts() const { return body.yields.size(); }

  /// The op, if the part is just `add`, `mul`, `min`, `max`, `and`, `or` or
  /// `xor` of its own two sides.
  std::optional<program::OpKind> simpleOp(size_t part) const;
  /// `min` or `max`, if the part chooses that of its own two float sides by a
  /// comparison, but keeps a NaN.
  std::optional<program::OpKind> extremeThatKeepsNaN(size_t part) const;
  /// Whether the part is the float `x1 * a2 + x2`, and the other `a1 * a2`.
  bool isRecurrence(size_t part) const;
  /// Whether the part depends on an op that rounds floats.
  bool rounds(size_t part) const;
  /// Whether it has an op that a NaN may make depend on the brackets.
  bool comparesFloats() const;

  /// Combines lane by lane. Throws UndefinedOp.
  Parts apply(const Parts &earlier, const Parts &later,
              const Contract &contract) const;

  /// Its values are numbered from 0, the arguments first, which have no op.
  program::ValueId yieldOf(size_t part) const { return body.yields[part]; }
  const program::Op *definition(program::ValueId value) const;

private:
  program::Block body;
  /// By value.
  std::vector<DType> dtypes;

  program::ValueId laterSide(size_t part) const { return parts() + part; }
  bool isOpOn(program::ValueId value, program::OpKind kind, program::ValueId x,
              program::ValueId y) const;
};

} // namespace tilefuzz::oracle
