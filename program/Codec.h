// The conversions of Element.h for a dtype that is fixed at compile time, for
// loops over whole buffers. They are integer arithmetic on an element's fields.

#pragma once

#include "program/Element.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace tilefuzz::program {

static_assert(std::endian::native == std::endian::little);

template <DType Which>
class Codec {
public:
  static constexpr DType dtype = Which;

  static int64_t decodeInteger(Bits bits) {
    if (dtype == DType::I1 || format.isUnsigned)
      return static_cast<int64_t>(bits & lowBits(format.bits));
    return llvm::SignExtend64(bits, format.bits);
  }

  static Bits encodeInteger(int64_t value) {
    return static_cast<Bits>(value) & lowBits(format.bits);
  }

  static double decodeFloat(Bits bits) {
    if (dtype == DType::F64)
      return std::bit_cast<double>(bits);
    Bits magnitude = bits & lowBits(format.bits - 1);
    double sign = std::bit_cast<double>(Bits(magnitude != bits) << 63 |
                                        std::bit_cast<Bits>(1.0));
    if (magnitude > largestBits())
      return format.hasInfinity && magnitude == infinityBits() ? sign * INFINITY
                                                               : NAN;
    int exponent = static_cast<int>(magnitude >> fractionBits);
    Bits significand = (magnitude & lowBits(fractionBits)) |
                       Bits(exponent != 0) << fractionBits;
    return sign * static_cast<double>(static_cast<int64_t>(significand)) *
           powerOfTwo(std::max(exponent, 1) - format.bias() - fractionBits);
  }

  static Bits encodeFloat(double value) {
    if (std::isnan(value))
      return format.hasInfinity ? infinityBits() | Bits(1) << (fractionBits - 1)
                                : lowBits(format.bits - 1);
    auto source = std::bit_cast<Bits>(value);
    if (dtype == DType::F64)
      return source;

    Bits sign = source >> 63 << (format.bits - 1);
    int exponent =
        static_cast<int>(source >> 52 & 0x7FF) - 1023 + format.bias();
    int dropped = 52 - fractionBits + std::max(1 - exponent, 0);
    if (dropped > 53)
      return sign;
    Bits significand = (source & lowBits(52)) | Bits(1) << 52;
    Bits kept =
        (significand + lowBits(dropped - 1) + (significand >> dropped & 1)) >>
        dropped;
    // The leading bit of `kept`, and a carry out of it, add to the exponent.
    Bits magnitude = (Bits(std::max(exponent, 1) - 1) << fractionBits) + kept;
    return sign | std::min(magnitude,
                           format.hasInfinity ? infinityBits() : largestBits());
  }

  static Bits encodeNumber(double value) {
    if constexpr (isFloat(dtype))
      return encodeFloat(value);
    if (dtype == DType::I1)
      return value != 0;
    int bits = format.bits - (format.isUnsigned ? 0 : 1);
    double limit = powerOfTwo(bits);
    double whole = std::isnan(value) ? 0 : std::nearbyint(value);
    if (whole >= limit)
      return lowBits(bits);
    if (format.isUnsigned)
      return static_cast<Bits>(std::max(whole, 0.0));
    return encodeInteger(static_cast<int64_t>(std::max(whole, -limit)));
  }

  static Bits largestBits() {
    return (format.hasInfinity ? infinityBits() : lowBits(format.bits - 1)) - 1;
  }

  static Bits read(const Bytes &buffer, int64_t index) {
    assert(index >= 0 && (index + 1) * size <= buffer.size());
    Bits bits = 0;
    std::memcpy(&bits, &buffer[index * size], size);
    return bits;
  }

  static void write(Bytes &buffer, int64_t index, Bits bits) {
    assert(index >= 0 && (index + 1) * size <= buffer.size());
    std::memcpy(&buffer[index * size], &bits, size);
  }

private:
  static constexpr DTypeInfo format = info(dtype);
  static constexpr int fractionBits = format.fractionBits();
  static constexpr size_t size = byteSize(dtype);

  static Bits lowBits(int count) { return llvm::maskTrailingOnes<Bits>(count); }

  static Bits infinityBits() {
    return lowBits(format.exponentBits) << fractionBits;
  }

  /// 2^exponent, for the exponents of normal doubles.
  static double powerOfTwo(int exponent) {
    return std::bit_cast<double>(Bits(exponent + 1023) << 52);
  }
};

/// Calls `use` with the Codec of `dtype`.
template <size_t Row = 0, typename Use>
[[gnu::always_inline]] inline auto withCodec(DType dtype, Use &&use) {
  if constexpr (Row + 1 < dtypeTable.size())
    if (dtype != dtypeTable[Row].dtype)
      return withCodec<Row + 1>(dtype, use);
  return use(Codec<dtypeTable[Row].dtype>());
}

} // namespace tilefuzz::program
