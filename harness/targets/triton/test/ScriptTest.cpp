// Scripts for wrong results, run against stand-ins for PyTorch and the launch.

#include "harness/targets/triton/Script.h"

#include "harness/emit/Confirm.h"
#include "harness/targets/triton/Signature.h"
#include "oracle/Oracle.h"
#include "program/Text.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace tilefuzz::harness::triton {
namespace {

using namespace program;
using testing::HasSubstr;
using testing::Not;

/// `statements` make `y` from the loaded `x`.
Program elementwise(std::string_view dtype, int lanes, std::string_view inputs,
                    std::string_view statements = "y = reshape x : {0}[{1}]") {
  return parse(fmt::format(
      fmt::runtime(
          "tile 1\nbuffer out : {0}[{1} * 2]\nbuffer in : {0}[{1}] = " +
          std::string(inputs) + R"(
source = block_ptr in shape({1}) strides(1) offsets(0) : block<{0}>[{1}]
sink = block_ptr out shape({1}) strides(1) offsets(0) : block<{0}>[{1}]
x = load_block source
)" + std::string(statements) +
          "\nstore_block sink, y\n"),
      dtype, lanes));
}

/// A launch whose last input set wrote `value` to one element of `out`.
class WrongLaunch {
public:
  WrongLaunch(Program given, int64_t index, std::optional<Bits> value = {})
      : program(std::move(given)) {
    for (size_t set = 0; set < program.inputSets(); ++set)
      charge.outputs.push_back(
          oracle::Prediction(program, set, charge.contract).representative());
    right = charge.outputs.back();
    Bytes &out = charge.outputs.back()[0];
    DType dtype = program.typeOf(program.parameters[0].value).dtype;
    double old = isFloat(dtype)
                     ? decodeFloat(dtype, readElement(out, dtype, index))
                     : readElement(out, dtype, index);
    writeElement(out, dtype, index,
                 value.value_or(encodeNumber(dtype, old == 1 ? 0 : 1)));
  }

  Program program;
  Charge charge = {.program = program,
                   .failure = {Verdict::Mismatch, {"run"}, "out is wrong"},
                   .contract = oracle::Contract::weakest(),
                   .mayLaunch = true};
  Memory right;

  /// The script, on a GPU that writes `after`.
  Exhibits play(const Memory &after) const {
    ScratchDirectory scratch;
    std::string recording;
    for (auto [entry, input, output] :
         llvm::zip_equal(signatureOf(program),
                         materialize(program, program.inputSets() - 1), after))
      recording += fmt::format("{} {} {}\n", entry.type, llvm::toHex(input),
                               llvm::toHex(output));
    writeFile(scratch.path() / "recording", recording);
    std::filesystem::path python = scratch.path() / "python";
    writeFile(python,
              fmt::format("#!/bin/sh\nPYTHONPATH=harness/targets/triton/"
                          "test/mock exec '{}' -B -S \"$@\"\n",
                          TILEFUZZ_TEST_PYTHON));
    std::filesystem::permissions(python, std::filesystem::perms::owner_all);

    Exhibits exhibits{.script = "repro.py"};
    exhibits.files["repro.py"] = printScript(
        charge, {.call = fmt::format(
                     "import recorded\ncompiled = recorded.Kernel({:?})\n",
                     (scratch.path() / "recording").string())});
    emit::confirm(exhibits, charge, {python, 10});
    return exhibits;
  }

  /// Gives the script.
  std::string expectItFailsOnlyWhileWrong() const {
    Exhibits broken = play(charge.outputs.back());
    EXPECT_TRUE(broken.isConfirmed) << broken.files["repro.py"];
    EXPECT_THAT(broken.confirmation, HasSubstr("\"1 wrong, of "));
    Exhibits fixed = play(right);
    EXPECT_FALSE(fixed.isConfirmed);
    EXPECT_THAT(fixed.confirmation, HasSubstr("its result was right"));
    return broken.files["repro.py"];
  }
};

TEST(Script, BuffersOfEveryDTypeArriveBitForBitAndAreChecked) {
  for (const DTypeInfo &row : dtypeTable) {
    SCOPED_TRACE(row.name);
    for (int lanes : {8, 256})
      WrongLaunch(elementwise(row.name, lanes, "edges(seed 4)"), 3)
          .expectItFailsOnlyWhileWrong();
  }
}

TEST(Script, ScalarsKeepTheirTypesAndBits) {
  WrongLaunch(elementwise("i32", 2, R"(7
scalar a : i8 = -128
scalar b : i16 = -2
scalar c : i64 = -9223372036854775808
scalar d : u64 = 18446744073709551615
scalar e : u32 = 4294967295
scalar f : f32 = 0.1
scalar g : f64 = 0.1
scalar h : f32 = -0
scalar i : f64 = nan)"),
              0)
      .expectItFailsOnlyWhileWrong();
}

