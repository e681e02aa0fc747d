// The element types of the tile language.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tilefuzz::program {

enum class DType : uint8_t {
  I1,
  I8,
  I16,
  I32,
  I64,
  F8E4M3,
  F8E5M2,
  F16,
  BF16,
  F32,
  F64,
  U8,
  U16,
  U32,
  U64,
};

struct DTypeInfo {
  DType dtype;
  std::string_view name;
  int bits;
  /// Zero for integers.
  int exponentBits = 0;
  /// False for f8e4m3, whose top exponent holds finite values and one NaN.
  bool hasInfinity = false;
  bool isUnsigned = false;

  /// Stored fraction bits. A float's precision is one more.
  constexpr int fractionBits() const { return bits - 1 - exponentBits; }
  constexpr int bias() const { return (1 << (exponentBits - 1)) - 1; }
};

inline constexpr auto dtypeTable = std::to_array<DTypeInfo>({
    {DType::I1, "i1", 1},
    {DType::I8, "i8", 8},
    {DType::I16, "i16", 16},
    {DType::I32, "i32", 32},
    {DType::I64, "i64", 64},
    {DType::F8E4M3, "f8e4m3", 8, 4, false},
    {DType::F8E5M2, "f8e5m2", 8, 5, true},
    {DType::F16, "f16", 16, 5, true},
    {DType::BF16, "bf16", 16, 8, true},
    {DType::F32, "f32", 32, 8, true},
    {DType::F64, "f64", 64, 11, true},
    {.dtype = DType::U8, .name = "u8", .bits = 8, .isUnsigned = true},
    {.dtype = DType::U16, .name = "u16", .bits = 16, .isUnsigned = true},
    {.dtype = DType::U32, .name = "u32", .bits = 32, .isUnsigned = true},
    {.dtype = DType::U64, .name = "u64", .bits = 64, .isUnsigned = true},
});

constexpr const DTypeInfo &info(DType dtype) {
  return dtypeTable[static_cast<size_t>(dtype)];
}
constexpr std::string_view name(DType dtype) { return info(dtype).name; }
constexpr int bitWidth(DType dtype) { return info(dtype).bits; }
/// The size in memory. An i1 takes a byte that holds 0 or 1.
constexpr int byteSize(DType dtype) { return (bitWidth(dtype) + 7) / 8; }
constexpr bool isFloat(DType dtype) { return info(dtype).exponentBits > 0; }
/// True for i1 too.
constexpr bool isInteger(DType dtype) { return !isFloat(dtype); }
/// False for i1, although that is never negative.
constexpr bool isUnsigned(DType dtype) { return info(dtype).isUnsigned; }
constexpr bool isFp8(DType dtype) {
  return isFloat(dtype) && bitWidth(dtype) == 8;
}

constexpr std::optional<DType> dtypeNamed(std::string_view text) {
  for (const DTypeInfo &row : dtypeTable)
    if (row.name == text)
      return row.dtype;
  return std::nullopt;
}

/// A set of element types.
class DTypeSet {
public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> dtypes) {
    for (DType dtype : dtypes)
      mask |= 1U << static_cast<int>(dtype);
  }
  constexpr bool contains(DType dtype) const {
    return (mask >> static_cast<int>(dtype)) & 1;
  }
  constexpr DTypeSet operator|(DTypeSet other) const {
    other.mask |= mask;
    return other;
  }

private:
  uint32_t mask = 0;
};

namespace dtypes {
inline constexpr DTypeSet boolean = {DType::I1};
inline constexpr DTypeSet signedIntegers = {DType::I8, DType::I16, DType::I32,
                                            DType::I64};
inline constexpr DTypeSet unsignedIntegers = {DType::U8, DType::U16, DType::U32,
                                              DType::U64};
inline constexpr DTypeSet integers = signedIntegers | unsignedIntegers;
/// The floats that have arithmetic: fp8 is only moved, cast and fed to `dot`.
inline constexpr DTypeSet floats = {DType::F16, DType::BF16, DType::F32,
                                    DType::F64};
inline constexpr DTypeSet single = {DType::F32};
inline constexpr DTypeSet fp8 = {DType::F8E4M3, DType::F8E5M2};
inline constexpr DTypeSet numbers = integers | floats;
inline constexpr DTypeSet bitwise = boolean | integers;
inline constexpr DTypeSet comparable = boolean | numbers;
inline constexpr DTypeSet dotOperands = floats | fp8 | DTypeSet{DType::I8};
/// A u8 holds two e2m1 numbers.
inline constexpr DTypeSet scaledOperands =
    fp8 | DTypeSet{DType::U8, DType::F16, DType::BF16};
inline constexpr DTypeSet index = {DType::I32};
inline constexpr DTypeSet hintable = {DType::I32, DType::I64};
inline constexpr DTypeSet atomicIntegers = {DType::I32, DType::I64, DType::U32,
                                            DType::U64};
inline constexpr DTypeSet atomicWords =
    atomicIntegers | DTypeSet{DType::F32, DType::F64};
inline constexpr DTypeSet atomicNumbers = atomicIntegers | floats;
/// What a descriptor's copy can add to memory.
inline constexpr DTypeSet copiedAddends = {DType::I32, DType::U32,  DType::U64,
                                           DType::F16, DType::BF16, DType::F32};
/// Those of 8 to 32 bits.
inline constexpr DTypeSet upToWords =
    fp8 | DTypeSet{DType::I8,  DType::I16, DType::I32,  DType::U8, DType::U16,
                   DType::U32, DType::F16, DType::BF16, DType::F32};
/// Those with a size in bytes.
inline constexpr DTypeSet sized = numbers | fp8;
inline constexpr DTypeSet all = boolean | sized;
} // namespace dtypes

} // namespace tilefuzz::program
