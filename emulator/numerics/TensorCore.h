// The arithmetic of tensor cores, bit for bit.
//
// Products are exact. A block of them and the accumulator are aligned to the
// largest exponent among them, each is truncated, and they are added at once.
// A product's exponent is the sum of its operands', without normalisation.
// The model and its constants are from "MMA-Sim" (Xie et al.) and "Accurate
// Models of NVIDIA Tensor Cores" (Khattak and Mikaitis).

#pragma once

#include "emulator/ptx/Type.h"

#include <vector>

namespace tilefuzz::emulator {

/// The bits of each element, in row-major order.
struct Matrix {
  Matrix(unsigned rows, unsigned columns)
      : rows(rows), columns(columns), elements(size_t{rows} * columns) {}

  uint64_t &at(size_t row, size_t column) {
    return elements[row * columns + column];
  }
  uint64_t at(size_t row, size_t column) const {
    return elements[row * columns + column];
  }

  void negate(Type element) {
    for (uint64_t &bits : elements)
      bits ^= uint64_t{1} << (element.bits - 1);
  }

  unsigned rows, columns;
  std::vector<uint64_t> elements;
};

/// One byte for each run of a row of A, and of a column of B.
struct BlockScales {
  Matrix a, b;
  /// Else they are ue8m0: powers of two.
  bool areE4m3 = false;
};

struct TensorCore {
  enum class Instruction { Mma, Wgmma, Tcgen05 };

  Instruction instruction;
  /// The compute capability: 90 for sm_90.
  int arch;
  Type a, b, accumulator;
  /// `.satfinite`, for integers.
  bool saturates = false;

  /// Whether hardware has this combination of types.
  bool exists() const;
  /// `sum += left * right`. The columns of `right` are a multiple of 8.
  void multiplyAdd(const Matrix &left, const Matrix &right, Matrix &sum) const;
  /// The same with scales, for an f32 sum: one for 32 products, or two or four
  /// for 64 of e2m1.
  void multiplyAdd(const Matrix &left, const Matrix &right,
                   const BlockScales &scales, Matrix &sum) const;
};

} // namespace tilefuzz::emulator
