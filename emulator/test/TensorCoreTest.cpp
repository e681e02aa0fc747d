// Tensor-core sums, against values worked out from the published model.

#include "emulator/numerics/TensorCore.h"

#include <gtest/gtest.h>

namespace tilefuzz::emulator {
namespace {

using enum TensorCore::Instruction;

struct Product {
  double a, b;
};

TensorCore coreFor(int arch, const char *input, const char *sum = "f32",
                   TensorCore::Instruction instruction = Mma) {
  Type type = *typeNamed(input);
  return {instruction, arch, type, type, *typeNamed(sum)};
}

/// The bits of `start` plus the products, which are padded with zeros.
uint64_t sumBits(const TensorCore &core, const std::vector<Product> &products,
                 double start) {
  const Format &input = core.a.is(tf32) ? f32 : *core.a.format;
  unsigned depth = 256 / core.a.bits;
  Matrix a(1, depth), b(depth, 8), sum(1, 8);
  for (size_t k = 0; k < products.size(); ++k) {
    a.at(0, k) = input.encode(products[k].a);
    b.at(k, 0) = input.encode(products[k].b);
  }
  sum.at(0, 0) = core.accumulator.format->encode(start);
  core.multiplyAdd(a, b, sum);
  return sum.at(0, 0);
}

double sum(const TensorCore &core, const std::vector<Product> &products,
           double start) {
  return core.accumulator.format->decode(sumBits(core, products, start));
}

TEST(TensorCores, KeepOneMoreBitOfEachTermOnHopper) {
  std::vector<Product> tiny(4, {0x1p-12, 0x1p-13});
  EXPECT_EQ(sum(coreFor(80, "f16"), tiny, 1), 1);
  EXPECT_EQ(sum(coreFor(90, "f16"), tiny, 1), 1 + 0x1p-23);
}

TEST(TensorCores, AddTwiceAsManyProductsAtOnceOnHopper) {
  std::vector<Product> products(9);
  products[0] = products[8] = {0x1p-12, 0x1p-12};
  EXPECT_EQ(sum(coreFor(80, "bf16"), products, 1), 1);
  EXPECT_EQ(sum(coreFor(90, "bf16"), products, 1), 1 + 0x1p-23);
}

TEST(TensorCores, DoNotNormaliseProductsBeforeAligning) {
  std::vector<Product> products(8, {0x1p-12, 0x1p-12});
  products[0] = {1.5, 1.5};
  EXPECT_EQ(sum(coreFor(80, "f16"), products, 0), 2.25 + 0x1p-22);
  products[0] = {2.25, 1};
  EXPECT_EQ(sum(coreFor(80, "f16"), products, 0), 2.25);
}

TEST(TensorCores, TruncateF32SumsAndRoundF16Sums) {
  EXPECT_EQ(sum(coreFor(90, "f16"), {{-0x3p-12, 0x1p-13}}, -1), -1);
  EXPECT_EQ(sum(coreFor(90, "f16", "f16"), {{0x3p-12, 1}}, 1), 1 + 0x1p-10);
}

TEST(TensorCores, TruncateTf32Operands) {
  EXPECT_EQ(sum(coreFor(90, "tf32"), {{1 + 0x7p-12, 1}}, 0), 1 + 0x1p-10);
}

TEST(TensorCores, AccumulateFp8NarrowlyExceptInHoppersMma) {
  std::vector<Product> products = {{0x1p-7, 0x1p-7}, {0x1p-7, 0x1p-6}};
  EXPECT_EQ(sum(coreFor(89, "e5m2"), products, 1), 1 + 0x1p-13);
  EXPECT_EQ(sum(coreFor(90, "e5m2", "f32", Wgmma), products, 1), 1 + 0x1p-13);
  EXPECT_EQ(sum(coreFor(90, "e5m2"), products, 1), 1 + 0x3p-14);
}

TEST(TensorCores, PassOnInfinitiesAndMakeCanonicalNaNs) {
  TensorCore core = coreFor(90, "bf16");
  EXPECT_EQ(sum(core, {{INFINITY, -2}, {1, 1}}, 5), -INFINITY);
  EXPECT_EQ(sum(core, {{0x1p100, 0x1p100}}, 0), INFINITY);
  EXPECT_EQ(sumBits(core, {{INFINITY, 0}}, 5), 0x7FFFFFFF);
  EXPECT_EQ(sumBits(core, {{INFINITY, 1}}, -INFINITY), 0x7FFFFFFF);
  EXPECT_EQ(sumBits(core, std::vector<Product>(16, {-0.0, 1}), -0.0), 0);
}

TEST(TensorCores, ChainFusedMultiplyAddsInF64) {
  EXPECT_EQ(sum(coreFor(80, "f64", "f64"), {{1 + 0x1p-40, 1 - 0x1p-40}}, -1),
            -0x1p-80);
}

TEST(TensorCores, KeepAllBitsOfFp8SumsOnBlackwell) {
  std::vector<Product> products(32, {448, 448});
  products[31] = {0.5, 1};
  double exact = 31 * 448 * 448 + 0.5;
  EXPECT_EQ(sum(coreFor(100, "e4m3", "f32", Tcgen05), products, 0), exact);
  EXPECT_EQ(sum(coreFor(120, "e4m3"), products, 0), exact);
  EXPECT_EQ(sum(coreFor(90, "e4m3", "f32", Wgmma), products, 0), exact - 0.5);
}

/// `start` plus a row of `depth` ones times such a column, with these scales.
double scaledSum(const Format &format, unsigned depth,
                 const std::vector<uint64_t> &ofA, uint64_t ofB, bool areE4m3,
                 double start = 0) {
  Matrix a(1, depth), b(depth, 8), total(1, 8);
  std::ranges::fill(a.elements, format.encode(1));
  std::ranges::fill(b.elements, format.encode(1));
  BlockScales scales{Matrix(1, ofA.size()), Matrix(ofA.size(), 8), areE4m3};
  scales.a.elements = ofA;
  std::ranges::fill(scales.b.elements, ofB);
  total.at(0, 0) = f32.encode(start);
  TensorCore{Tcgen05, 100, typeOf(format), typeOf(format), f32Type}.multiplyAdd(
      a, b, scales, total);
  return f32.decode(total.at(0, 0));
}

TEST(BlockScales, ReachFromTheLeastPowerOfTwoToOverflow) {
  EXPECT_EQ(scaledSum(e4m3, 32, {0}, 254, false), 32);
  EXPECT_EQ(scaledSum(e4m3, 32, {0}, 117, false), 0x1p-132);
  EXPECT_EQ(scaledSum(e4m3, 32, {254}, 127, false), INFINITY);
  EXPECT_TRUE(std::isnan(scaledSum(e4m3, 32, {255}, 127, false)));
}

TEST(BlockScales, OfFp4ApplyToEachRunAndKeepThirtyFiveBits) {
  EXPECT_EQ(scaledSum(e2m1, 64, {127, 129}, 127, false), 32 + 128);
  // As e4m3: 1, 1.5, 2 and 0, times 0.5.
  EXPECT_EQ(scaledSum(e2m1, 64, {0x38, 0x3C, 0x40, 0}, 0x30, true),
            16 * 4.5 / 2);
  EXPECT_TRUE(std::isnan(scaledSum(e2m1, 64, {0x38, 0x7F, 0, 0}, 0x30, true)));
  EXPECT_EQ(scaledSum(e2m1, 64, {127, 127 - 34}, 127, false, -32), 0x1p-29);
  EXPECT_EQ(scaledSum(e2m1, 64, {127, 127 - 35}, 127, false, -32), 0);
}

} // namespace
} // namespace tilefuzz::emulator
