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

} // namespace
} // namespace tilefuzz::emulator