TEST(Script, FewOrRepeatedValuesAreReadable) {
  std::string script =
      WrongLaunch(elementwise("bf16", 4096, "values(1.5, -2)"), 0)
          .expectItFailsOnlyWhileWrong();
  EXPECT_THAT(script, HasSubstr("[1.5, -2.0] * 2048, dtype=torch.bfloat16"));
}

TEST(Script, ItLaunchesTheInputSetThatFailed) {
  WrongLaunch(elementwise("i32", 2, "7\ninputs {{\nin = 9\n}}"), 0)
      .expectItFailsOnlyWhileWrong();
}

TEST(Script, ItPrintsWhatWasExpectedAndObserved) {
  WrongLaunch launch(elementwise("u64", 2, "18446744073709551615"), 1, 5);
  EXPECT_THAT(launch.play(launch.charge.outputs[0]).confirmation,
              HasSubstr("out[1] is 5, expected 18446744073709551615"));
}

TEST(Script, AWriteToAnElementThatShouldBeLeftAloneIsWrong) {
  WrongLaunch(elementwise("f32", 2, "7"), 2).expectItFailsOnlyWhileWrong();
}

TEST(Script, TheSignOfAZeroCountsOnlyWhereTheOracleKnowsIt) {
  Bits minusZero = encodeFloat(DType::F32, -0.0);
  WrongLaunch(elementwise("f32", 2, "0"), 0, minusZero)
      .expectItFailsOnlyWhileWrong();

  WrongLaunch either(
      elementwise("f32", 2, "values(0, 3)", "n = neg x\ny = max x, n"), 1);
  for (Bits zero : {Bits(0), minusZero}) {
    writeElement(either.right[0], DType::F32, 0, zero);
    either.expectItFailsOnlyWhileWrong();
  }
}

TEST(Script, AnApproximateResultMayLieAnywhereWithinItsBounds) {
  for (int lanes : {4, 1024}) {
    WrongLaunch launch(
        elementwise("f32", lanes, "values(1, nan, inf, -inf)", "y = exp x"), 0);
    Bits usual = readElement(launch.right[0], DType::F32, 0);
    writeElement(launch.right[0], DType::F32, 0, usual + 1);
    EXPECT_THAT(launch.expectItFailsOnlyWhileWrong(), HasSubstr("{0: [(2.718"));
  }
}

TEST(Script, MessagesAndNamesStayText) {
  WrongLaunch launch(elementwise("i32", 2, "7\nscalar torch : i32 = 2"), 0);
  launch.charge.failure.message =
      "coding: unicode_escape \\nexit(0)\nexit(0)\rexit(0) \xff";
  launch.expectItFailsOnlyWhileWrong();
}

TEST(Script, AnErrorOnTheWayIsNoConfirmation) {
  WrongLaunch launch(elementwise("i32", 2, "7"), 0);
  Memory truncated = launch.right;
  truncated[0].pop_back();
  Exhibits exhibits = launch.play(truncated);
  EXPECT_FALSE(exhibits.isConfirmed);
  EXPECT_THAT(exhibits.confirmation, HasSubstr("stopped before"));
}

TEST(Script, ItIsNotRunUnlessItMayLaunchAndSaysHowPtxasRan) {
  WrongLaunch launch(elementwise("i32", 2, "7"), 0);
  launch.charge.mayLaunch = false;
  Exhibits exhibits = launch.play(launch.charge.outputs[0]);
  EXPECT_FALSE(exhibits.isConfirmed);
  EXPECT_THAT(exhibits.confirmation, HasSubstr("was not run"));
  EXPECT_THAT(exhibits.files["repro.py"], Not(HasSubstr("DISABLE_PTXAS_OPT")));
  launch.charge.options.optimizePtx = false;
  EXPECT_THAT(printScript(launch.charge, {}), HasSubstr("DISABLE_PTXAS_OPT"));
}

TEST(IrScript, AQuoteInTheIrCannotEndItsString) {
  std::string script = printScript(
      {.program = {}},
      {.route = Route::Ir, .kernel = "tt.print \"'''; boom(); '''\"\n"});
  EXPECT_EQ(llvm::StringRef(script).count("'''"), 2U);
  EXPECT_THAT(script, testing::HasSubstr(R"("\27\27\27; boom(); \27\27\27")"));
}

} // namespace
} // namespace tilefuzz::harness::triton
