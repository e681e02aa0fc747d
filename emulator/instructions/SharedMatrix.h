// Reads the operands of `wgmma` and `tcgen05` through their descriptors.

#pragma once

#include "emulator/machine/MemoryPort.h"
#include "emulator/numerics/TensorCore.h"

namespace tilefuzz::emulator {

/// A matrix in shared memory. Its "outer" axis is M for A, and N for B. The
/// contiguous axis is K, or the outer one if the matrix is transposed.
struct SharedMatrix {
  static constexpr unsigned chunkBytes = 16;

  uint64_t descriptor;
  bool transposed;
  /// A chunk has as many elements as containers, and they are packed from its
  /// start. So sixteen e2m1 in bytes leave its second half unused.
  unsigned elementBits, containerBits;
};

class MatrixReader {
public:
  /// For the shared memory of the block with that rank.
  MatrixReader(MemoryPort &port, unsigned rank) : port(port), rank(rank) {}

  /// `count` rows from `first` on, each of `depth` elements.
  Matrix readRows(const SharedMatrix &source, unsigned first, unsigned count,
                  unsigned depth);
  Matrix readColumns(const SharedMatrix &source, unsigned count,
                     unsigned depth);

  /// The addresses that it has read.
  std::vector<uint32_t> chunks;

private:
  /// The strides are those of `matrix`, along the outer axis and along K.
  void read(const SharedMatrix &source, unsigned first, unsigned count,
            unsigned depth, uint64_t *matrix, size_t outerStride,
            size_t depthStride);

  MemoryPort &port;
  unsigned rank;
};

} // namespace tilefuzz::emulator
