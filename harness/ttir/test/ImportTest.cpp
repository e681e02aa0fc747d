// IR that generated programs never lead to, against values worked out here.

#include "harness/ttir/test/Reading.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace tilefuzz::harness::ttir {
namespace {

using program::Program;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::ThrowsMessage;

class Import : public Reading {
protected:
  /// Each snippet defines `%v` of `type`, and may use `%t` on the way.
  std::vector<double> evaluate(const std::string &type,
                               const std::string &prelude,
                               const std::vector<std::string> &snippets) {
    std::string body = prelude + "\n%yes = arith.constant true";
    for (auto [index, snippet] : llvm::enumerate(snippets))
      body +=
          fmt::format("\nscf.if %yes {{\n{0}\n%at = arith.constant {1} : i32"
                      "\n%p = tt.addptr %out, %at : !tt.ptr<{2}>, i32"
                      "\ntt.store %p, %v : !tt.ptr<{2}>\n}}",
                      snippet, index, type);
    return output(import(kernel("%out: !tt.ptr<" + type + ">", body)));
  }

  void expectRefusal(const std::string &text, const std::string &message) {
    EXPECT_THAT([&] { import(text); },
                ThrowsMessage<InputError>(HasSubstr(message)));
  }
};

TEST_F(Import, EveryFloatPredicateMeansWhatMlirSays) {
  // Whether it holds for 1 and 2, 2 and 2, 2 and 1, and NaN and 1.
  const std::map<std::string, std::string> truths = {
      {"false", "0000"}, {"oeq", "0100"}, {"ogt", "0010"}, {"oge", "0110"},
      {"olt", "1000"},   {"ole", "1100"}, {"one", "1010"}, {"ord", "1110"},
      {"ueq", "0101"},   {"ugt", "0011"}, {"uge", "0111"}, {"ult", "1001"},
      {"ule", "1101"},   {"une", "1011"}, {"uno", "0001"}, {"true", "1111"}};
  std::vector<std::string> snippets;
  std::vector<double> expected;
  for (const auto &[predicate, truth] : truths)
    for (auto [pair, holds] : llvm::zip_equal(
             std::array{"%a, %b", "%b, %b", "%b, %a", "%nan, %a"}, truth)) {
      snippets.push_back(fmt::format(
          "%t = arith.cmpf {}, {} : f32\n%v = arith.extui %t : i1 to i32",
          predicate, pair));
      expected.push_back(holds == '1');
    }
  EXPECT_EQ(evaluate("i32",
                     "%a = arith.constant 1.0 : f32\n"
                     "%b = arith.constant 2.0 : f32\n"
                     "%nan = arith.constant 0x7FC00000 : f32",
                     snippets),
            expected);
}

TEST_F(Import, OneIntegerIsSignedForSomeOpsAndUnsignedForOthers) {
  const std::string prelude = R"(
    %zero = tt.get_program_id x : i32
    %two = arith.constant 2 : i32
    %six = arith.constant 6 : i32
    %m = arith.subi %zero, %six : i32
    %byte = arith.trunci %m : i32 to i8
    %on = arith.cmpi eq, %zero, %zero : i32
    %off = arith.cmpi ne, %zero, %zero : i32)";
  auto bit = [](const std::string &op) {
    return "%t = " + op + "\n%v = arith.extui %t : i1 to i32";
  };
  EXPECT_THAT(
      evaluate(
          "i32", prelude,
          {"%v = arith.divsi %m, %two : i32", "%v = arith.divui %m, %two : i32",
           "%v = arith.shrsi %m, %two : i32", "%v = arith.maxsi %m, %two : i32",
           "%v = tt.mulhiui %m, %six : i32",
           "%v = arith.extui %byte : i8 to i32",
           "%v = arith.extsi %on : i1 to i32",
           bit("arith.cmpi ult, %m, %two : i32"),
           bit("arith.trunci %m : i32 to i1"),
           bit("arith.cmpi slt, %on, %off : i1"),
           bit("arith.addi %on, %on : i1"), bit("arith.maxui %on, %off : i1")}),
      ElementsAre(-3, 0x7FFFFFFD, -2, 2, 5, 250, -1, 0, 0, 1, 0, 1));
}

