// The ops that compute one tile from others. Those on memory are in Access.h.
//
// Operands are well typed. A lane that breaks a rule comes out undefined, and
// Breaches.h says why.

#pragma once

#include "oracle/Contract.h"
#include "oracle/Lines.h"
#include "oracle/Tile.h"
#include "program/Program.h"

namespace tilefuzz::oracle {

// Moves.cpp

/// For each lane of `shape`, `first` plus its coordinates times `strides`.
std::vector<int64_t> stridedIndices(const program::Shape &shape,
                                    llvm::ArrayRef<int64_t> strides,
                                    int64_t first = 0);

/// The same lanes in another shape of the same size, or a scalar in any shape.
Tile reshape(const Tile &x, program::Shape shape);
/// Lane `i` of the result is lane `sources[i]` of `x`.
Tile pick(const Tile &x, const program::Shape &shape,
          llvm::ArrayRef<int64_t> sources);
Tile broadcast(const Tile &x, const program::Shape &shape);
Tile transpose(const Tile &x, llvm::ArrayRef<int> order);
Tile flip(const Tile &x, int axis);
Tile join(const Tile &first, const Tile &second);
/// Result 0 or 1 of a `split`.
Tile half(const Tile &x, int which);
Tile gather(const Tile &x, const Tile &indices, int axis);
Tile select(const Tile &condition, const Tile &ifTrue, const Tile &ifFalse);

// Elementwise.cpp

/// The ops of the forms Unary, Binary and Compare. For a unary op, `y` is `x`.
Tile elementwise(program::OpKind kind, const Tile &x, const Tile &y,
                 const Contract &contract);

// Lanewise.cpp

/// Any op whose form `isElementwise`, to a result of `dtype`. `values` is
/// indexed by ValueId, and may have another shape than the op states.
Tile lanewise(const program::Op &op, llvm::ArrayRef<Tile> values, DType dtype,
              const Contract &contract);

// Bitcast.cpp

Tile bitcast(const Tile &x, DType to);

// Cast.cpp

Tile cast(const Tile &x, DType to, program::Rounding rounding,
          const Contract &contract);

// Dot.cpp

Tile dot(const Tile &left, const Tile &right, const Tile &accumulator,
         program::Precision precision, const Contract &contract);

/// `values` is indexed by ValueId.
Tile scaledDot(const program::Op &op, llvm::ArrayRef<Tile> values,
               const Contract &contract);

// Reduce.cpp

/// Reduces or scans with the binary op `kind`, which is associative and
/// commutative apart from rounding.
Tile fold(program::OpKind kind, const Tile &x, const Lines &lines,
          const Contract &contract);
/// The ops of the forms Reduce and ArgReduce.
Tile reduce(program::OpKind kind, const Tile &x, int axis,
            const Contract &contract);

// Histogram.cpp

/// `mask` may be null.
Tile histogram(const Tile &x, const Tile *mask, int64_t bins);

// Sort.cpp

/// The first lanes of each sorted line along the last axis, which fill `type`.
Tile sort(const Tile &x, const program::Type &type, bool descends);

// Chains.cpp

/// The product of the floats on each line.
Tile multiplyAlong(const Tile &x, const Lines &lines, const Contract &contract);
/// The state `s` on each line, where each step gives `s * rate + input`.
Tile recurAlong(const Tile &inputs, const Tile &rates, const Lines &lines,
                const Contract &contract);

// Combine.cpp

/// The results of a `reduce` or a `scan`. Throws UndefinedOp.
std::vector<Tile> combine(const program::Program &program,
                          const program::Op &op, llvm::ArrayRef<Tile> operands,
                          const Contract &contract);
/// What it costs, in elements computed.
int64_t workToCombine(const program::Program &program, const program::Op &op);

/// What an add may see of a tile of floats.
inline const Lanes<Enclosure> &addends(const Tile &x) {
  return x.unrounded ? x.unrounded : x.floats;
}

} // namespace tilefuzz::oracle
