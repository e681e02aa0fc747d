// Integer, bit and float instructions, against the definitions in the ISA.

#include "emulator/test/Snippet.h"

#include <gtest/gtest.h>

namespace tilefuzz::emulator {
namespace {

TEST(Integers, WrapAtTheirWidth) {
  expectResults({
      {"add.s16 h0, 0x7FFF, 1", 0x8000},
      {"add.s16 h2, 0xFFFF, 1; setp.eq.s16 p0, h2, 0", 1},
      {"sub.s32 r0, 1, 2", 0xFFFFFFFF},
      {"add.s64 d0, 0xFFFFFFFF, 1", 0x100000000},
      {"mad.lo.s32 r0, 0x10000, 0x10001, 3", 0x10003},
      {"neg.s64 d0, 1", ~0ull},
      {"abs.s16 h0, -32768", 0x8000},
      {"add.sat.s32 r0, 0x7FFFFFFF, 5", 0x7FFFFFFF},
      {"add.s16x2 r0, 0x0001FFFF, 0x00010001", 0x00020000},
  });
}

TEST(Integers, MultiplyAndDivideBySignedness) {
  expectResults({
      {"mul.wide.s32 d0, -2, 3", uint64_t(-6)},
      {"mul.wide.u16 r0, 0xFFFF, 2", 0x1FFFE},
      {"mul.hi.s32 r0, -1, 2", 0xFFFFFFFF},
      {"mul.hi.u64 d0, -1, -1", uint64_t(-2)},
      {"mad.hi.u32 r0, 0x80000000, 4, 1", 3},
      {"div.s32 r0, -7, 2", uint32_t(-3)},
      {"rem.s32 r0, -7, 2", uint32_t(-1)},
      {"div.u16 h0, -7, 2", 0x7FFC},
      {"div.s64 d0, 0x8000000000000000, -1", 0x8000000000000000},
      {"div.u32 r0, 1, 0", 0xFFFFFFFF},
      {"min.s16 h0, -1, 1", 0xFFFF},
      {"min.u16 h0, -1, 1", 1},
      {"max.s16x2 r0, 0xFFFF0005, 0x00010002", 0x00010005},
      {"dp4a.s32.u32 r0, 0x000002FF, 0x000003FF, 1000", 1000 - 255 + 6},
      {"dp2a.hi.s32.s32 r0, 0x0002FFFF, 0x03040000, 0", 2},
  });
}

TEST(Integers, CarryFromOneInstructionToTheNext) {
  expectResults({
      {"add.cc.u32 r2, -1, 1; addc.u32 r0, 5, 0", 6},
      {"sub.cc.u64 d2, 0, 1; subc.u64 d0, 5, 1", 3},
      {"mad.lo.cc.u32 r2, -1, -1, -1; madc.hi.u32 r0, -1, -1, 0", 0xFFFFFFFF},
  });
}

TEST(Bits, ShiftsClampTheirAmount) {
  expectResults({
      {"shl.b32 r0, 3, 31", 0x80000000},
      {"shl.b32 r0, 1, 32", 0},
      {"shl.b64 d0, 1, 200", 0},
      {"shr.u32 r0, -1, 33", 0},
      {"shr.s32 r0, 0x80000000, 99", 0xFFFFFFFF},
      {"shr.s16 h0, 0x8000, 4", 0xF800},
      {"shf.l.wrap.b32 r0, 0x80000000, 1, 33", 3},
      {"shf.r.clamp.b32 r0, 1, 2, 40", 2},
  });
}

TEST(Bits, FieldsAndCountsFollowTheIsa) {
  expectResults({
      {"bfe.u32 r0, 0xABCD, 4, 8", 0xBC},
      {"bfe.s32 r0, 0xABCD, 4, 8", 0xFFFFFFBC},
      {"bfe.s32 r0, 0x80000000, 40, 1", 0xFFFFFFFF},
      {"bfe.u32 r0, 0xF0000000, 28, 9", 0xF},
      {"bfe.s32 r0, -1, 3, 0", 0},
      {"bfi.b32 r0, 0x5A, 0xFFFF0000, 12, 8", 0xFFF5A000},
      {"prmt.b32 r0, 0x33228100, 0x77665544, 0x9704", 0xFF770044},
      {"prmt.b32.f4e r0, 0x33221100, 0x77665544, 1", 0x44332211},
      {"lop3.b32 r0, 0xF0, 0xCC, 0xAA, 0x78", 0x78},
      {"popc.b64 r0, -1", 64},
      {"clz.b32 r0, 0", 32},
      {"bfind.s32 r0, -5", 2},
      {"bfind.shiftamt.u32 r0, 1", 31},
      {"brev.b32 r0, 1", 0x80000000},
      {"mov.b32 {h2, h3}, 0x12345678; mov.b64 d0, {h3, h2, 0, h2}",
       0x5678000056781234},
  });
}

TEST(Floats, RoundAsTheModifierSays) {
  expectResults({
      {"add.rn.f32 r0, 0f3F800000, 0f33800000", 0x3F800000},
      {"add.rp.f32 r0, 0f3F800000, 0f00000001", 0x3F800001},
      {"sub.rz.f32 r0, 0f3F800000, 0f00000001", 0x3F7FFFFF},
      {"sub.rm.f32 r0, 1.0, 1.0", 0x80000000},
      {"fma.rm.f32 r0, 0fBF800001, 0f3F800001, 0.0", 0xBF800003},
      {"div.rz.f32 r0, 1.0, 3.0", 0x3EAAAAAA},
      {"div.rn.f32 r0, 1.0, 3.0", 0x3EAAAAAB},
      {"rcp.rp.f64 d0, 3.0", 0x3FD5555555555556},
      {"sqrt.rn.f64 d0, 2.0", 0x3FF6A09E667F3BCD},
      {"add.rn.f16x2 r0, 0x3C013C00, 0x10001000", 0x3C023C00},
  });
}

TEST(Floats, OnlyFmaKeepsTheWholeProduct) {
  expectResults({
      {"mul.f32 r2, 0f3F800001, 0f3F800001; add.f32 r0, r2, 0fBF800002", 0},
      {"fma.rn.f32 r0, 0f3F800001, 0f3F800001, 0fBF800002", 0x28800000},
      // 1.0625 squared is a tie in bf16, which an addend of 2^-126 breaks.
      {"fma.rn.bf16 h0, 0x3F88, 0x3F88, 0", 0x3F90},
      {"fma.rn.bf16 h0, 0x3F88, 0x3F88, 0x0080", 0x3F91},
  });
}

TEST(Floats, FlushAndClampOnlyWhenAsked) {
  expectResults({
      {"mul.f32 r0, 0f80800000, 0.5", 0x80400000},
      {"mul.ftz.f32 r0, 0f80800000, 0.5", 0x80000000},
      {"add.ftz.f32 r0, 0f00400000, 0f00400000", 0},
      {"add.sat.f32 r0, 1.0, 1.0", 0x3F800000},
      {"add.sat.f32 r0, 0f7FC00000, 1.0", 0},
      {"fma.rn.relu.f16 h0, 0xBC00, 0x3C00, 0", 0},
      {"setp.eq.ftz.f32 p0, 0f00000001, 0.0", 1},
  });
}

TEST(Floats, NaNsAreCanonicalExceptInF64) {
  expectResults({
      {"add.f32 r0, 0fFFC00123, 1.0", 0x7FFFFFFF},
      {"neg.f32 r0, 0f7FC00000", 0x7FFFFFFF},
      {"sqrt.rn.f32 r0, -1.0", 0x7FFFFFFF},
      {"mul.bf16x2 r0, 0x7F803F80, 0x00003F80", 0x7FFF3F80},
      {"add.f64 d0, 1.0, 0dFFF0000000000123", 0xFFF8000000000123},
      {"div.rn.f64 d0, 0.0, 0.0", 0xFFF8000000000000},
      {"copysign.f32 r0, -1.0, 0f7FC00001", 0xFFC00001},
  });
}

TEST(Floats, MinAndMaxPreferNumbersAndOrderZeros) {
  expectResults({
      {"max.f32 r0, 0f7FC00000, -1.0", 0xBF800000},
      {"max.NaN.f32 r0, 0f7FC00000, -1.0", 0x7FFFFFFF},
      {"min.f32 r0, 0f7FC00000, 0fFFC00000", 0x7FFFFFFF},
      {"min.f32 r0, 0.0, -0.0", 0x80000000},
      {"max.f64 d0, -0.0, 0.0", 0},
      {"min.xorsign.abs.f32 r0, -3.0, 2.0", 0xC0000000},
      {"max.xorsign.abs.f32 r0, -3.0, -2.0", 0x40400000},
      {"min.xorsign.abs.f32 r0, 0fFFC00000, 2.0", 0xC0000000},
      {"min.xorsign.abs.f32 r0, 0fFFC00000, 0f7FC00000", 0x7FFFFFFF},
      {"min.xorsign.abs.f16x2 r0, 0xC2003C00, 0x40004000", 0xC0003C00},
      {"min.f16x2 r0, 0x7E00C000, 0x3C00BC00", 0x3C00C000},
  });
}

TEST(Comparisons, TellOrderedFromUnordered) {
  expectResults({
      {"setp.ne.f32 p0, 0f7FC00000, 1.0", 0},
      {"setp.neu.f32 p0, 0f7FC00000, 1.0", 1},
      {"setp.nan.f64 p0, 0d7FF8000000000000, 1.0", 1},
      {"setp.lt.s64 p0, -1, 0", 1},
      {"setp.lo.u32 p0, -1, 0", 0},
      {"setp.lt.f16x2 p1|p0, 0x3C004000, 0x40003C00", 1},
      {"mov.pred p2, 0; setp.gt.and.s32 p1|p0, 1, 2, !p2", 1},
      {"testp.subnormal.f32 p0, 0f00000001", 1},
  });
}

TEST(Comparisons, SetWritesAllOnesToAnIntegerAndOneToAFloat) {
  expectResults({
      {"set.lt.u32.s32 r0, -1, 0", 0xFFFFFFFF},
      {"set.lo.s32.u32 r0, -1, 0", 0},
      {"set.gt.u32.s64 r0, 0x100000000, 1", 0xFFFFFFFF},
      {"set.ltu.f32.f64 r0, 0d7FF8000000000000, 1.0", 0x3F800000},
      {"set.eq.u32.f32 r0, 0f00000001, 0.0", 0},
      {"set.eq.ftz.u32.f32 r0, 0f00000001, 0.0", 0xFFFFFFFF},
      {"set.le.f16.s16 h0, -1, 0", 0x3C00},
      {"set.ne.bf16.f32 h0, 1.0, 2.0", 0x3F80},
      {"set.nan.u16.f16 h0, 0x7E00, 0x3C00", 0xFFFF},
      {"set.gt.u32.bf16 r0, 0x4000, 0x3F80", 0xFFFFFFFF},
      {"mov.pred p2, 1; set.lt.and.u32.s32 r0, 1, 2, !p2", 0},
      {"mov.pred p2, 1; set.gt.xor.f32.s32 r0, 1, 2, p2", 0x3F800000},
  });
}

TEST(Comparisons, SetAnswersForEachHalfOfAPair) {
  expectResults({
      {"set.lt.u32.f16x2 r0, 0x3C004000, 0x40003C00", 0xFFFF0000},
      {"set.gt.f16x2.f16x2 r0, 0x3C004000, 0x40003C00", 0x00003C00},
      {"set.nan.s32.bf16x2 r0, 0x3F807FC0, 0x3F803F80", 0x0000FFFF},
      {"set.equ.bf16x2.bf16x2 r0, 0x7FC03F80, 0x00003F80", 0x3F803F80},
  });
}

TEST(Approximations, HaveTheSpecialCasesOfTheIsa) {
  expectResults({
      {"ex2.approx.f32 r0, 0fFF800000", 0},
      {"ex2.approx.f32 r0, -127.0", 0x00400000},
      {"ex2.approx.ftz.f32 r0, -127.0", 0},
      {"lg2.approx.f32 r0, -0.0", 0xFF800000},
      {"rsqrt.approx.ftz.f32 r0, 0f80000001", 0xFF800000},
      {"sin.approx.f32 r0, 0f7F800000", 0x7FFFFFFF},
      {"div.approx.f32 r0, 0f7F000000, 0f7F000000", 0},
      {"div.full.f32 r0, 0f7F000000, 0f7F000000", 0x3F800000},
      {"rcp.approx.ftz.f64 d0, 3.0", 0x3FD5555500000000},
  });
}

TEST(Approximations, MarkTheKernel) {
  EXPECT_TRUE(Snippet{"div.full.f32 r0, r1, r2;"}.finish().approximate);
  EXPECT_TRUE(Snippet{"tanh.approx.f16 h0, h1;"}.finish().approximate);
  EXPECT_FALSE(Snippet{"div.rn.f32 r0, r1, r2;"}.finish().approximate);
}

TEST(Floats, ComeInPairsTriplesAndMixedWidths) {
  expectResults({
      {"mov.b64 d1, 0x400000003F800000; fma.rn.f32x2 d0, d1, d1, d1;",
       0x40C0000040000000},
      {"mov.b64 d1, 0x7F80000000000001; sub.ftz.f32x2 d0, d1, d1;",
       0x7FFFFFFF00000000},
      {"max.f32 r0, 1.0, 0f7FC00000, 2.0;", 0x40000000},
      {"max.NaN.f32 r0, 1.0, 0f7FC00000, 2.0;", 0x7FFFFFFF},
      {"max.abs.f32 r0, 1.0, -4.0, 2.0;", 0x40800000},
      {"mov.b16 h1, 0x3C01; sub.rn.f32.f16 r0, h1, 1.0;", 0x3A800000},
      {"mov.b16 h1, 0x3F81; fma.rn.f32.bf16 r0, h1, h1, -1.0;", 0x3C808000},
      {"cvt.rn.f32.u32 r1, lane; neg.f32 r1, r1; redux.sync.min.f32 r0, r1, "
       "-1;",
       0xC1F80000},
      {"cvt.rn.f32.u32 r1, lane; neg.f32 r1, r1; redux.sync.max.abs.f32 r0, "
       "r1, -1;",
       0x41F80000},
  });
}

} // namespace
} // namespace tilefuzz::emulator
