// Atomics and descriptors.

#include "oracle/test/Containment.h"
#include "oracle/test/Kernel.h"

#include <gmock/gmock.h>

namespace tilefuzz::oracle {
namespace {

/// Two instances each apply `op` to `total`, with all four lanes of `x`.
program::Program atomically(std::string_view op, const std::string &dtype,
                            std::string_view contents, const std::string &x) {
  return parseLines(
      fmt::format("launch grid(2)\nbuffer total : {}[1] = {}\n", dtype,
                  contents) +
      withInputs(
          {{"x", dtype, 1, 4, x}},
          fmt::format("p = splat total : ptr<{}>[1, 4]\n{} p, x", dtype, op)));
}

bool allowsTotal(const program::Program &program, double value) {
  Prediction prediction(program, 0, {});
  program::Memory memory = prediction.representative();
  DType dtype = program.typeOf(program.parameters[0].value).dtype;
  writeElement(memory[0], dtype, 0, encodeNumber(dtype, value));
  return !prediction.undefined() && prediction.compare(memory).empty();
}

TEST(Atomics, CombineAllLanesAndInstancesWithTheContents) {
  for (auto [op, dtype, total] :
       std::initializer_list<std::tuple<const char *, const char *, double>>{
           {"atomic_add", "i32", 75},
           {"atomic_add", "f16", 75},
           {"atomic_add", "bf16", 75},
           {"atomic_min", "i64", 3},
           {"atomic_max", "u32", 15},
           {"atomic_and", "i32", 1},
           {"atomic_or", "u64", 15},
           {"atomic_xor", "i32", 3}}) {
    program::Program program =
        atomically(op, dtype, "3", "values(5, 7, 9, 15)");
    EXPECT_TRUE(allowsTotal(program, total)) << op;
    EXPECT_FALSE(allowsTotal(program, total + 1)) << op;
  }
}

TEST(Atomics, FloatAddsMayComeInAnyOrder) {
  program::Program program = atomically("atomic_add", "f16", "2048", "1");
  EXPECT_TRUE(allowsTotal(program, 2048));
  EXPECT_TRUE(allowsTotal(program, 2056));
  EXPECT_FALSE(allowsTotal(program, 2040));
}

TEST(Atomics, OnlyF32SubnormalsMayCountAsZero) {
  EXPECT_TRUE(allowsTotal(atomically("atomic_add", "f32", "0", "1e-38"), 0));
  EXPECT_FALSE(allowsTotal(atomically("atomic_add", "f16", "0", "1e-06"), 0));
}

TEST(Atomics, RandomOrdersLandInsideTheBounds) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    std::string recipe = fmt::format(
        fmt::runtime(seed % 2 ? "edges(seed {})" : "normal(seed {})"), seed);
    ASSERT_TRUE(staysInside(
        atomically("atomic_add", std::array{"f16", "f32", "f64"}[seed % 3],
                   "0.1", recipe),
        0, {}, seed));
  }
}

/// `x` is an array of three rows of four, which count up from 1.
std::string described(std::string_view ops) {
  return fmt::format(
      "buffer x : i32[12] = values(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, "
      "12)\nbuffer out : i32[16]\n"
      "d = descriptor x shape(3, 3) strides(4, 1) : desc<i32>[2, 4]\n{}",
      ops);
}

TEST(Descriptors, LoadZerosOutsideTheArray) {
  EXPECT_EQ(allLanes(described("r = load_desc d offsets(-1, 0)")),
            "0; 0; 0; 0; 1; 2; 3; 0");
  EXPECT_EQ(allLanes(described("r = load_desc d offsets(2, 0)")),
            "9; 10; 11; 0; 0; 0; 0; 0");
}

TEST(Descriptors, StoreOnlyInsideTheArray) {
  program::Program program =
      parseLines(described("v = load_desc d offsets(0, 0)\n"
                           "o = descriptor out shape(2, 4) strides(4, 1) : "
                           "desc<i32>[2, 4]\nstore_desc o, v offsets(1, 0)"));
  program::Memory memory = Prediction(program, 0, {}).representative();
  EXPECT_EQ(readElement(memory[1], DType::I32, 5), 2);
  EXPECT_EQ(readElement(memory[1], DType::I32, 8), 0xA5A5A5A5);
}

TEST(Undefined, EachBrokenRuleOfAtomicsAndDescriptorsIsNamedWithItsLine) {
  for (auto [ops, why] :
       std::initializer_list<std::pair<const char *, const char *>>{
           {"e = descriptor x shape(4) strides(2) : desc<i32>[4]",
            "5: 'descriptor' has a last stride of 2"},
           {"e = descriptor x shape(0) strides(1) : desc<i32>[4]",
            "5: 'descriptor' has an extent of 0"},
           {"e = descriptor x shape(2, 4) strides(6, 1) : desc<i32>[2, 4]",
            "5: 'descriptor' has a stride of 6 elements"},
           {"e = descriptor x shape(2, 4) strides(-4, 1) : desc<i32>[2, 4]",
            "5: 'descriptor' has a stride of -4"},
           {"n = const 2 : i32\np = addptr x, n\ne = descriptor p shape(4) "
            "strides(1) : desc<i32>[4]",
            "7: 'descriptor' has a pointer at an offset of 2"},
           {"v = load_desc d offsets(0, 1)",
            "5: 'load_desc' has a last offset of 1"},
           {"v = const 0 : i32[2, 4]\nstore_desc d, v offsets(-1, 0)",
            "6: 'store_desc' has an offset of -1"},
           {"v = const 0 : i32[2, 4]\nstore_desc d, v offsets(0, 0)",
            "6: 'store_desc' has a last extent of 3"},
           {"v = const 1 : i32\natomic_add out, v",
            "6: 'atomic_add' writes out[0], which has no contents"},
           {"v = load x\natomic_add x, v",
            "6: 'atomic_add' writes x[0], which is also loaded on line 5"},
           {"v = const 1 : i32\natomic_add x, v\natomic_or x, v",
            "7: 'atomic_or' writes x[0], which 'atomic_add' also writes on "
            "line 6"},
           {"v = const 1 : i32\natomic_add x, v\nstore x, v",
            "7: 'store' writes x[0], which 'atomic_add' also writes"},
           {"v = const 1 : i32\natomic_add x, v\nw = load x",
            "7: 'load' reads x[0], which 'atomic_add' also writes"},
       })
    EXPECT_THAT(whyUndefined(Prediction(parseLines(described(ops)), 0, {}, {},
                                        Reading::Strict)),
                testing::StartsWith(why))
        << ops;
}

} // namespace
} // namespace tilefuzz::oracle
