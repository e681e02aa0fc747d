// What is known of the integers, masks and pointers in a tile: where they are
// contiguous, where they are constant, and what divides them.
//
// Layouts are told in bits of an element's index, and so is this. A bit has a
// known step if setting it always adds that much to the element:
//
//   element(index) = rest(the bits without a step) + the steps of the others
//
// Take the offsets `row * stride + column` of a 4x8 tile, whose index is the
// five bits rrccc, with a stride that is some multiple of 16:
//
//   bit     1  2  4  8  16
//   step    1  2  4  ?  ?      and `rest` is a multiple of 16
//
// Bits with the steps 1, 2, 4 and so on make a contiguous run, and bits with
// the step 0 make no difference. Views only rename bits, so they lose nothing,
// and a run may span several axes.
//
// Sums wrap, so steps hold modulo the width of the type. For pointers they
// count elements, modulo 2^32: two addresses in one buffer are never that far
// apart, so a wrapped offset cannot split a run that is accessed.

#pragma once

#include "compiler/dialect/Tile.h"

namespace tilefuzz::compiler {

struct Regularity {
  /// Stands for every larger power of two, and so divides 0.
  static constexpr int64_t largestDivisor = 1 << 30;

  /// For each bit of the index, from the lowest.
  llvm::SmallVector<std::optional<int64_t>, 12> steps;
  /// A power of two that divides `rest`.
  int64_t divisor = 1;
  /// Set if all elements are this integer.
  std::optional<int64_t> value;

  std::optional<int64_t> stepOf(uint32_t bit) const;
  bool isConstantAlong(uint32_t bits) const;
  /// The bits whose steps are 1, 2, 4 and so on, in that order.
  llvm::SmallVector<uint32_t, 8> run() const;
  /// A power of two that divides each element in whose index `bits` are clear.
  int64_t alignment(uint32_t bits = 0) const;
  /// How many of `bits`, from the first, make runs that count up from a
  /// multiple of their length.
  size_t alignedRun(llvm::ArrayRef<uint32_t> bits) const;

  bool operator==(const Regularity &) const = default;
};

class RegularityAnalysis {
public:
  explicit RegularityAnalysis(KernelOp kernel);

  Regularity of(mlir::Value value) const;
  /// How many elements one instruction of a load or a store can move, if they
  /// are those that the first few of `bits` tell apart.
  unsigned vectorWidth(mlir::Value pointers, mlir::Value mask,
                       llvm::ArrayRef<uint32_t> bits) const;

private:
  llvm::DenseMap<mlir::Value, Regularity> known;

  void visit(mlir::Block &block);
  void visitControlFlow(mlir::Operation *op);
  /// Whether that changed what is known of it.
  bool joinSources(mlir::Value value);
  Regularity infer(mlir::Value result) const;
};

} // namespace tilefuzz::compiler