TEST_F(Import, FunctionsKeepTheirTreatmentOfNaN) {
  using testing::DoubleNear;
  using testing::IsNan;
  EXPECT_THAT(
      evaluate("f32",
               "%a = arith.constant 8.0 : f32\n"
               "%nan = arith.constant 0x7FC00000 : f32",
               {"%v = arith.maxnumf %nan, %a : f32",
                "%v = arith.maximumf %a, %nan : f32",
                "%v = tt.clampf %nan, %a, %a, propagateNan = all : f32",
                "%v = math.log2 %a : f32",
                R"(%v = tt.extern_elementwise %a {libname = "", libpath = "",
                     pure = true, symbol = "__nv_exp2f"} : (f32) -> f32)"}),
      ElementsAre(8, IsNan(), IsNan(), DoubleNear(3, 1e-5),
                  DoubleNear(256, 1e-3)));
}

/// A call of libdevice's `name` on f32s.
std::string call(const std::string &name, const std::vector<std::string> &in,
                 const std::string &result = "f32") {
  return fmt::format(
      R"(%v = tt.extern_elementwise {} {{libname = "", libpath = "", )"
      R"(pure = true, symbol = "__nv_{}"}} : ({}) -> {})",
      fmt::join(in, ", "), name,
      fmt::join(std::vector<std::string>(in.size(), "f32"), ", "), result);
}

TEST_F(Import, LibraryFunctionsMeanWhatCDefines) {
  const std::string prelude = R"(
    %a = arith.constant -2.5 : f32
    %b = arith.constant 2.0 : f32
    %zero = arith.constant -0.0 : f32
    %inf = arith.constant 0xFF800000 : f32
    %nan = arith.constant 0x7FC00000 : f32)";
  auto near = [](double value) { return testing::DoubleNear(value, 1e-5); };
  EXPECT_THAT(
      evaluate("f32", prelude,
               {call("tanhf", {"%a"}), call("powf", {"%a", "%b"}),
                call("atan2f", {"%b", "%zero"}), call("roundf", {"%a"}),
                call("nearbyintf", {"%a"}), call("copysignf", {"%b", "%zero"}),
                call("fast_fdividef", {"%a", "%b"}), call("frcp_rn", {"%b"}),
                call("exp10f", {"%b"}), call("saturatef", {"%nan"}),
                "%v = arith.remf %a, %b : f32"}),
      ElementsAre(near(-0.986614), near(6.25), near(1.570796), -3, -2, -2,
                  near(-1.25), near(0.5), near(100), 0, -0.5));
  std::vector<std::string> tests;
  for (const char *name : {"isnanf", "isinff", "finitef"})
    for (const char *operand : {"%a", "%inf", "%nan"})
      tests.push_back(call(name, {operand}, "i32"));
  tests.push_back(call("signbitf", {"%zero"}, "i32"));
  tests.push_back(call("signbitf", {"%b"}, "i32"));
  tests.push_back(call("float2int_rd", {"%a"}, "i32"));
  EXPECT_THAT(evaluate("i32", prelude, tests),
              ElementsAre(0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0, -3));
}

