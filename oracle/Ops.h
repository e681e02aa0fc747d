// The ops that compute one tile from others. Those on memory are in Access.h.
//
// Operands are well typed. Any of these may throw UndefinedOp.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Tile.h"
#include "program/Op.h"

namespace tilefuzz::oracle {

// Moves.cpp

/// For each lane of `shape`, `first` plus its coordinates times `strides`.
std::vector<int64_t> stridedIndices(const program::Shape &shape,
                                    llvm::ArrayRef<int64_t> strides,
                                    int64_t first = 0);

/// The same lanes in another shape of the same size, or a scalar in any shape.
Tile reshape(const Tile &x, program::Shape shape);
Tile broadcast(const Tile &x, const program::Shape &shape);
Tile transpose(const Tile &x, llvm::ArrayRef<int> order);
Tile select(const Tile &condition, const Tile &ifTrue, const Tile &ifFalse);

// Elementwise.cpp

/// The ops of the forms Unary, Binary and Compare. For a unary op, `y` is `x`.
Tile elementwise(program::OpKind kind, const Tile &x, const Tile &y,
                 const Contract &contract);

// Cast.cpp

Tile cast(const Tile &x, DType to, program::Rounding rounding,
          const Contract &contract);

// Dot.cpp

Tile dot(const Tile &left, const Tile &right, const Tile &accumulator,
         program::Precision precision, const Contract &contract);

// Reduce.cpp

Tile reduce(program::OpKind kind, const Tile &x, int axis,
            const Contract &contract);

/// What an add may see of a tile of floats.
inline const Lanes<Enclosure> &addends(const Tile &x) {
  return x.unrounded ? x.unrounded : x.floats;
}

} // namespace tilefuzz::oracle
