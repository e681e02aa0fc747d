// Follows a descriptor's strides and swizzle.

#include "emulator/instructions/SharedMatrix.h"

#include <cstring>

namespace tilefuzz::emulator {
namespace {

constexpr unsigned chunkBytes = SharedMatrix::chunkBytes;

class Descriptor {
public:
  explicit Descriptor(uint64_t bits)
      : start(addressField(bits)), leading(addressField(bits >> 16)),
        stride(addressField(bits >> 32)), baseOffset(bits >> 49 & 7),
        width(bits >> 62 ? 256 >> (bits >> 62) : chunkBytes) {}

  /// The address of a chunk, which is `byte` bytes along the contiguous axis
  /// and `line` elements along the other.
  uint32_t chunkAt(uint32_t line, uint32_t byte, bool transposed) const {
    bool swapped = transposed && width == chunkBytes;
    uint32_t address = start + line % 8 * width + byte % width +
                       line / 8 * (swapped ? leading : stride) +
                       byte / width * (swapped ? stride : leading);
    uint32_t pattern = (address / 128 - baseOffset) % (width / chunkBytes);
    return address ^ pattern * chunkBytes;
  }

private:
  static uint32_t addressField(uint64_t bits) { return (bits & 0x3FFF) << 4; }

  uint32_t start, leading, stride, baseOffset;
  /// Of the swizzle pattern, in bytes; one chunk if there is none.
  uint32_t width;
};

} // namespace

Matrix MatrixReader::readRows(const SharedMatrix &source, unsigned first,
                              unsigned count, unsigned depth) {
  Matrix matrix(count, depth);
  read(source, first, count, depth, matrix.elements.data(), depth, 1);
  return matrix;
}

Matrix MatrixReader::readColumns(const SharedMatrix &source, unsigned count,
                                 unsigned depth) {
  Matrix matrix(depth, count);
  read(source, 0, count, depth, matrix.elements.data(), 1, count);
  return matrix;
}

void MatrixReader::read(const SharedMatrix &source, unsigned first,
                        unsigned count, unsigned depth, uint64_t *matrix,
                        size_t outerStride, size_t depthStride) {
  Descriptor descriptor(source.descriptor);
  bool transposed = source.transposed;
  unsigned lines = transposed ? depth : count,
           length = transposed ? count : depth;
  size_t lineStride = transposed ? depthStride : outerStride,
         stride = transposed ? outerStride : depthStride;
  unsigned bits = source.elementBits,
           perChunk = chunkBytes * 8 / source.containerBits;
  for (unsigned line = 0; line < lines; ++line) {
    for (unsigned at = 0; at < length; at += perChunk) {
      uint32_t address = windowOfRank(rank) +
                         descriptor.chunkAt(transposed ? line : first + line,
                                            (transposed ? first + at : at) *
                                                source.containerBits / 8,
                                            transposed);
      unsigned used = std::min(perChunk, length - at);
      std::array<uint8_t, chunkBytes + sizeof(uint32_t)> bytes = {};
      port.load({Space::Shared, address}, 0, {bytes.data(), used * bits / 8},
                chunkBytes);
      chunks.push_back(address);
      for (size_t i = 0; i < used; ++i) {
        uint32_t word;
        std::memcpy(&word, &bytes[i * bits / 8], sizeof word);
        matrix[line * lineStride + (at + i) * stride] =
            word >> i * bits % 8 & lowBits(bits);
      }
    }
  }
}

} // namespace tilefuzz::emulator
