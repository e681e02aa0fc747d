// Every cast, with and without the hardware's fp8 conversions.

#include "compiler/test/Fixture.h"

namespace tilefuzz::compiler {
namespace {

using program::DType;

/// Casts 64 instances' worth of `recipe` to each dtype that `wanted` accepts,
/// in each rounding mode.
std::string castsFrom(DType from, std::string_view recipe,
                      llvm::function_ref<bool(DType)> wanted) {
  std::string header =
      fmt::format("launch grid(64) warps(1)\nbuffer in : {}[2048] = {}\n",
                  name(from), recipe);
  std::string body = "id = program_id axis(0)\nwidth = const 32 : i32\n"
                     "first = mul id, width\n";
  auto window = [&](std::string_view buffer, DType dtype) {
    body += fmt::format("{0}_at = block_ptr {0} shape(2048) strides(1) "
                        "offsets(first) : block<{1}>[32]\n",
                        buffer, name(dtype));
  };
  auto cast = [&](DType to, std::string_view suffix, std::string_view mode) {
    std::string out = fmt::format("{}{}", name(to), suffix);
    header += fmt::format("buffer {} : {}[2048]\n", out, name(to));
    window(out, to);
    body += fmt::format("{0}_x = cast x {1} : {2}[32]\n"
                        "store_block {0}_at, {0}_x\n",
                        out, mode, name(to));
  };
  window("in", from);
  body += "x = load_block in_at\n";
  for (const program::DTypeInfo &to : program::dtypeTable) {
    if (to.dtype == from || !wanted(to.dtype))
      continue;
    cast(to.dtype, "", "");
    if (isFloat(from) && isFloat(to.dtype))
      cast(to.dtype, "_truncated", "rounding(zero)");
  }
  return header + body;
}

void expectCorrect(const std::string &statements) {
  for (int arch : {75, 80, 90})
    EXPECT_TRUE(runsCorrectly(statements, optionsFor(arch)));
}

class Casts : public testing::TestWithParam<program::DTypeInfo> {};

TEST_P(Casts, AreRightOnEdgeValues) {
  DType from = GetParam().dtype;
  expectCorrect(castsFrom(from, "edges(seed 1)", [&](DType to) {
    return isInteger(from) || isFloat(to) || to == DType::I1;
  }));
}

TEST_P(Casts, AreRightOnOrdinaryValues) {
  DType from = GetParam().dtype;
  const char *recipe = isFloat(from)       ? "normal(seed 2, 10)"
                       : from == DType::I1 ? "whole(seed 2, 0, 1)"
                       : isUnsigned(from)  ? "whole(seed 2, 0, 255)"
                                           : "whole(seed 2, -128, 127)";
  expectCorrect(castsFrom(from, recipe, [&](DType to) {
    return isInteger(from) || !isUnsigned(to);
  }));
}

INSTANTIATE_TEST_SUITE_P(From, Casts, testing::ValuesIn(program::dtypeTable),
                         [](const auto &info) {
                           return std::string(info.param.name);
                         });

TEST(CastsToUnsigned, ReachBeyondTheSignedRange) {
  expectCorrect(
      castsFrom(DType::F16, "uniform(seed 3, -0.9, 255)", program::isUnsigned));
  expectCorrect(castsFrom(DType::F32, "uniform(seed 3, 0, 1.8e19)",
                          [](DType to) { return to == DType::U64; }));
}

// Each value is a hair from a tie of a narrow float, and f32 would round it
// onto that tie.
TEST(CastsThroughF32, RoundOnce) {
  expectCorrect(
      castsFrom(DType::F64,
                "values(1.00048828125001, 1.00390625000001, 1.06250000000001, "
                "1.12500000000001, -1.01171874999999, 0.00097656250000001, "
                "65519.9999999)",
                program::isFloat));
  expectCorrect(castsFrom(DType::I32, "values(1077936129, -1086324735)",
                          program::isFloat));
  expectCorrect(castsFrom(DType::U32, "values(2155872257, 2172649471)",
                          program::isFloat));
  expectCorrect(castsFrom(DType::I64, "values(1103806595073, -1112396529663)",
                          program::isFloat));
}

} // namespace
} // namespace tilefuzz::compiler
