// Makes well-typed ops, for the generator, the reducers and tests.

#pragma once

#include "program/Program.h"

namespace tilefuzz::program {

/// An op with fresh results, which is in no block yet. `stated` is needed where
/// `needsStatedType`. The caller adds the region of a loop or a combiner.
/// Throws TypeError.
Op makeOp(Program &program, OpKind kind, Values operands,
          Attributes attributes = {}, const std::optional<Type> &stated = {});

/// An `if` with a fresh result for each value that its blocks yield.
Op makeIf(Program &program, ValueId condition, Block thenBlock,
          Block elseBlock);

/// Appends ops to a list. Throws TypeError.
class Builder {
public:
  Builder(Program &program, std::vector<Op> &ops)
      : program(program), ops(ops) {}

  /// Appends an op that has one result.
  ValueId emit(OpKind kind, Values operands, Attributes attributes = {},
               const std::optional<Type> &stated = {});
  void store(OpKind kind, Values operands, Attributes attributes = {});

  ValueId constant(const Type &type, double value);
  ValueId index(int32_t value) { return constant(Type(), value); }
  ValueId range(int64_t extent, int32_t start = 0);
  /// These three give `value` itself when it already has the wanted type.
  ValueId cast(ValueId value, DType dtype);
  /// Splats a scalar or broadcasts a tile of the same rank.
  ValueId spread(ValueId value, const Shape &shape);
  /// Lays a rank-1 tile along `axis` of `shape` and repeats it along the rest.
  ValueId spreadAlong(ValueId vector, int axis, const Shape &shape);

private:
  Program &program;
  std::vector<Op> &ops;
};

} // namespace tilefuzz::program
