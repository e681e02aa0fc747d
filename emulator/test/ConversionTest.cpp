// `cvt` on every f8, f16 and bf16 value, against the CUDA Toolkit's host code.

#include "emulator/test/Snippet.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>

namespace tilefuzz::emulator {
namespace {

using Bits = std::vector<uint64_t>;
using Widen = float (*)(uint64_t);

float fromHalf(uint64_t bits) {
  return __half2float(__half_raw{uint16_t(bits)});
}
float fromBfloat(uint64_t bits) {
  return __bfloat162float(__nv_bfloat16_raw{uint16_t(bits)});
}
template <__nv_fp8_interpretation_t Kind>
float fromByte(uint64_t bits) {
  return __half2float(__nv_cvt_fp8_to_halfraw(bits, Kind));
}
float fromSingle(uint64_t bits) { return std::bit_cast<float>(uint32_t(bits)); }
double fromDouble(uint64_t bits) { return std::bit_cast<double>(bits); }

uint64_t bitsOf(__half value) { return __half_raw(value).x; }
uint64_t bitsOf(__nv_bfloat16 value) { return __nv_bfloat16_raw(value).x; }
uint64_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
uint64_t bitsOf(double value) { return std::bit_cast<uint64_t>(value); }
uint64_t bitsOf(uint16_t bits) { return bits; }

Bits everyValue(unsigned width) {
  Bits all(size_t{1} << width);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// As `T`: each value of a format, each midpoint, and their neighbours. Past
/// the largest value, the midpoint is where overflow starts.
template <class T>
Bits boundariesOf(Widen widen, unsigned width) {
  Bits inputs;
  auto addAround = [&](T value) {
    for (T near : {value, std::nextafter(value, T(0)),
                   std::nextafter(value, T(INFINITY))})
      inputs.insert(inputs.end(), {bitsOf(near), bitsOf(-near)});
  };
  for (uint64_t bits = 0; std::isfinite(widen(bits)); ++bits) {
    T value = widen(bits), next = widen(bits + 1);
    T step = std::isfinite(next) ? next - value : value - widen(bits - 1);
    addAround(value);
    addAround(value + step / 2);
  }
  addAround(std::numeric_limits<T>::max());
  EXPECT_GT(inputs.size(), 5u << width);
  return inputs;
}

void expectConversion(std::string_view code, const Bits &inputs,
                      const std::function<uint64_t(uint64_t)> &reference) {
  Bits results = mapThrough(code, inputs);
  for (size_t i = 0; i < inputs.size(); ++i)
    ASSERT_EQ(results[i], reference(inputs[i]))
        << fmt::format("{} of {:#x}", code, inputs[i]);
}

/// The reference for an instruction: the toolkit's `narrow` after `widen`.
template <class Narrow, class From>
auto after(Narrow narrow, From widen) {
  return [=](uint64_t bits) { return bitsOf(narrow(widen(bits))); };
}

TEST(Conversions, WidenEveryHalf) {
  expectConversion("cvt.f32.f16 r0, h1", everyValue(16),
                   after(std::identity(), fromHalf));
  expectConversion("cvt.f32.bf16 r0, h1", everyValue(16),
                   after(std::identity(), fromBfloat));
  expectConversion("cvt.f64.bf16 d0, h1", everyValue(16),
                   after([](float x) { return double(x); }, fromBfloat));
}

TEST(Conversions, ExchangeEveryF16AndBf16) {
  expectConversion("cvt.rn.bf16.f16 h0, h1", everyValue(16),
                   after(__float2bfloat16_rn, fromHalf));
  expectConversion("cvt.rn.f16.bf16 h0, h1", everyValue(16),
                   after(__float2half_rn, fromBfloat));
}

/// `fromSingles` are the toolkit's conversions for rn, rz, rm and rp.
template <class Half>
void expectNarrowing(std::string_view name, Widen widen,
                     std::array<Half (*)(float), 4> fromSingles,
                     Half (*fromDoubles)(double)) {
  constexpr std::array modes = {"rn", "rz", "rm", "rp"};
  Bits inputs = boundariesOf<float>(widen, 16);
  for (size_t i = 0; i < modes.size(); ++i)
    expectConversion(fmt::format("cvt.{}.{}.f32 h0, r1", modes[i], name),
                     inputs, after(fromSingles[i], fromSingle));
  expectConversion(fmt::format("cvt.rn.{}.f64 h0, d1", name),
                   boundariesOf<double>(widen, 16),
                   after(fromDoubles, fromDouble));
}

TEST(Conversions, NarrowToF16AtEveryBoundary) {
  expectNarrowing(
      "f16", fromHalf,
      {__float2half_rn, __float2half_rz, __float2half_rd, __float2half_ru},
      __double2half);
}

TEST(Conversions, NarrowToBf16AtEveryBoundary) {
  expectNarrowing("bf16", fromBfloat,
                  {__float2bfloat16_rn, __float2bfloat16_rz,
                   __float2bfloat16_rd, __float2bfloat16_ru},
                  __double2bfloat16);
}

template <__nv_fp8_interpretation_t Kind>
void expectFp8(std::string_view name) {
  expectConversion(fmt::format("cvt.rn.f16x2.{}x2 r0, h1", name),
                   everyValue(16), [](uint64_t pair) {
                     __half2_raw wide = __nv_cvt_fp8x2_to_halfraw2(pair, Kind);
                     return uint64_t{wide.y} << 16 | wide.x;
                   });
  auto narrow = [](float value) -> uint16_t {
    return __nv_cvt_float_to_fp8(value, __NV_SATFINITE, Kind);
  };
  expectConversion(fmt::format("cvt.rn.satfinite.{}x2.f32 h0, 0.0, r1", name),
                   boundariesOf<float>(fromByte<Kind>, 8),
                   after(narrow, fromSingle));
  expectConversion(fmt::format("cvt.rn.satfinite.{}x2.f16x2 h0, r1", name),
                   everyValue(16), after(narrow, fromHalf));
}

TEST(Conversions, WidenAndNarrowEveryE4m3) { expectFp8<__NV_E4M3>("e4m3"); }

TEST(Conversions, WidenAndNarrowEveryE5m2) { expectFp8<__NV_E5M2>("e5m2"); }

TEST(Conversions, FromFloatsToIntegersSaturate) {
  expectResults({
      {"cvt.rzi.s32.f32 r0, -2.5", uint32_t(-2)},
      {"cvt.rni.s32.f32 r0, 2.5", 2},
      {"cvt.rmi.s32.f64 r0, -0.5", 0xFFFFFFFF},
      {"cvt.rzi.s8.f32 h0, -300.0", 0xFF80},
      {"cvt.rzi.u32.f32 r0, -1.0", 0},
      {"cvt.rzi.s64.f32 d0, 0f5F000000", 0x7FFFFFFFFFFFFFFF},
      {"cvt.rzi.s32.f32 r0, 0f7FC00000", 0},
      {"cvt.rzi.s32.f64 r0, 0d7FF8000000000000", 0x80000000},
      {"cvt.rzi.s64.f16 d0, 0x7E00", 0x8000000000000000},
  });
}

TEST(Conversions, FromIntegersRoundOnce) {
  expectResults({
      {"cvt.rn.bf16.s32 h0, 0x01010001", 0x4B81},
      {"cvt.rn.f32.s64 r0, 0x4000004000000001", 0x5E800001},
      {"cvt.rz.f64.u64 d0, -1", 0x43EFFFFFFFFFFFFF},
      {"cvt.rn.f16.s32 h0, 65520", 0x7C00},
      {"cvt.rn.f32.s8 r0, 0xFF", 0xBF800000},
      {"cvt.s64.s8 d0, 0x80", uint64_t(-128)},
      {"cvt.u16.s8 r0, 0x80", 0xFF80},
      {"cvt.s8.s32 r0, 0x180", 0xFFFFFF80},
      {"cvt.sat.u8.s32 r0, 300", 255},
  });
}

TEST(Conversions, OfUnsignedIntegersUseTheTopBit) {
  expectResults({
      {"cvt.rn.f32.u32 r0, 0xFFFFFFFF", 0x4F800000},
      {"cvt.rn.f32.u64 r0, 0x8000008000000001", 0x5F000001},
      {"cvt.rn.bf16.u64 h0, 0x8080000000000001", 0x5F01},
      {"cvt.rn.f16.u16 h0, 0xFFFF", 0x7C00},
      {"cvt.rn.f64.u8 d0, 0xFF", 0x406FE00000000000},
      {"cvt.rzi.u64.f64 d0, 0d43EFFFFFFFFFFFFF", 0xFFFFFFFFFFFFF800},
      {"cvt.rzi.u64.f32 d0, 0f5F800000", 0xFFFFFFFFFFFFFFFF},
      {"cvt.rzi.u32.f32 r0, 0f4F7FFFFF", 0xFFFFFF00},
      {"cvt.rzi.u16.f16 h0, 0x7BFF", 65504},
  });
}

TEST(Conversions, ObeyTheirModifiers) {
  expectResults({
      {"cvt.rn.f16x2.f32 r0, 1.0, -2.0", 0x3C00C000},
      {"cvt.rn.relu.bf16x2.f32 r0, 1.0, -2.0", 0x3F800000},
      {"cvt.rn.satfinite.f16.f32 h0, 0f7F800000", 0x7BFF},
      {"cvt.rna.tf32.f32 r0, 0f3F801000", 0x3F802000},
      {"cvt.rn.tf32.f32 r0, 0f3F801000", 0x3F800000},
      {"cvt.sat.f32.f32 r0, 0f7FC00000", 0},
      {"cvt.rpi.f32.f32 r0, -0.5", 0x80000000},
      {"cvt.ftz.f64.f32 d0, 0f00000001", 0},
      {"cvt.rn.f16.f32 h0, 0fFFC00000", 0x7FFF},
      {"cvt.f64.f32 d0, 0fFFC00001", 0xFFF8000020000000},
  });
}

TEST(Conversions, ReachFp4Fp6AndScales) {
  expectResults({
      // 2.5 and 5 are ties, and there is no NaN or infinity.
      {"cvt.rn.satfinite.e2m1x2.f32 h0, 2.5, -5.0;", 0x4E},
      {"cvt.rn.satfinite.e2m1x2.f32 h0, 0f7FC00000, 0fFF800000;", 0x7F},
      {"mov.b16 h1, 0xF1; cvt.rn.f16x2.e2m1x2 r0, h1;", 0xC6003800},
      {"cvt.rn.satfinite.e3m2x2.f32 h0, 100.0, 0.0625;", 0x1F01},
      {"cvt.rp.satfinite.ue8m0x2.f32 h0, 3.0, 0f7F800000;", 0x81FE},
      {"cvt.rz.ue8m0x2.f32 h0, 3.0, 0.0;", 0x8000},
      {"mov.b16 h1, 0x8000; cvt.rn.bf16x2.ue8m0x2 r0, h1;", 0x40000040},
  });
}

} // namespace
} // namespace tilefuzz::emulator