TEST_F(Import, AtomicsKeepTheirResultsAndBarriersTheirPlace) {
  Program swapped = import(kernel("%out: !tt.ptr<i32>", R"(
    %one = arith.constant 1 : i32
    %five = arith.constant 5 : i32
    %nine = arith.constant 9 : i32
    tt.store %out, %five : !tt.ptr<i32>
    gpu.barrier
    %a = tt.atomic_cas acq_rel, gpu, %out, %five, %nine : (!tt.ptr<i32>, i32, i32) -> i32
    %b = tt.atomic_rmw exch, acq_rel, gpu, %out, %one : (!tt.ptr<i32>, i32) -> i32
    %product = arith.muli %a, %b : i32
    %next = tt.addptr %out, %one : !tt.ptr<i32>, i32
    tt.store %next, %product : !tt.ptr<i32>)"));
  EXPECT_THAT(output(swapped), ElementsAre(1, 45));
  EXPECT_THAT(features(swapped), IsSupersetOf({"barrier", "atomic.fetch"}));
}

TEST_F(Import, ABranchInACombinerBecomesAChoiceAndItsDeadTilesGo) {
  Program largest = import(kernel("%out: !tt.ptr<i32>", R"(
    %i = tt.make_range {start = 3 : i32, end = 11 : i32} : tensor<8xi32>
    %r = "tt.reduce"(%i) <{axis = 0 : i32}> ({
    ^bb0(%a: i32, %b: i32):
      %dead = tt.splat %a : i32 -> tensor<1xi32>
      %yes = arith.constant true
      %above = scf.if %yes -> i1 {
        %c = arith.cmpi sgt, %a, %b : i32
        scf.yield %c : i1
      } else {
        scf.yield %yes : i1
      }
      %kept = scf.if %above -> i32 {
        scf.yield %a : i32
      } else {
        scf.yield %b : i32
      }
      tt.reduce.return %kept : i32
    }) : (tensor<8xi32>) -> i32
    tt.store %out, %r : !tt.ptr<i32>)"));
  EXPECT_THAT(output(largest), ElementsAre(10));
}

TEST_F(Import, CallsEarlyReturnsAndWideLoopsKeepTheirFlow) {
  const std::string text = R"(
    tt.func public @k(%n: i64, %out: !tt.ptr<i64>) {
      %pid = tt.get_program_id x : i32
      %all = tt.get_num_programs x : i32
      %one = arith.constant 1 : i32
      %second = arith.cmpi eq, %pid, %one : i32
      cf.cond_br %second, ^done, ^work
    ^done:
      tt.return
    ^work:
      %from = arith.extsi %pid : i32 to i64
      %step = arith.extsi %all : i32 to i64
      %sum = scf.for %i = %from to %n step %step iter_args(%s = %from) -> i64 : i64 {
        %c = tt.call @capped(%i) : (i64) -> i64
        %next = arith.addi %s, %c : i64
        scf.yield %next : i64
      }
      %p = tt.addptr %out, %pid : !tt.ptr<i64>, i32
      tt.store %p, %sum : !tt.ptr<i64>
      tt.return
    }
    tt.func private @capped(%x: i64) -> i64 {
      %cap = arith.constant 5 : i64
      %over = arith.cmpi sgt, %x, %cap : i64
      cf.cond_br %over, ^give(%cap : i64), ^give(%x : i64)
    ^give(%y: i64):
      tt.return %y : i64
    })";
  // 0 + (0 + 3 + 5 + 5), the poison of an output, and 2 + (2 + 5 + 5).
  EXPECT_THAT(output(import(text, {"n=10"}, {{.grid = {3, 1, 1}}})),
              ElementsAre(13, testing::Lt(-1e18), 14));
}

TEST_F(Import, APastedMatmulGetsBuffersOfTheSizesThatItReaches) {
  Program matmul = import(
      dump("pasted-matmul.ttir"),
      {"M=40", "N=48", "K=80", "stride_am=96", "stride_bk=48", "stride_cm=64"},
      {{.grid = {4, 1, 1}}});
  EXPECT_EQ(matmul.parameters[0].elements, 39 * 96 + 80);
  EXPECT_EQ(matmul.parameters[1].elements, 80 * 48);
  EXPECT_EQ(matmul.parameters[2].elements, 39 * 64 + 48);
  EXPECT_EQ(matmul.parameters[2].recipes[0], program::Recipe());
  EXPECT_THAT(features(matmul), IsSupersetOf({"dot.f16", "for.carry"}));
}

TEST_F(Import, GuessedScalarsKeepStoresApartAndAgreeWithTheDump) {
  Program strided = import(kernel(
      "%out: !tt.ptr<i32>, %row: i32 {tt.divisibility = 16 : i32}, %col: i32",
      R"(
    %z = arith.constant 0 : i32
    %n = arith.constant 32 : i64
    %r = arith.extsi %row : i32 to i64
    %c = arith.extsi %col : i32 to i64
    %i = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
    %e = tt.expand_dims %i {axis = 0 : i32} : tensor<32xi32> -> tensor<1x32xi32>
    %v = tt.broadcast %e : tensor<1x32xi32> -> tensor<32x32xi32>
    %w = arith.muli %c, %n : i64
    %b = tt.make_tensor_ptr %out, [%n, %n], [%r, %w], [%z, %z] {order = array<i32: 1, 0>} : !tt.ptr<tensor<32x32xi32>>
    tt.store %b, %v : !tt.ptr<tensor<32x32xi32>>)"));
  program::Bits row = strided.parameters[1].recipes[0].literals[0];
  program::Bits column = strided.parameters[2].recipes[0].literals[0];
  EXPECT_EQ(row % 16, 0);
  EXPECT_NE(column % 16, 0);
  EXPECT_EQ(strided.parameters[0].elements, 31 * (row + 32 * column) + 1);
}

TEST_F(Import, AKernelWithAFalseHintStillGetsInputs) {
  EXPECT_THAT(output(import(kernel("%out: !tt.ptr<i32>", R"(
    %id = tt.get_program_id x : i32
    %three = arith.constant 3 : i32
    %odd = arith.addi %id, %three {tt.divisibility = dense<2> : tensor<1xi32>} : i32
    tt.store %out, %odd : !tt.ptr<i32>)"))),
              ElementsAre(3));
}

TEST_F(Import, ADescriptorFromTheHostGetsSizesThatItAllows) {
  Program copy = import(kernel(
      "%to: !tt.tensordesc<tensor<16x16xf16>>, %0: i32, %1: i32, %2: i64, "
      "%3: i64",
      R"(
    %z = arith.constant 0 : i32
    %v = arith.constant dense<2.0> : tensor<16x16xf16>
    tt.descriptor_store %to[%z, %z], %v : !tt.tensordesc<tensor<16x16xf16>>, tensor<16x16xf16>)"));
  EXPECT_THAT(print(copy), AllOf(HasSubstr("buffer to : f16[256]\n"),
                                 HasSubstr("scalar to_stride1 : i64 = 1\n")));
}

TEST_F(Import, StandardReductionsAreRecognisedFromTritonAndFromPallas) {
  for (const char *name : {"softmax.ttir", "pallas-softmax.ttir"})
    EXPECT_THAT(
        features(import(dump(name))),
        AllOf(IsSupersetOf({"reduce_max", "reduce_sum", "argmax", "exp"}),
              testing::Not(testing::Contains("reduce"))))
        << name;
}

TEST_F(Import, WhatCannotBeImportedIsNamedWithItsLine) {
  expectRefusal(kernel("%p: !tt.ptr<f32>", R"(
    %x = tt.load %p : !tt.ptr<f32>
    %y = tt.extern_elementwise %x {libname = "", libpath = "", pure = true, symbol = "__nv_lgammaf"} : (f32) -> f32 loc("user.py":12:3)
    tt.store %p, %y : !tt.ptr<f32>)"),
                "k.ttir:3: this 'tt.extern_elementwise' is outside the tile "
                "language: it calls __nv_lgammaf (from user.py:12)");
  expectRefusal(kernel("%x: i64", R"(
    %p = tt.int_to_ptr %x : i64 -> !tt.ptr<i64>
    tt.store %p, %x : !tt.ptr<i64>)"),
                "k.ttir:2: 'tt.int_to_ptr' is outside the tile language");
  expectRefusal(kernel("", "\ntt.call @k() : () -> ()"), "form a cycle");
  expectRefusal(kernel("", "\n  %x = arith.addi %y : i32"), "k.ttir:2:21: ");
  expectRefusal("", "k.ttir: it holds no Triton IR");
  expectRefusal("module {\n}\n", "k.ttir: it has no kernel");
}

} // namespace
} // namespace tilefuzz::harness::ttir
