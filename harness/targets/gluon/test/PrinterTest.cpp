// Drawing layouts, preparing programs and printing them, with no Triton.

#include "harness/targets/gluon/Printer.h"

#include "generator/Generator.h"
#include "harness/emit/test/SameMeaning.h"
#include "harness/targets/gluon/Advise.h"
#include "harness/targets/gluon/Prepare.h"
#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::gluon {
namespace {

using namespace program;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::string printed(const Program &program) {
  return printKernel(prepare(program, 90, {}), 90, {});
}

/// Loads 64 numbers with `advice`, and stores them in `destination`.
Program copyWith(const std::string &advice,
                 const std::string &destination = "out") {
  return parse(R"(tile 2
    buffer in : f32[64] = 1
    buffer out : f32[64]
    lanes = range : i32[64]
    starts = splat in : ptr<f32>[64]
    from = addptr starts, lanes
    x = load from )" +
               advice + "\nends = splat " + destination + R"( : ptr<f32>[64]
    to = addptr ends, lanes
    store to, x)");
}

TEST(GluonPrinter, DrawnLayoutsAreOfEveryKindAndOutlastBeingSaved) {
  std::string kernels;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Program program = generator::generate(seed, {.without = {"dot_scaled"}});
    addLayouts(program, 90, seed);
    std::string kernel = printed(program);
    EXPECT_EQ(print(parse(print(program))), print(program));
    kernels += kernel;
  }
  for (const char *spelling :
       {"BlockedLayout", "DistributedLinearLayout", "SliceLayout",
        "NVMMADistributedLayout", "DotOperandLayout", "SwizzledSharedLayout",
        "NVMMASharedLayout", "PaddedSharedLayout", "SharedLinearLayout",
        ".slice(", ".index(", "async_copy"})
    EXPECT_TRUE(kernels.find(spelling) != std::string::npos) << spelling;
}

TEST(GluonPrinter, AdviceThatDoesNotFitIsAsNone) {
  EXPECT_EQ(printed(copyWith("layout(\"mma(2, [4, 1], [16, 8])\") halves(0)")),
            printed(copyWith("")));
  EXPECT_THAT(printed(copyWith("via(\"nvmma(128)\") halves(2)")),
              AllOf(HasSubstr("gl.SwizzledSharedLayout(1, 1, 1, [0])"),
                    Not(HasSubstr(".slice("))));
}

TEST(GluonPrinter, MalformedAdviceIsAnErrorThatNamesItsLine) {
  EXPECT_THAT([] { printed(copyWith("via(\"exit(1)\")")); },
              ThrowsMessage<InputError>(
                  HasSubstr("line 7: bad 'via' advice on 'load': expected")));
}

TEST(GluonPrinter, AnUpdateInPlaceGetsABarrier) {
  EXPECT_THAT(printed(copyWith("", "in")),
              ContainsRegex("barrier..\n *gl.store"));
  EXPECT_THAT(printed(copyWith("")), Not(HasSubstr("barrier")));
}

TEST(GluonPrinter, ASplitBatchKeepsItsMeaning) {
  Program program = parse(R"(tile 2
    buffer in : f32[1024] = whole(seed 1, -3, 3)
    buffer out : f32[1024]
    from = block_ptr in shape(4, 16, 16) strides(256, 16, 1) offsets(0, 0, 0) : block<f32>[4, 16, 16]
    to = block_ptr out shape(4, 16, 16) strides(256, 16, 1) offsets(0, 0, 0) : block<f32>[4, 16, 16]
    x = load_block from
    y = dot x, x, x
    store_block to, y)");
  Program prepared = prepare(program, 90, {});
  EXPECT_EQ(llvm::StringRef(print(prepared)).count("= dot "), 4);
  emit::expectSameMeaning(program, prepared);
}

} // namespace
} // namespace tilefuzz::harness::gluon
