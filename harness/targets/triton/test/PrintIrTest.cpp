// What the IR route says that the Python front end would otherwise decide.

#include "harness/targets/triton/Printers.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::triton {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string ir(const std::string &statements, int arch = 90,
               const Dialect &dialect = {}) {
  return printIr(program::parse("tile 1\n" + statements + "\n"), arch, dialect);
}

TEST(PrintIr, ArgumentsAreSpecialised) {
  EXPECT_THAT(ir("buffer x : f16[1]\nscalar one : i32 = 1\nscalar n : i32 = 3"),
              HasSubstr("@kernel(%x: !tt.ptr<f16> {tt.divisibility = 16 : i32},"
                        " %n: i32) {\n    %one = arith.constant 1 : i32\n"));
}

TEST(PrintIr, AWideningCastKeepsItsRoundingMode) {
  std::string cast = "x = const 1 : f8e4m3[4]\n"
                     "y = cast x rounding(nearest) : bf16[4]";
  EXPECT_THAT(ir(cast), HasSubstr("%y = tt.fp_to_fp %x, rounding = rtne : "
                                  "tensor<4xf8E4M3FN> -> tensor<4xbf16>"));
  EXPECT_THAT(ir(cast, 90, {.standardE4M3 = false}), HasSubstr("f8E4M3FNUZ"));
}

TEST(PrintIr, AScalarCastBecomesATileWhereItHasTo) {
  EXPECT_THAT(ir("x = const 1 : f32\ny = cast x rounding(zero) : f16", 90,
                 {.scalarFpToFp = false}),
              AllOf(HasSubstr("rtz : tensor<1xf32> -> tensor<1xf16>"),
                    HasSubstr("(tensor<1xf16>) -> f16")));
}

TEST(PrintIr, BooleansAreBytesInMemoryAndNeverNegative) {
  EXPECT_THAT(ir("buffer p : i1[1] = 1\nx = load p\ny = cast x : f32\n"
                 "store p, x"),
              AllOf(HasSubstr("tt.load %p : !tt.ptr<i8>"),
                    HasSubstr("%x = arith.cmpi ne,"),
                    HasSubstr("%y = arith.uitofp %x : i1 to f32"),
                    HasSubstr("arith.extui %x : i1 to i8")));
}

TEST(PrintIr, OnlyNotEqualIsTrueOfNaN) {
  EXPECT_THAT(ir("x = const nan : f32\na = ne x, x\nb = ge x, x"),
              AllOf(HasSubstr("%a = arith.cmpf une,"),
                    HasSubstr("%b = arith.cmpf oge,")));
}

TEST(PrintIr, AShorterRunRestatesItsDivisibility) {
  EXPECT_THAT(
      ir("r = range : i32[16]\nx = max r, r\nh = hint x contiguous(4)\n"
         "y = add h, h"),
      AllOf(HasSubstr("%r, %r {tt.contiguity = dense<4> : tensor<1xi32>, "
                      "tt.divisibility = dense<1> : tensor<1xi32>} :"),
            HasSubstr("%y = arith.addi %x, %x")));
}

TEST(PrintIr, OnlyADescriptorsTypeHasASign) {
  std::string load = "buffer p : u8[16] = 1\n"
                     "d = descriptor p shape(16) strides(1) : desc<u8>[16]\n"
                     "x = load_desc d offsets(0)";
  EXPECT_THAT(ir(load),
              HasSubstr("!tt.tensordesc<tensor<16xui8>> -> tensor<16xi8>"));
  EXPECT_THAT(ir(load, 90, {.descriptorOfTensor = false}),
              HasSubstr("!tt.tensordesc<16xui8>"));
}

TEST(PrintIr, OnlyHopperAccumulatesFp8Narrowly) {
  std::string dot = "x = const 1 : f8e5m2[32, 32]\nc = const 0 : f32[32, 32]\n"
                    "y = dot x, x, c";
  EXPECT_THAT(ir(dot, 90), HasSubstr("maxNumImpreciseAcc = 1073741824"));
  EXPECT_THAT(ir(dot, 100), HasSubstr("maxNumImpreciseAcc = 0"));
}

} // namespace
} // namespace tilefuzz::harness::triton
