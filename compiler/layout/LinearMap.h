// Maps between bit strings that are linear over GF(2).

#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>

namespace tilefuzz::compiler {

/// Each set bit of `mask` by itself, from the lowest up.
llvm::SmallVector<uint32_t, 8> bitsOf(uint32_t mask);

/// A map with f(x ^ y) = f(x) ^ f(y), given by the image of each input bit.
/// Input bits beyond the last image map to 0. Layout.h shows what it is for.
struct LinearMap {
  llvm::SmallVector<uint32_t, 8> images;

  /// From a row-major index into `shape`, to the sum of each coordinate times
  /// its stride. Strides are 0 or powers of two, and the terms share no bits.
  static LinearMap strided(llvm::ArrayRef<int64_t> shape,
                           llvm::ArrayRef<int64_t> strides);
  /// Keeps the bits of `mask`, and closes the gaps between them.
  static LinearMap packing(uint32_t mask);
  /// Takes the bit `order[i]` to bit `i`, and drops all others.
  static LinearMap ranking(llvm::ArrayRef<uint32_t> order);

  uint32_t operator()(uint32_t input) const;
  /// This map, followed by `next`.
  LinearMap then(const LinearMap &next) const;

  /// The number of inputs.
  uint32_t size() const { return 1U << images.size(); }
  /// The output bits that some input sets.
  uint32_t reach() const;
  /// The input bits that have no effect.
  uint32_t ignoredBits() const;
  /// The least input that gives the bits of `output` that are within reach.
  /// Each image must be 0 or a bit of its own.
  uint32_t preimage(uint32_t output) const;

  bool operator==(const LinearMap &) const = default;
};

} // namespace tilefuzz::compiler
