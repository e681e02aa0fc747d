// Every f8, f16 and bf16 value through the oracle's casts, against the CUDA
// Toolkit's conversions for the host.

#include "oracle/Ops.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace tilefuzz::oracle {
namespace {

using program::Rounding;
using enum program::DType;

__nv_fp8_interpretation_t fp8Kind(DType dtype) {
  return dtype == F8E4M3 ? __NV_E4M3 : __NV_E5M2;
}

float toolkitWiden(DType dtype, Bits bits) {
  auto narrow = static_cast<unsigned short>(bits);
  if (dtype == BF16)
    return __bfloat162float(__nv_bfloat16_raw{narrow});
  if (dtype == F16)
    return __half2float(__half_raw{narrow});
  return __half2float(__nv_cvt_fp8_to_halfraw(narrow, fp8Kind(dtype)));
}

/// The toolkit has no fp8 conversion toward zero, so that one steps back from
/// the nearest value.
float toolkitRound(DType to, double value, Rounding rounding) {
  bool truncates = rounding == Rounding::TowardZero;
  if (to == F16)
    return __half2float(truncates ? __float2half_rz(float(value))
                                  : __double2half(value));
  if (to == BF16)
    return __bfloat162float(truncates ? __float2bfloat16_rz(float(value))
                                      : __double2bfloat16(value));
  Bits bits = __nv_cvt_double_to_fp8(value, __NV_SATFINITE, fp8Kind(to));
  bool isAway = std::abs(toolkitWiden(to, bits)) > std::abs(value);
  return toolkitWiden(to, truncates && isAway ? bits - 1 : bits);
}

std::vector<Bits> everyValue(DType dtype) {
  std::vector<Bits> all(size_t(1) << bitWidth(dtype));
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void expectCast(DType from, const std::vector<Bits> &inputs, DType to,
                Rounding rounding,
                const std::function<double(Bits)> &expected) {
  Tile tile = Tile::exactly(
      program::Type::number(from, {int64_t(inputs.size())}), inputs);
  Tile result = cast(tile, to, rounding, {});
  for (auto [lane, bits] : llvm::enumerate(inputs))
    ASSERT_TRUE(result.floats[lane] == Enclosure::exactly(expected(bits)))
        << name(from) << " bits " << bits << " gave " << result.describe(lane)
        << ", not " << expected(bits);
}

/// Each value of `narrow`, each tie, and the neighbours of both in `Wide`. The
/// tie with the value past the largest is among them.
template <typename Wide>
std::vector<Bits> hardInputs(DType narrow, DType wide) {
  std::vector<Bits> inputs;
  auto include = [&](Wide value) {
    for (Wide near : {std::nextafter(value, Wide(0)), value,
                      std::nextafter(value, Wide(INFINITY))})
      for (Wide input : {near, -near})
        inputs.push_back(encodeFloat(wide, input));
  };
  Bits bits = 0;
  for (Wide step = 0; std::isfinite(toolkitWiden(narrow, bits)); ++bits) {
    Wide value = toolkitWiden(narrow, bits);
    if (Wide next = toolkitWiden(narrow, bits + 1); std::isfinite(next))
      step = next - value;
    include(value);
    include(value + step / 2);
  }
  include(INFINITY);
  include(NAN);
  return inputs;
}

class Conversion : public testing::TestWithParam<DType> {};

TEST_P(Conversion, WideningKeepsEveryValue) {
  DType from = GetParam();
  for (DType to : {F32, F64})
    expectCast(from, everyValue(from), to, Rounding::Unstated,
               [&](Bits bits) { return toolkitWiden(from, bits); });
}

TEST_P(Conversion, EveryValueRoundsToEveryOtherNarrowType) {
  DType from = GetParam();
  for (DType to : {F8E4M3, F8E5M2, F16, BF16})
    for (Rounding rounding : {Rounding::Nearest, Rounding::TowardZero})
      if (to != from)
        expectCast(from, everyValue(from), to, rounding, [&](Bits bits) {
          return toolkitRound(to, toolkitWiden(from, bits), rounding);
        });
}

TEST_P(Conversion, EveryValueAndTieAndTheirNeighboursNarrowFromF32) {
  DType to = GetParam();
  for (Rounding rounding : {Rounding::Nearest, Rounding::TowardZero})
    expectCast(F32, hardInputs<float>(to, F32), to, rounding, [&](Bits bits) {
      return toolkitRound(to, std::bit_cast<float>(uint32_t(bits)), rounding);
    });
}

TEST_P(Conversion, EveryValueAndTieAndTheirNeighboursNarrowFromF64) {
  DType to = GetParam();
  expectCast(
      F64, hardInputs<double>(to, F64), to, Rounding::Nearest, [&](Bits bits) {
        return toolkitRound(to, std::bit_cast<double>(bits), Rounding::Nearest);
      });
}

TEST_P(Conversion, EveryI16RoundsToNearest) {
  DType to = GetParam();
  expectCast(I16, everyValue(I16), to, Rounding::Unstated, [&](Bits bits) {
    return toolkitRound(to, int16_t(bits), Rounding::Nearest);
  });
}

INSTANTIATE_TEST_SUITE_P(Narrow, Conversion,
                         testing::Values(F8E4M3, F8E5M2, F16, BF16),
                         [](const auto &test) {
                           return std::string(name(test.param));
                         });

} // namespace
} // namespace tilefuzz::oracle
