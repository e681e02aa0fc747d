// Conversions of single elements, by integer arithmetic on their fields.

#include "program/Element.h"

#include <fmt/format.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace tilefuzz::program {

static Bits lowBits(int count) { return llvm::maskTrailingOnes<Bits>(count); }

static Bits infinityBits(const DTypeInfo &format) {
  return lowBits(format.exponentBits) << format.fractionBits();
}

static Bits largestBits(const DTypeInfo &format) {
  return (format.hasInfinity ? infinityBits(format)
                             : lowBits(format.bits - 1)) -
         1;
}

/// 2^exponent, for the exponents of normal doubles.
static double powerOfTwo(int exponent) {
  return std::bit_cast<double>(Bits(exponent + 1023) << 52);
}

int64_t decodeInteger(DType dtype, Bits bits) {
  if (dtype == DType::I1)
    return static_cast<int64_t>(bits & 1);
  if (isUnsigned(dtype))
    return static_cast<int64_t>(bits & lowBits(bitWidth(dtype)));
  return llvm::SignExtend64(bits, bitWidth(dtype));
}

Bits encodeInteger(DType dtype, int64_t value) {
  return static_cast<Bits>(value) & lowBits(bitWidth(dtype));
}

double decodeFloat(DType dtype, Bits bits) {
  if (dtype == DType::F64)
    return std::bit_cast<double>(bits);
  const DTypeInfo &format = info(dtype);
  int fractionBits = format.fractionBits();
  Bits magnitude = bits & lowBits(format.bits - 1);
  double sign = magnitude == bits ? 1 : -1;
  if (magnitude > largestBits(format))
    return format.hasInfinity && magnitude == infinityBits(format)
               ? sign * INFINITY
               : NAN;
  int exponent = static_cast<int>(magnitude >> fractionBits);
  Bits significand = magnitude & lowBits(fractionBits);
  if (exponent != 0)
    significand |= Bits(1) << fractionBits;
  return sign * static_cast<double>(significand) *
         powerOfTwo(std::max(exponent, 1) - format.bias() - fractionBits);
}

Bits encodeFloat(DType dtype, double value) {
  const DTypeInfo &format = info(dtype);
  int fractionBits = format.fractionBits();
  if (std::isnan(value))
    return format.hasInfinity
               ? infinityBits(format) | Bits(1) << (fractionBits - 1)
               : lowBits(format.bits - 1);
  auto source = std::bit_cast<Bits>(value);
  if (dtype == DType::F64)
    return source;

  Bits sign = source >> 63 << (format.bits - 1);
  int exponent = static_cast<int>(source >> 52 & 0x7FF) - 1023 + format.bias();
  int dropped = 52 - fractionBits + std::max(1 - exponent, 0);
  if (dropped > 53)
    return sign;
  Bits significand = (source & lowBits(52)) | Bits(1) << 52;
  Bits kept =
      (significand + lowBits(dropped - 1) + (significand >> dropped & 1)) >>
      dropped;
  // The leading bit of `kept`, and a carry out of it, add to the exponent.
  Bits magnitude = (Bits(std::max(exponent, 1) - 1) << fractionBits) + kept;
  return sign | std::min(magnitude, format.hasInfinity ? infinityBits(format)
                                                       : largestBits(format));
}

Bits encodeNumber(DType dtype, double value) {
  if (isFloat(dtype))
    return encodeFloat(dtype, value);
  if (dtype == DType::I1)
    return value != 0;
  int bits = bitWidth(dtype) - (isUnsigned(dtype) ? 0 : 1);
  double limit = powerOfTwo(bits);
  double whole = std::isnan(value) ? 0 : std::nearbyint(value);
  if (whole >= limit)
    return lowBits(bits);
  if (isUnsigned(dtype))
    return static_cast<Bits>(std::max(whole, 0.0));
  return encodeInteger(dtype, static_cast<int64_t>(std::max(whole, -limit)));
}

double largestFinite(DType dtype) {
  return decodeFloat(dtype, largestBits(info(dtype)));
}

std::string formatElement(DType dtype, Bits bits) {
  if (isUnsigned(dtype))
    return std::to_string(bits);
  if (isInteger(dtype))
    return std::to_string(decodeInteger(dtype, bits));
  double value = decodeFloat(dtype, bits);
  if (std::isnan(value))
    return "nan";
  // Small whole numbers are shown exactly: 448 and not 450, which reads the
  // same in f8e4m3.
  if (std::abs(value) < 1e6 && value == std::trunc(value))
    return fmt::format("{}", value);
  for (int digits = 1; digits < 17; ++digits) {
    std::string text = fmt::format("{:.{}g}", value, digits);
    if (parseElement(dtype, text) == bits)
      return text;
  }
  return fmt::format("{}", value);
}

template <typename Number>
static std::optional<Number> parseWhole(std::string_view text) {
  Number value{};
  auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end())
    return std::nullopt;
  return value;
}

std::optional<Bits> parseElement(DType dtype, std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-"))
    text.remove_prefix(1);
  if (isUnsigned(dtype)) {
    std::optional<Bits> value = parseWhole<Bits>(text);
    return value <= lowBits(bitWidth(dtype)) ? value : std::nullopt;
  }
  if (isInteger(dtype)) {
    std::optional<int64_t> value = parseWhole<int64_t>(text);
    if (!value || decodeInteger(dtype, encodeInteger(dtype, *value)) != *value)
      return std::nullopt;
    return encodeInteger(dtype, *value);
  }
  std::optional<double> value = parseWhole<double>(text);
  if (!value)
    return std::nullopt;
  Bits bits = encodeFloat(dtype, *value);
  // 464 is halfway from the largest f8e4m3 to the next step up.
  bool overflows =
      info(dtype).hasInfinity
          ? std::isinf(decodeFloat(dtype, bits)) && !std::isinf(*value)
          : std::abs(*value) > 464;
  if (overflows)
    return std::nullopt;
  return bits;
}

static_assert(std::endian::native == std::endian::little);

Bits readElement(const Bytes &buffer, DType dtype, int64_t index) {
  size_t size = byteSize(dtype);
  assert(index >= 0 && (index + 1) * size <= buffer.size());
  Bits bits = 0;
  std::memcpy(&bits, &buffer[index * size], size);
  return bits;
}

void writeElement(Bytes &buffer, DType dtype, int64_t index, Bits bits) {
  size_t size = byteSize(dtype);
  assert(index >= 0 && (index + 1) * size <= buffer.size());
  std::memcpy(&buffer[index * size], &bits, size);
}

} // namespace tilefuzz::program
