// Converts single elements, and prints and parses them.

#include "program/Element.h"

#include "program/Codec.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace tilefuzz::program {

int64_t decodeInteger(DType dtype, Bits bits) {
  return withCodec(dtype,
                   [&](auto codec) { return codec.decodeInteger(bits); });
}

Bits encodeInteger(DType dtype, int64_t value) {
  return withCodec(dtype,
                   [&](auto codec) { return codec.encodeInteger(value); });
}

double decodeFloat(DType dtype, Bits bits) {
  return withCodec(dtype, [&](auto codec) { return codec.decodeFloat(bits); });
}

Bits encodeFloat(DType dtype, double value) {
  return withCodec(dtype, [&](auto codec) { return codec.encodeFloat(value); });
}

Bits encodeNumber(DType dtype, double value) {
  return withCodec(dtype,
                   [&](auto codec) { return codec.encodeNumber(value); });
}

double largestFinite(DType dtype) {
  return withCodec(
      dtype, [](auto codec) { return codec.decodeFloat(codec.largestBits()); });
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
  std::array<char, 32> room;
  for (int digits = 1; digits < 17; ++digits) {
    std::string_view text(
        room.data(), std::to_chars(room.data(), room.data() + room.size(),
                                   value, std::chars_format::general, digits)
                         .ptr);
    if (parseElement(dtype, text) == bits)
      return std::string(text);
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
    return value <= llvm::maskTrailingOnes<Bits>(bitWidth(dtype))
               ? value
               : std::nullopt;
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

Bits readElement(const Bytes &buffer, DType dtype, int64_t index) {
  return withCodec(dtype,
                   [&](auto codec) { return codec.read(buffer, index); });
}

void writeElement(Bytes &buffer, DType dtype, int64_t index, Bits bits) {
  withCodec(dtype, [&](auto codec) { codec.write(buffer, index, bits); });
}

} // namespace tilefuzz::program
